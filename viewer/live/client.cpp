// What a program's own threads do with a client. client_thread.cpp has the rest.
#include "viewer/live/client.hpp"

#include "viewer/live/frame_codec.hpp"
#include "viewer/live/gpu_budget.hpp"
#include "viewer/live/launch.hpp"
#include "viewer/live/rank.hpp"
#include "viewer/live/remote.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {

using namespace std::chrono_literals;

namespace {

/// The GPU and the viewer write to shared memory, and wake nobody. False if time runs out.
template <class Condition>
bool pollUntil(std::unique_lock<std::mutex>& lock, std::chrono::milliseconds timeout, const Condition& isMet) {
    using Clock = std::chrono::steady_clock;
    for (const Clock::time_point start = Clock::now(); !isMet(); lock.lock()) {
        if (std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start) >= timeout) return false;
        lock.unlock();
        std::this_thread::sleep_for(500us);
    }
    return true;
}

}  // namespace

Client::Client(std::int64_t budget, std::filesystem::path socket)
    : slots_(budget, rankInJob()), socketPath_(std::move(socket)) {}

void Client::send(const Frame& frame, Lane& lane, const char* viewer, std::atomic<bool>& mayLaunch) {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    try {
        if (const bool launch = mayLaunch.exchange(false); !connection_) connect(viewer, launch, lane);
    } catch (...) {
        slots_.writeToNobody(frame, lane);
        throw;
    }
    if (!connection_) {
        if (!whyAlone_.empty()) warnOnce(whyAlone_);
        return slots_.writeToNobody(frame, lane);
    }
    if (!slots_.write(frame, lane) && !std::exchange(hasWarnedOfLoss_, true))
        warnOnce("some frames, because too many wait for the viewer: the names now take turns");
    announce();
}

void Client::connect(const char* viewer, bool mayLaunch, const Lane& lane) {
    if (Clock::now() < nextAttempt_) return;
    if (const std::string remote = remoteUrl(); socketPath_.empty() && !remote.empty())
        return begin({.socket = socketToViewer(remote), .flag = "--serve", .isRemote = true});
    const Address address(socketPath_);
    std::optional<Socket> socket = address.connect();
    const bool launches = mayLaunch && !socket;
    if (launches) {
        const bool hasRoom = lane.room() >= viewerStartBytes;
        if (!hasRoom) sayOnce("the GPU is nearly full, so the viewer starts with --backend cpu");
        launchViewer(address, viewer, hasRoom ? std::optional(lane.device.value_or(0)) : std::nullopt);
        socket = address.connect();
        if (!socket) throw MachineError("the viewer did not start: " + lastLineOf(address.log()));
    }
    if (!socket) return;
    const std::optional<std::string> url = address.url();
    if (url && (launches || rankInJob() == 0)) sayOnce(address.directions(*url));
    begin({std::move(*socket), launches ? address.log() : "", url ? "--serve" : "--listen"});
}

void Client::begin(Connection connection) {
    // If it has closed already, the thread finds out.
    constexpr Hello hello;
    connection.socket.offer(&hello, sizeof hello, slots_.tableDescriptor());
    if (!thread_.joinable()) thread_ = deafThread([this] { run(); });
    socketNumber_ = connection.socket.number();
    connection_ = std::make_shared<Connection>(std::move(connection));
    woken_.notify_one();
}

void Client::announce() {
    const auto offerAs = [this](Message::Kind kind) {
        return [this, kind](const BlockOffer& offer, const Descriptor& memory) {
            const std::string message = messageOf(kind, bytesOf(offer));
            return connection_->relay || connection_->socket.offer(message.data(), message.size(), memory);
        };
    };
    slots_.announce(offerAs(Message::Kind::block));
    slots_.inspector().announce(offerAs(Message::Kind::trapBlock));
}

void Client::list(const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (connection_ && !closed_) slots_.list(name);
}

bool Client::waitForInspections(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    // A NaN often ends in an assertion on the GPU, after which no more of its work is done.
    return pollUntil(lock, timeout, [this, last = table().summariesGiven.load()] {
        return slots_.inspector().hasFinished(last) || slots_.inspector().isDecided();
    });
}

std::optional<Client::Trapped> Client::takeTrapped(bool lastChance) {
    const std::lock_guard lock(mutex_);
    const std::optional<TrappedFrame> caught = slots_.inspector().takeNews(lastChance);
    if (!caught) return std::nullopt;
    if (!caught->block()) return Trapped{caught->element()};
    const Inspector::TrapBlock& from = slots_.inspector().block(*caught->block());
    const Payload payload{from.block.data, caught->bytes(), from.block.isOnHost() ? Memory::host : Memory::device};
    return Trapped{caught->element(), frameOf(caught->description(), payload, INT64_MAX)};
}

void Client::resetTrap(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    // Inspections that are still in a stream must not spring it again.
    pollUntil(lock, timeout, [this, last = table().summariesGiven.load()] {
        return slots_.inspector().hasFinished(last) && (!connection_ || slots_.inspector().hasDeliveredTrap());
    });
    slots_.inspector().reset();
}

void Client::disconnect() {
    if (slots_.hasDelivered(slots_.lastFrame()) && !slots_.takeLoss()) lastDelivered_ = slots_.lastFrame();
    // A tunnel whose far end is closed accepts each connection, and complains of it on the user's terminal. Only the
    // usual socket can be a tunnel.
    const bool mayBeDeadTunnel = socketPath_.empty() && !slots_.hasReader();
    pause_ = mayBeDeadTunnel ? std::clamp<Clock::duration>(2 * pause_, 1s, 16s) : 0s;
    nextAttempt_ = Clock::now() + pause_;
    slots_.abandon();
    socketNumber_ = -1;
    connection_.reset();
}

/// Through the socket, the news of a loss may be waiting to be read.
bool Client::hasHeardAll() const {
    return !connection_->relay || (!connection_->isHearing && !connection_->socket.waitUntil({}));
}

bool Client::flush(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    const std::uint64_t last = slots_.lastFrame();
    const std::weak_ptr<Connection> used = connection_;
    if (!connection_ || closed_) return false;
    ++table().flushes;
    const std::shared_ptr<void> leave(nullptr, [this](void*) { --table().flushes; });
    const auto isConnected = [&] { return connection_ && connection_ == used.lock(); };
    if (!pollUntil(lock, timeout, [&] { return !isConnected() || (slots_.hasDelivered(last) && hasHeardAll()); }))
        return false;
    return isConnected() ? !slots_.takeLoss() : lastDelivered_ >= last;
}

bool Client::isWaiting() {
    const std::lock_guard lock(mutex_);
    return connection_ && !slots_.hasDelivered(slots_.lastFrame());
}

Stamp Client::nextStamp(const Frame& frame) {
    const std::lock_guard lock(mutex_);
    return slots_.nextStamp(frame);
}

void Client::flushAtExit(std::chrono::milliseconds timeout) {
    // Memory that is not shared ends with the program, so a viewer that is still starting gets time to take it.
    std::unique_lock lock(mutex_);
    const bool isViewerStarting = connection_ && !connection_->log.empty() && !connection_->relay;
    if (isViewerStarting && !slots_.tableDescriptor()) timeout = std::max<std::chrono::milliseconds>(timeout, 10s);
    lock.unlock();
    flush(timeout);
}

void Client::close(std::chrono::milliseconds timeout) {
    flushAtExit(timeout);
    std::unique_lock lock(mutex_);
    closed_ = true;
    if (connection_) connection_->socket.shutDown();
    woken_.notify_one();
    std::thread thread = std::move(thread_);
    lock.unlock();
    if (thread.joinable()) thread.join();
}

void Client::leaveToParent() const { const Descriptor closed(socketNumber_); }

}  // namespace cuscope::live
