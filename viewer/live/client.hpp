#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "viewer/live/address.hpp"
#include "viewer/live/slots.hpp"
#include "viewer/live/table_reader.hpp"

namespace cuscope::live {

/// A program's slots and its connection to the viewer.
///
/// All that a viewer on this machine needs is done before `send` returns, so a debugger may stop the program then.
/// A thread does the rest: it frees memory, and writes frames to the socket for a viewer that cannot map them.
class Client {
public:
    /// `socket` takes the place of the usual one.
    explicit Client(std::int64_t budget = usualBudget, std::filesystem::path socket = {});
    static constexpr std::int64_t usualBudget = std::int64_t{2} << 30;

    Table& table() const { return slots_.table(); }

    /// It clears `mayLaunch`, and starts `viewer` if that was set and nobody listens.
    void send(const Frame& frame, Lane& lane, const char* viewer, std::atomic<bool>& mayLaunch);

    /// As `Slots::list`, if there is a viewer.
    void list(const std::string& name);

    /// Until it is known whether any call so far has sprung the trap. False if time runs out.
    bool waitForInspections(std::chrono::milliseconds timeout);

    /// What has sprung the trap, the first time that it is asked for. The frame lies in the trap's own memory.
    struct Trapped {
        NonFinite element;
        std::optional<Frame> frame{};
    };
    std::optional<Trapped> takeTrapped(bool lastChance);

    /// First it gives the streams this long to catch up, and a viewer to take the trapped frame.
    void resetTrap(std::chrono::milliseconds timeout);

    bool flush(std::chrono::milliseconds timeout);
    bool isWaiting();

    /// What `send` would give this frame.
    Stamp nextStamp(const Frame& frame);

    /// Like `flush`, but it waits longer for a viewer that is still starting.
    void flushAtExit(std::chrono::milliseconds timeout);

    /// Flushes, and ends the thread. Later frames are ignored.
    void close(std::chrono::milliseconds timeout);

    /// In the child of a fork, where nothing else may be called.
    void leaveToParent() const;

private:
    using Clock = std::chrono::steady_clock;

    struct Connection {
        Socket socket;
        std::filesystem::path log{};         ///< Set if this program started the viewer.
        std::string flag;                    ///< That starts a viewer like this one.
        bool isRemote = false;               ///< It is the one at CUSCOPE_URL.
        std::optional<TableReader> relay{};  ///< Set once frames go through the socket.
        bool isHearing = false;              ///< The thread has begun to read a reply, and has yet to act on it.
        std::chrono::microseconds period{50'000};
    };

    static std::string lastLineOf(const std::filesystem::path& log);

    // With the mutex held:
    void connect(const char* viewer, bool mayLaunch, const Lane& lane);
    void begin(Connection connection);
    void announce();
    void disconnect();
    bool hasHeardAll() const;

    // On the thread:
    void run();
    void serve(Connection& connection);
    Reply::Kind hear(Connection& connection);
    void act(Connection& connection, Reply::Kind kind, const std::string& contents);
    void relayRound(Connection& connection, Clock::time_point deadline);
    void relay(Connection& connection, const Claim& claim);
    bool relay(Connection& connection, const TrappedFrame& caught);
    void relay(Connection& connection, const std::vector<Summary>& summaries);
    void relayFrame(Connection& connection, FrameId id, const std::string& description, const void* data,
                    std::int64_t bytes);
    void waitUntilTaken(Connection& connection);

    std::mutex mutex_;
    std::condition_variable woken_;
    Slots slots_;
    std::filesystem::path socketPath_;
    std::shared_ptr<Connection> connection_;
    std::string whyAlone_;  ///< How the last connection ended. It is said once that costs a frame.
    std::atomic<Descriptor::Number> socketNumber_ = -1;
    std::uint64_t lastDelivered_ = 0;
    Clock::duration pause_{};
    Clock::time_point nextAttempt_;
    bool hasWarnedOfLoss_ = false;
    bool closed_ = false;
    std::thread thread_;
};

}  // namespace cuscope::live
