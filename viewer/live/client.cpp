#include "viewer/live/client.hpp"

#include <fstream>

#include "viewer/live/launch.hpp"
#include "viewer/live/rank.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t longestReply = 1 << 16;

/// `more` bytes will follow the contents.
std::string messageOf(Message::Kind kind, std::string_view contents, std::int64_t more = 0) {
    return bytesOf(Message{kind, std::ssize(contents) + more}).append(contents);
}

template <class T>
T valueIn(std::string_view contents) {
    T value{};
    if (contents.size() < sizeof value) throw MachineError("what listens at the socket is no cuscope viewer");
    contents.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

std::string lastLineOf(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string last;
    for (std::string line; std::getline(file, line);) last = line;
    return last;
}

}  // namespace

Client::Client(std::int64_t budget, std::filesystem::path socket)
    : slots_(budget, rankInJob()), socketPath_(std::move(socket)) {}

void Client::send(const Frame& frame, Lane& lane, const char* viewer, std::atomic<bool>& mayLaunch) {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    try {
        if (const bool launch = mayLaunch.exchange(false); !connection_)
            connect(viewer, launch, lane.device.value_or(0));
    } catch (...) {
        slots_.skip(frame);
        throw;
    }
    if (!connection_) {
        if (!whyAlone_.empty()) warnOnce(whyAlone_);
        return slots_.skip(frame);
    }
    if (!slots_.write(frame, lane) && !std::exchange(hasWarnedOfLoss_, true))
        warnOnce("some frames, because too many wait for the viewer: the names now take turns");
    announce();
}

void Client::connect(const char* viewer, bool mayLaunch, int device) {
    if (Clock::now() < nextAttempt_) return;
    const Address address(socketPath_);
    std::optional<Socket> socket = address.connect();
    const bool launches = mayLaunch && !socket;
    if (launches) {
        launchViewer(address, viewer, device);
        socket = address.connect();
        if (!socket) throw MachineError("the viewer did not start: " + lastLineOf(address.log()));
    }
    if (!socket) return;
    const std::optional<std::string> url = address.url();
    if (url && (launches || rankInJob() == 0)) sayOnce(address.directions(*url));
    constexpr Hello hello;
    socket->offer(&hello, sizeof hello, slots_.tableDescriptor());  // If it has closed already, the thread finds out.
    if (!thread_.joinable()) thread_ = deafThread([this] { run(); });
    socketNumber_ = socket->number();
    connection_ = std::make_shared<Connection>(
        Connection{std::move(*socket), launches ? address.log() : "", url ? "--serve" : "--listen"});
    woken_.notify_one();
}

void Client::announce() {
    slots_.announce([this](const BlockOffer& offer, const Descriptor& memory) {
        const std::string message = messageOf(Message::Kind::block, bytesOf(offer));
        return connection_->relay || connection_->socket.offer(message.data(), message.size(), memory);
    });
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
    const Clock::time_point start = Clock::now();
    std::unique_lock lock(mutex_);
    const std::uint64_t last = slots_.lastFrame();
    const std::weak_ptr<Connection> used = connection_;
    if (!connection_ || closed_) return false;
    ++table().flushes;
    const std::shared_ptr<void> leave(nullptr, [this](void*) { --table().flushes; });
    while (connection_ && connection_ == used.lock()) {
        if (slots_.hasDelivered(last) && hasHeardAll()) return !slots_.takeLoss();
        if (std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start) >= timeout) return false;
        lock.unlock();
        std::this_thread::sleep_for(1ms);
        lock.lock();
    }
    return lastDelivered_ >= last;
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

void Client::run() {
    std::unique_lock lock(mutex_);
    while (!closed_) {
        if (const std::shared_ptr<Connection> connection = connection_) {
            lock.unlock();
            serve(*connection);
            lock.lock();
        } else if (slots_.bytes() > 0) {
            woken_.wait_for(lock, 50ms);
        } else {
            woken_.wait(lock);
        }
        if (closed_) return;
        std::vector<Block> unused = slots_.trim();
        lock.unlock();
        unused.clear();
        lock.lock();
    }
}

/// One period of the connection.
void Client::serve(Connection& connection) {
    std::string reason;
    try {
        const Clock::time_point next = Clock::now() + connection.period;
        if (connection.relay) {
            const auto sendName = [&](const std::string& name) {
                const std::string message = messageOf(Message::Kind::name, name);
                connection.socket.write(message.data(), message.size());
            };
            ++table().rounds;
            connection.relay->round(
                sendName, [&](const Claim& claim) { relay(connection, claim); }, next);
        }
        if (connection.socket.waitUntil(next)) hear(connection);
        while (connection.socket.waitUntil({})) hear(connection);
        const std::lock_guard lock(mutex_);
        return announce();
    } catch (const Disconnected&) {
        const std::string said = connection.log.empty() ? "" : lastLineOf(connection.log);
        reason = "the viewer has closed" +
                 (said.empty() ? "; `cuscope " + connection.flag + "` opens another" : ": " + said);
    } catch (const std::exception& error) {
        reason = error.what();
    }
    const std::lock_guard lock(mutex_);
    if (closed_) return;  // A viewer that is behind can still take the frames.
    whyAlone_ = reason;
    if (!slots_.hasDelivered(slots_.lastFrame())) warnOnce(reason);
    disconnect();
}

Reply::Kind Client::hear(Connection& connection) {
    while (!connection.socket.waitUntil(Clock::now() + 1h)) {
    }
    std::unique_lock lock(mutex_);
    connection.isHearing = true;
    lock.unlock();

    Reply reply;
    connection.socket.read(&reply, sizeof reply);
    if (reply.bytes > longestReply) throw MachineError("what listens at the socket is no cuscope viewer");
    std::string contents(reply.bytes, '\0');
    connection.socket.read(contents.data(), contents.size());

    lock.lock();
    act(connection, reply.kind, contents);
    connection.isHearing = false;
    return reply.kind;
}

void Client::act(Connection& connection, Reply::Kind kind, const std::string& contents) {
    if (kind == Reply::Kind::sendBytes) {
        if (!connection.relay) connection.relay.emplace(table());
        connection.period = std::chrono::microseconds(valueIn<std::uint32_t>(contents));
    } else if (kind == Reply::Kind::skipped) {
        warnOnce("the viewer skipped a frame: " + contents);
    } else if (kind == Reply::Kind::dropped && contents.starts_with("it speaks version")) {
        throw MachineError("the viewer is older than this program's cuscope: close it, and start a newer one");
    } else if (kind == Reply::Kind::dropped) {
        throw MachineError("the viewer dropped this program: " + contents);
    } else if (kind == Reply::Kind::lost) {
        markLost(table(), valueIn<FrameId>(contents));
    } else if (kind == Reply::Kind::prefer && connection.relay) {
        std::vector<std::uint64_t> hashes;
        for (std::size_t at = 0; at < contents.size(); at += sizeof(std::uint64_t))
            hashes.push_back(valueIn<std::uint64_t>(std::string_view(contents).substr(at)));
        connection.relay->prefer(hashes);
    }
}

/// One frame is on its way at a time, so that a slow link skips frames instead of falling behind.
void Client::relay(Connection& connection, const Claim& claim) {
    const Slot::Contents& at = claim.contents();
    std::unique_lock lock(mutex_);
    // Calls hold the mutex while they choose a slot, so any later one sees the claim.
    const Region* region = claim.isIntact() ? slots_.regionOf(at) : nullptr;
    if (region == nullptr) return;
    const std::shared_ptr<const void> data(region->block.data,
                                           static_cast<char*>(region->block.data.get()) + at.offset);
    const std::optional<int> device = region->device;
    lock.unlock();

    const std::shared_ptr<const void> bytes = onHost(data, at.bytes, device);
    const std::string start = bytesOf(FrameStart{claim.id(), claim.description().size()}) + claim.description();
    const std::string message = messageOf(Message::Kind::frame, start, at.bytes);
    connection.socket.write(message.data(), message.size());
    connection.socket.write(bytes.get(), at.bytes);
    while (hear(connection) != Reply::Kind::taken) {
    }
    claim.finish();
}

}  // namespace cuscope::live
