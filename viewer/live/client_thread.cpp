// A client's own thread: it hears the viewer, frees memory, and relays what the viewer cannot map.
#include <fstream>

#include "viewer/live/client.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope::live {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t longestReply = 1 << 16;

template <class T>
T valueIn(std::string_view contents) {
    T value{};
    if (contents.size() < sizeof value) throw MachineError("what listens at the socket is no cuscope viewer");
    contents.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

}  // namespace

std::string Client::lastLineOf(const std::filesystem::path& log) {
    std::ifstream file(log);
    std::string last;
    for (std::string line; std::getline(file, line);) last = line;
    return last;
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
        if (connection.relay) relayRound(connection, next);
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
        if (!connection.relay) connection.relay.emplace(table(), connection.isRemote);
        connection.period = std::chrono::microseconds(valueIn<std::uint32_t>(contents));
    } else if (kind == Reply::Kind::skipped) {
        warnOnce("the viewer skipped a frame: " + contents);
    } else if (kind == Reply::Kind::dropped && contents.starts_with("it speaks version")) {
        throw MachineError("the viewer is older than this program's cuscope: close it, and start a newer one");
    } else if (kind == Reply::Kind::dropped) {
        throw MachineError("the viewer dropped this program: " + contents);
    } else if (kind == Reply::Kind::unreachable) {
        throw MachineError(contents);
    } else if (kind == Reply::Kind::lost) {
        markLost(table(), valueIn<FrameId>(contents));
    } else if (kind == Reply::Kind::prefer && connection.relay) {
        std::vector<std::uint64_t> hashes;
        for (std::size_t at = 0; at < contents.size(); at += sizeof(std::uint64_t))
            hashes.push_back(valueIn<std::uint64_t>(std::string_view(contents).substr(at)));
        connection.relay->prefer(hashes);
    }
}

void Client::relayRound(Connection& connection, Clock::time_point deadline) {
    const auto sendName = [&](const std::string& name) {
        const std::string message = messageOf(Message::Kind::name, name);
        connection.socket.write(message.data(), message.size());
    };
    const auto sendInspections = [&] {
        connection.relay->offerInspections([&](const std::vector<Summary>& summaries) { relay(connection, summaries); },
                                           [&](const TrappedFrame& caught) { return relay(connection, caught); });
    };
    const auto sendFrame = [&](const Claim& claim) {
        sendInspections();
        relay(connection, claim);
    };
    ++table().rounds;
    connection.relay->round(sendName, sendFrame, deadline);
    sendInspections();
}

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

    relayFrame(connection, claim.id(), claim.description(), onHost(data, at.bytes, device).get(), at.bytes);
    claim.finish();
}

bool Client::relay(Connection& connection, const TrappedFrame& caught) {
    std::unique_lock lock(mutex_);
    const Inspector::TrapBlock& from = slots_.inspector().block(caught.block().value());
    lock.unlock();

    // Unlike a claim, a catch does not keep the program from writing, so even the host's is copied first.
    const std::shared_ptr<const void> data = onHost(from.block.data, caught.bytes(), from.device);
    const std::string copy(static_cast<const char*>(data.get()), caught.bytes());
    constexpr FrameId noName{nameCount, 0};  // So that the news of a loss is ignored.
    if (caught.isIntact()) relayFrame(connection, noName, caught.description(), copy.data(), caught.bytes());
    return true;
}

void Client::relay(Connection& connection, const std::vector<Summary>& summaries) {
    std::string contents;
    for (const auto& [name, stamp, findings] : summaries)
        contents += bytesOf(SummaryStart{stamp.step, stamp.call, stamp.time, findings, name.size()}) + name;
    const std::string message = messageOf(Message::Kind::summaries, contents);
    connection.socket.write(message.data(), message.size());
    waitUntilTaken(connection);
}

void Client::relayFrame(Connection& connection, FrameId id, const std::string& description, const void* data,
                        std::int64_t bytes) {
    const std::string message =
        messageOf(Message::Kind::frame, bytesOf(FrameStart{id, description.size()}) + description, bytes);
    connection.socket.write(message.data(), message.size());
    connection.socket.write(data, bytes);
    waitUntilTaken(connection);
}

/// One message is on its way at a time, so that a slow link skips frames instead of falling behind.
void Client::waitUntilTaken(Connection& connection) {
    while (hear(connection) != Reply::Kind::taken) {
    }
}

}  // namespace cuscope::live
