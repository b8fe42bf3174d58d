#include "viewer/live/client.hpp"

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "kernels/src/engine.hpp"
#include "viewer/live/claim.hpp"
#include "viewer/live/launch.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope::live {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t slotBudget = std::int64_t{2} << 30;
constexpr auto slotLifetime = 3s;
constexpr std::uint32_t longestReason = 4096;

/// The program's signal handlers must keep running on the program's threads.
template <class Work>
std::thread deafThread(Work work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const std::shared_ptr<void> restore(nullptr, [&](void*) { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
    return std::thread(std::move(work));
}

std::string lastLineOf(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string last;
    for (std::string line; std::getline(file, line);) last = line;
    return last;
}

std::shared_ptr<const void> onHost(std::shared_ptr<const void> data, [[maybe_unused]] std::int64_t bytes,
                                   [[maybe_unused]] std::optional<int> device) {
#if CUSCOPE_HAS_CUDA
    if (device) {
        const std::shared_ptr<void> copy = cpuEngine().allocate(bytes);
        downloadAside(copy.get(), data.get(), bytes, *device);
        return copy;
    }
#endif
    return data;
}

}  // namespace

Client::Client() : slots_(slotBudget) {}

void Client::send(const Frame& frame, Lane& lane, const char* viewer, std::atomic<bool>& mayLaunch) {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    if (const bool launch = mayLaunch.exchange(false); !connection_) connect(viewer, launch);
    if (!connection_ && !whyAlone_.empty()) warnOnce(whyAlone_);
    if (!connection_) return;
    if (!slots_.write(frame, lane)) warnOnce("the oldest of too many frames that wait for the viewer");
    announce();
}

void Client::connect(const char* viewer, bool mayLaunch) {
    if (Clock::now() < nextAttempt_) return;
    const Address address;
    std::optional<Socket> socket = address.connect();
    const bool launches = mayLaunch && !socket;
    if (launches) {
        launchViewer(address, viewer);
        socket = address.connect();
        if (!socket) throw MachineError("the viewer did not start: " + lastLineOf(address.log()));
    }
    if (!socket) return;
    constexpr Hello hello;
    socket->offer(&hello, sizeof hello, slots_.tableDescriptor());  // If it has closed already, the thread finds out.
    if (!thread_.joinable()) thread_ = deafThread([this] { run(); });
    socketNumber_ = socket->number();
    connection_ = std::make_shared<Connection>(Connection{std::move(*socket), launches ? address.log() : ""});
    woken_.notify_one();
}

void Client::announce() {
    slots_.announce([this](const Message& message, const Descriptor& memory) {
        return connection_->sendsBytes || connection_->socket.offer(&message, sizeof message, memory);
    });
}

void Client::disconnect() {
    if (slots_.hasDelivered(slots_.lastFrame())) lastDelivered_ = slots_.lastFrame();
    // A tunnel whose far end is closed accepts each connection, and complains of it on the user's terminal.
    pause_ = slots_.hasReader() ? 0s : std::clamp<Clock::duration>(2 * pause_, 1s, 16s);
    nextAttempt_ = Clock::now() + pause_;
    slots_.abandon();
    socketNumber_ = -1;
    connection_.reset();
}

bool Client::flush(std::chrono::milliseconds timeout) {
    const Clock::time_point start = Clock::now();
    std::unique_lock lock(mutex_);
    const std::uint64_t last = slots_.lastFrame();
    const std::weak_ptr<Connection> used = connection_;
    if (!connection_ || closed_) return false;
    while (connection_ && connection_ == used.lock()) {
        if (slots_.hasDelivered(last)) return !slots_.takeLoss();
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

void Client::close(std::chrono::milliseconds timeout) {
    flush(timeout);
    std::unique_lock lock(mutex_);
    closed_ = true;
    if (connection_) connection_->socket.shutDown();
    woken_.notify_one();
    std::thread thread = std::move(thread_);
    lock.unlock();
    if (thread.joinable()) thread.join();
}

void Client::leaveToParent() const {
    if (socketNumber_ != -1) ::close(socketNumber_);
}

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
        std::vector<Block> unused = slots_.trim(Clock::now() - slotLifetime);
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
        if (connection.sendsBytes) relay(connection);
        if (connection.socket.waitUntil(next)) hear(connection);
        const std::lock_guard lock(mutex_);
        return announce();
    } catch (const Disconnected&) {
        const std::string said = connection.log.empty() ? "" : lastLineOf(connection.log);
        reason = "the viewer has closed" + (said.empty() ? "; `cuscope --listen` opens another" : ": " + said);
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
    Reply reply;
    connection.socket.read(&reply, sizeof reply);
    if (reply.kind == Reply::Kind::sendBytes) {
        const std::lock_guard lock(mutex_);
        connection.sendsBytes = true;
        connection.period = std::chrono::microseconds(reply.value);
    } else if (reply.kind == Reply::Kind::skipped || reply.kind == Reply::Kind::dropped) {
        std::string reason(std::min(reply.value, longestReason), '\0');
        connection.socket.read(reason.data(), reason.size());
        if (reply.kind == Reply::Kind::dropped) throw MachineError("the viewer dropped this program: " + reason);
        warnOnce("the viewer skipped a frame: " + reason);
    } else if (reply.kind != Reply::Kind::taken) {
        throw MachineError("what listens at the socket is no cuscope viewer");
    }
    return reply.kind;
}

/// One frame is on its way at a time, so that a slow link skips frames instead of falling behind.
void Client::relay(Connection& connection) {
    for (std::vector<std::uint64_t> served;;) {
        std::unique_lock lock(mutex_);
        const std::optional<Claim> claim = Claim::next(table(), served);
        if (!claim) return;
        const std::shared_ptr<const void> data = slots_.dataOf(claim->slot());
        const std::optional<int> device = slots_.deviceOf(claim->slot());
        lock.unlock();

        const FrameHeader& header = claim->header();
        const std::shared_ptr<const void> bytes = onHost(data, header.bytes, device);
        constexpr Message message{Message::Kind::frame};
        connection.socket.write(&message, sizeof message);
        connection.socket.write(&header, sizeof header);
        connection.socket.write(bytes.get(), header.bytes);
        bool shown = true;
        for (Reply::Kind heard; (heard = hear(connection)) != Reply::Kind::taken;)
            shown &= heard != Reply::Kind::skipped;
        claim->finish(shown);
    }
}

}  // namespace cuscope::live
