#include "viewer/live/sending.hpp"

#include <cstdlib>
#include <utility>

#include "interop/src/text.hpp"
#include "viewer/live/client.hpp"
#include "viewer/live/program_recording.hpp"
#include "viewer/live/rank.hpp"
#include "viewer/live/remote.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

constexpr std::chrono::seconds patienceAtExit{2};
constexpr std::chrono::seconds patienceForReset{10};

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

/// Tells the user, once, what has sprung the trap. A recording gets that frame, since it has none of those on demand.
void reportTrap(Client& client, bool lastChance = false) {
    const std::optional<Client::Trapped> trapped = client.takeTrapped(lastChance);
    if (!trapped) return;
    const auto& [name, step, index] = trapped->element;
    sayOnce(concat("the first NaN or infinity is in ", viewer::nameOfRank(name, rankInJob()), ", at step ", step,
                   " and index ", shapeText({.shape = index})));
    const auto [recorder, destination] = runningRecording();
    if (destination && trapped->frame && trapped->frame->isOnDemand)
        recorder->add(destination, *trapped->frame, trapped->frame->stamp, nullptr);
}

/// The same, once the streams have got there.
void awaitTrap(std::chrono::milliseconds timeout) noexcept {
    try {
        Client* client = find({});
        if (client == nullptr) return;
        client->waitForInspections(timeout);
        reportTrap(*client, true);
    } catch (const std::exception& error) {
        warnOnce(error.what());
    }
}

/// Gives the last frames a moment to arrive, and ends the channel.
void finishAtExit() {
    if (haveThreadsBeenKilled()) return;  // They may have held locks.
    if (static std::atomic<bool> hasBegun = false; !hasBegun.exchange(true)) awaitTrap(patienceAtExit);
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
    awaitTrap(patienceAtExit);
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
    if (destination && !frame.isOnDemand) recorder->add(destination, frame, to.nextStamp(frame), stream);
    std::atomic<bool> never = false;
    to.send(frame, *lane, viewer, socket.empty() && !destination ? mayLaunch : never);
    if (socket.empty() && frame.offence != Offence::none) reportTrap(to);
}

void list(const std::string& name) {
    if (Client* client = find({})) client->list(name);
}

bool waitForInspections(std::chrono::milliseconds timeout) {
    Client* client = find({});
    return client == nullptr || client->waitForInspections(timeout);
}

std::optional<NonFinite> firstNonFinite(bool reset, std::chrono::milliseconds timeout) {
    Client* client = find({});
    if (client == nullptr) return std::nullopt;
    if (!client->waitForInspections(timeout)) throw MachineError("a stream has yet to check its frames for NaN");
    reportTrap(*client, true);
    const std::optional<TrappedFrame> caught = TrappedFrame::first(client->table());
    if (!caught) return std::nullopt;
    NonFinite element = caught->element();
    if (!reset) return element;

    // The viewer and the recording get the frame before the trap can overwrite it.
    if (Recorder* recorder = runningRecording().recorder) recorder->drain();
    client->resetTrap(patienceForReset);
    return element;
}

bool waitForDelivery(std::chrono::milliseconds timeout, std::string_view socket) {
    Client* client = find(socket);
    if (client == nullptr) return false;
    const auto [recorder, destination] = socket.empty() ? runningRecording() : ProgramRecording{};
    if (!destination) return client->flush(timeout);

    // A recording needs no viewer.
    const auto start = std::chrono::steady_clock::now();
    awaitTrap(timeout);
    if (!client->flush(timeout) && client->isWaiting()) return false;
    return recorder->flush(*destination, timeout - std::chrono::floor<std::chrono::milliseconds>(
                                                       std::chrono::steady_clock::now() - start));
}

bool hasViewer() try { return !remoteUrl().empty() || Address().connect().has_value(); } catch (const MachineError&) {
    return false;  // `show` says why.
}

std::optional<std::string> viewerUrl() {
    if (std::string remote = remoteUrl(); !remote.empty()) return remote;
    return hasViewer() ? Address().url() : std::nullopt;
}

bool isWaiting() {
    Client* client = find({});
    Recorder* recorder = runningRecording().recorder;
    return (client != nullptr && client->isWaiting()) || (recorder != nullptr && recorder->isWaiting());
}

void allowLaunch() { mayLaunch = true; }

}  // namespace cuscope::live
