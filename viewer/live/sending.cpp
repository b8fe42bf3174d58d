#include "viewer/live/sending.hpp"

#include <pthread.h>

#include <cstdlib>
#include <utility>

#include "viewer/live/client.hpp"

namespace cuscope::live {
namespace {

std::atomic<bool> mayLaunch = true;

/// Never destroyed, since other threads may go on calling it while the program exits.
std::atomic<Client*> instance = nullptr;

void finishAtExit() {
    if (Client* client = instance) client->close(std::chrono::seconds(2));
}

/// A child has none of its parent's threads, and connects for itself.
void forgetInChild() {
    if (Client* client = instance.exchange(nullptr)) client->leaveToParent();
}

Client& client() {
    [[maybe_unused]] static const int hooked =
        std::atexit(finishAtExit) + pthread_atfork(nullptr, nullptr, forgetInChild);
    if (instance == nullptr) {
        auto made = std::make_unique<Client>();
        if (Client* none = nullptr; instance.compare_exchange_strong(none, made.get())) return *made.release();
    }
    return *instance;
}

}  // namespace

void send(const Frame& frame, [[maybe_unused]] cudaStream_t stream, const char* viewer) {
    Client& to = client();
    const bool onHost = frame.part.tensor.memory == Memory::host || elementCount(frame.part.tensor) == 0;
#if CUSCOPE_HAS_CUDA
    const std::unique_ptr<Lane> lane = onHost ? hostLane() : deviceLane(frame, stream, to.table());
    // Handlers run in reverse, so this one comes before the CUDA runtime's, which has only now been installed.
    if (!onHost) [[maybe_unused]]
        static const int hooked = std::atexit(finishAtExit);
#else
    if (!onHost) throw MachineError("cuscope was built without CUDA, and host memory needs Memory::host");
    const std::unique_ptr<Lane> lane = hostLane();
#endif
    if (lane) to.send(frame, *lane, viewer, mayLaunch);
}

bool waitForDelivery(std::chrono::milliseconds timeout) {
    Client* client = instance;
    return client != nullptr && client->flush(timeout);
}

bool isWaiting() {
    Client* client = instance;
    return client != nullptr && client->isWaiting();
}

void allowLaunch() { mayLaunch = true; }

}  // namespace cuscope::live
