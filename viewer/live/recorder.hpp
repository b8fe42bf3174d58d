#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "viewer/live/lane.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/live/recording_writer.hpp"

namespace cuscope::live {

/// Takes every frame that it is given, and writes them on a thread of its own. Any thread may use it.
/// It is never destroyed, since a GPU may still be writing to its memory, and its thread may be stuck on a disk.
class Recorder {
public:
    /// Only the recorder touches its members.
    struct Destination {
        RecordingWriter writer;
        bool hasStopped = false;
        bool hasLost = false;
    };

    /// Frames that wait to be written may take `budget` bytes, or one frame more.
    static Recorder& make(std::int64_t budget = std::int64_t{1} << 30) { return *new Recorder(budget); }

    /// Copies the frame in the order of `stream`, and never waits. If there is no room, the recording says that it was
    /// lost. Throws an InputError for a bad pointer.
    void add(const std::shared_ptr<Destination>& to, const Frame& frame, const Stamp& stamp, cudaStream_t stream);

    /// Waits until all that was added has been written. False if time runs out, the recording has stopped, or a frame
    /// has been lost since the last call.
    bool flush(Destination& destination, std::chrono::milliseconds timeout);
    bool isWaiting();

    /// Waits for all that was added, for as long as that makes progress.
    void drain();

    /// The same, and from then on the thread does nothing.
    void close();

private:
    /// Frames lie one after another in a chunk, which is used again once they have all been written.
    struct Chunk {
        Block block;
        std::optional<int> device;
        std::int64_t used = 0;
    };
    struct Waiting {
        std::shared_ptr<Destination> destination;
        std::string name;
        Stamp stamp;
        std::string description;
        std::shared_ptr<Chunk> chunk;  ///< Null if the frame is lost.
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
        std::uint64_t signal = 0;  ///< What the GPU writes when it has made the copy.
    };
    using Lock = std::unique_lock<std::mutex>;

    explicit Recorder(std::int64_t budget);
    ~Recorder() = default;

    Table& table() const { return *static_cast<Table*>(table_.data.get()); }
    std::shared_ptr<Chunk> chunkFor(std::int64_t bytes, Lane& lane);
    void copy(const Frame& frame, Lane& lane, Waiting& waiting);
    bool isCopied(const Waiting& waiting) const;

    void run();
    std::vector<Waiting> takeBatch();
    void writeBatch(Lock& lock);
    void freeUnused(std::int64_t keeping, Lock& lock);

    /// False if the recording has had to stop.
    static bool write(const std::vector<Waiting>& batch);

    std::int64_t budget_;
    Block table_;  ///< Only its `done` words are used.

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::shared_ptr<Chunk>> chunks_;
    std::vector<std::shared_ptr<Chunk>> spoilt_;  ///< A copy into each has failed halfway, and may yet go on.
    std::deque<Waiting> waiting_;
    std::uint64_t added_ = 0;
    std::uint64_t written_ = 0;
    std::uint64_t signalsGiven_ = 0;
    std::uint64_t signalsSeen_ = 0;
    int flushes_ = 0;
    bool isClosed_ = false;
};

}  // namespace cuscope::live
