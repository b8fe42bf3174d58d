#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "viewer/sources/history.hpp"

namespace cuscope::viewer {

constexpr std::size_t mostLiveSources = 10'000;

/// Carries live frames from the threads that receive them to the session's, and holds them to the memory budget.
/// It decides at once what must go, so that a program knows of the loss before its `flush` returns.
class Inbox {
public:
    /// What has happened to one name since the last `take`.
    struct News {
        std::string name;
        FramePtr frame;                ///< The newest, if one came and is still there.
        std::optional<bool> hasNan{};  ///< Of the newest summary, if one came after any frame.
        FramePtr parked{};             ///< A copy on the host of the frame that came before.
        bool dropped = false;          ///< The memory budget has taken its frame.
        bool ended = false;            ///< Its program has gone.
        bool removed = false;          ///< There were too many names, and it had been idle longest.
    };

    /// A frame that has sprung a program's trap. No budget takes it.
    struct Trapped {
        std::string name;
        FramePtr frame;
        Index element;
    };

    /// A name that has to make way for others also leaves the history.
    Inbox(std::int64_t budget, History& history) : budget_(budget), history_(history) {}

    /// Any thread may call these six. The first three give the names whose newest frames had to make room.
    std::vector<std::string> announce(const std::string& name);
    std::vector<std::string> post(const std::string& name, FramePtr frame);
    std::vector<std::string> summarize(const std::string& name, bool hasNan);
    void trap(Trapped trapped);
    void end(const std::vector<std::string>& names);
    void complain(std::string problem);

    /// Of the frames on the GPU. Those of protected names count as on screen.
    struct GpuBytes {
        std::int64_t onScreen;
        std::int64_t offScreen;
    };

    /// Any thread may call these three as well. The second copies frames that are off screen to the host, the newest
    /// first, until at most `most` bytes are left. It is true if it has moved any. The third is true if the second
    /// would move a name's next frame, if it has this size and is otherwise like the last.
    GpuBytes gpuBytes();
    bool park(std::int64_t most, cudaStream_t stream);
    bool wouldPark(std::int64_t most, const std::string& name, std::int64_t bytes);

    /// These names keep their frames whatever the budget.
    void protect(std::set<std::string> names);

    /// The user has closed a source.
    void forget(const std::string& name);

    /// In the order of the names' first calls.
    std::vector<News> take();
    std::string takeComplaint();

    /// The last of each rank.
    std::map<int, Trapped> takeTrapped();

private:
    struct Account {
        std::uint64_t first = 0;  ///< When it was listed, and when it last got a frame.
        std::uint64_t last = 0;
        std::int64_t bytes = 0;
        bool taken = false;  ///< The session knows of it.
        std::weak_ptr<const Frame> frame{};
        std::int64_t gpuBytes = 0;  ///< Of that frame, if it can be parked.
    };

    Account& touch(const std::string& name);
    News& newsOf(const std::string& name);
    std::vector<std::string> makeRoom();
    void close(const std::string& name);
    void setGpuBytes(Account& account, std::int64_t bytes) {
        gpuBytes_ += bytes - std::exchange(account.gpuBytes, bytes);
    }
    std::vector<std::pair<std::string, FramePtr>> chooseToPark(std::int64_t excess);

    std::mutex mutex_;
    std::int64_t budget_;
    History& history_;
    std::int64_t bytes_ = 0;
    std::int64_t gpuBytes_ = 0;
    std::uint64_t clock_ = 0;
    std::map<std::string, Account> accounts_;
    std::map<std::uint64_t, std::string> idlestFirst_;
    std::set<std::string> protected_;
    std::map<std::uint64_t, News> news_;
    std::map<int, Trapped> trapped_;
    std::string complaint_;
};

}  // namespace cuscope::viewer
