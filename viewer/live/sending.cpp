#include "viewer/live/sending.hpp"

#include <cstdlib>
#include <utility>

#include "viewer/live/client.hpp"
#include "viewer/live/program_recording.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

constexpr std::chrono::seconds patienceAtExit{2};

std::atomic<bool> mayLaunch = true;

/// The usual viewer's client, or another's. They are never destroyed, since other threads may go on calling them while
/// the program exits.
struct Destination {
    std::string socket;
    Client client{Client::usualBudget, socket};
    Destination* next = nullptr;
};
std::atomic<Destination*> destinations = nullptr;

/// A child has none of its parent's threads, and connects for itself.
void forgetInChild() {
    for (Destination* each = destinations.exchange(nullptr); each != nullptr; each = each->next)
        each->client.leaveToParent();
}

Client* find(std::string_view socket, Destination* first = destinations) {
    while (first != nullptr && first->socket != socket) first = first->next;
    return first != nullptr ? &first->client : nullptr;
}

/// Gives the last frames a moment to arrive, and ends the channel.
void finishAtExit() {
    if (haveThreadsBeenKilled()) return;  // They may have held locks.
    if (Recorder* recorder = runningRecording().recorder) recorder->close();
    for (Destination* each = destinations; each != nullptr; each = each->next) each->client.close(patienceAtExit);
}

Client& clientFor(std::string_view socket) {
    [[maybe_unused]] static const int hooked = [] {
        callAfterFork(forgetInChild);
        return std::atexit(finishAtExit);
    }();
    for (;;) {
        Destination* first = destinations;
        if (Client* found = find(socket, first)) return *found;
        std::unique_ptr<Destination> made(new Destination{.socket = std::string(socket), .next = first});
        if (destinations.compare_exchange_strong(first, made.get())) return made.release()->client;
    }
}

}  // namespace

void flushAtExit() {
    if (Recorder* recorder = runningRecording().recorder) recorder->drain();
    for (Destination* each = destinations; each != nullptr; each = each->next) each->client.flushAtExit(patienceAtExit);
}

void send(const Frame& frame, cudaStream_t stream, const char* viewer, std::string_view socket) {
    Client& to = clientFor(socket);
    const std::unique_ptr<Lane> lane = laneFor(frame, stream, to.table());
    // Handlers run in reverse, so this one comes before the CUDA runtime's, which has only now been installed.
    if (!isOnHost(frame)) [[maybe_unused]]
        static const int hooked = std::atexit(finishAtExit);
    if (!lane) return;

    const auto [recorder, destination] = socket.empty() ? beginRecording() : ProgramRecording{};
    if (destination) recorder->add(destination, frame, to.nextStamp(frame), stream);
    std::atomic<bool> never = false;
    to.send(frame, *lane, viewer, socket.empty() && !destination ? mayLaunch : never);
}

bool waitForDelivery(std::chrono::milliseconds timeout, std::string_view socket) {
    Client* client = find(socket);
    if (client == nullptr) return false;
    const auto [recorder, destination] = socket.empty() ? runningRecording() : ProgramRecording{};
    if (!destination) return client->flush(timeout);

    // A recording needs no viewer.
    const auto start = std::chrono::steady_clock::now();
    if (!client->flush(timeout) && client->isWaiting()) return false;
    return recorder->flush(*destination, timeout - std::chrono::floor<std::chrono::milliseconds>(
                                                       std::chrono::steady_clock::now() - start));
}

bool hasViewer() try { return Address().connect().has_value(); } catch (const MachineError&) {
    return false;  // `show` says why.
}

std::optional<std::string> viewerUrl() { return hasViewer() ? Address().url() : std::nullopt; }

bool isWaiting() {
    Client* client = find({});
    Recorder* recorder = runningRecording().recorder;
    return (client != nullptr && client->isWaiting()) || (recorder != nullptr && recorder->isWaiting());
}

void allowLaunch() { mayLaunch = true; }

}  // namespace cuscope::live
