#include "viewer/live/recorder.hpp"

#include <cuscope/error.hpp>

#include <algorithm>

#include "interop/src/text.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t alignment = 256;
constexpr std::int64_t usualChunk = 8 << 20;
constexpr std::size_t mostWaiting = 1 << 18;

/// Frames wait this long for others to share their file.
constexpr auto gatheringTime = 200ms;

/// A stream or a disk that does nothing for so long is not waited for any more.
constexpr auto patience = 20s;

[[noreturn]] void throwBehind() { throw MachineError("they come faster than they can be written"); }

}  // namespace

Recorder::Recorder(std::int64_t budget) : budget_(budget), table_(allocateHostBlock(sizeof(Table))) {
    deafThread([this] { run(); }).detach();
}

void Recorder::add(const std::shared_ptr<Destination>& to, const Frame& frame, const Stamp& stamp,
                   cudaStream_t stream) {
    const std::unique_ptr<Lane> lane = laneFor(frame, stream, table());
    const Lock lock(mutex_);
    if (!lane || isClosed_ || to->hasStopped) return;
    Waiting waiting{to, frame.sourceName(), stamp};
    try {
        copy(frame, *lane, waiting);
    } catch (const MachineError& error) {
        to->hasLost = true;
        sayOnce(concat("some frames are not recorded: ", error.what()));
    }
    // Past this many, only the gaps between the numbers of the calls tell of a loss.
    if (waiting_.size() >= mostWaiting) return;
    waiting_.push_back(std::move(waiting));
    ++added_;
    if (waiting_.size() == 1) changed_.notify_all();
}

std::shared_ptr<Recorder::Chunk> Recorder::chunkFor(std::int64_t bytes, Lane& lane) {
    std::int64_t held = 0;
    for (const std::shared_ptr<Chunk>& chunk : chunks_) {
        if (chunk.use_count() == 1) chunk->used = 0;
        if (chunk->device == lane.device && chunk->block.bytes - chunk->used >= bytes) return chunk;
        held += chunk->block.bytes;
    }
    if (held >= budget_ && (written_ < added_ || !spoilt_.empty())) throwBehind();
    Block block = lane.allocate(std::max(bytes, std::min(usualChunk, budget_)));
    block.descriptor = {};
    return chunks_.emplace_back(std::make_shared<Chunk>(Chunk{std::move(block), lane.device}));
}

void Recorder::copy(const Frame& frame, Lane& lane, Waiting& waiting) {
    if (waiting_.size() >= mostWaiting || (lane.device && signalsGiven_ - signalsSeen_ >= slotCount)) throwBehind();
    std::array<char, longestDescription> description{};
    waiting.description.assign(description.data(), describe(frame, waiting.stamp, description));
    waiting.bytes = frameBytes(frame);

    const std::int64_t room = (waiting.bytes / alignment + 1) * alignment;
    const std::shared_ptr<Chunk> chunk = chunkFor(room, lane);
    waiting.offset = std::exchange(chunk->used, chunk->used + room);
    try {
        copyFrame(frame, static_cast<char*>(chunk->block.data.get()) + waiting.offset, lane);
        if (lane.device) {
            const std::uint64_t signal = signalsGiven_ + 1;
            lane.signal(table().done[signal % slotCount], static_cast<std::uint32_t>(signal));
            waiting.signal = signalsGiven_ = signal;
        }
    } catch (...) {
        if (std::ranges::count(spoilt_, chunk) == 0) spoilt_.push_back(chunk);
        throw;
    }
    waiting.chunk = chunk;
}

bool Recorder::isCopied(const Waiting& waiting) const {
    return waiting.signal == 0 || table().hasFinished(waiting.signal % slotCount, waiting.signal);
}

void Recorder::run() {
    Lock lock(mutex_);
    const auto hasWork = [this] { return isClosed_ || !waiting_.empty(); };
    while (!isClosed_) {
        if (!changed_.wait_for(lock, 1s, hasWork)) freeUnused(0, lock);
        changed_.wait(lock, hasWork);
        changed_.wait_for(lock, gatheringTime, [this] { return flushes_ > 0; });
        for (const std::uint64_t last = added_; written_ < last && !isClosed_;) writeBatch(lock);
    }
}

/// The oldest frames that are ready, all for one destination.
std::vector<Recorder::Waiting> Recorder::takeBatch() {
    std::vector<Waiting> batch;
    for (std::int64_t bytes = 0; !waiting_.empty() && isCopied(waiting_.front()); waiting_.pop_front()) {
        if (batch.size() == RecordingWriter::mostFramesInFile || bytes >= RecordingWriter::usualFileBytes) break;
        if (!batch.empty() && waiting_.front().destination != batch.front().destination) break;
        bytes += waiting_.front().bytes;
        signalsSeen_ = std::max(signalsSeen_, waiting_.front().signal);
        batch.push_back(std::move(waiting_.front()));
    }
    return batch;
}

void Recorder::writeBatch(Lock& lock) {
    std::vector<Waiting> batch = takeBatch();
    const bool isWanted = !batch.empty() && !batch.front().destination->hasStopped;
    lock.unlock();
    if (batch.empty()) std::this_thread::sleep_for(1ms);  // The GPU has yet to make the copy.
    const bool hasFailed = isWanted && !write(batch);
    lock.lock();
    if (hasFailed) batch.front().destination->hasStopped = true;
    const std::size_t count = std::exchange(batch, {}).size();
    // Whoever waits may end the program next, so memory is freed first.
    if (!isClosed_) freeUnused(budget_ / 2, lock);
    written_ += count;
    changed_.notify_all();
}

bool Recorder::write(const std::vector<Waiting>& batch) {
    RecordingWriter& writer = batch.front().destination->writer;
    try {
        std::vector<Frame> frames;
        std::vector<Frame> lost;
        for (const Waiting& each : batch) {
            if (!each.chunk) {
                lost.push_back({.name = each.name, .stamp = each.stamp});
                continue;
            }
            const Block& block = each.chunk->block;
            const std::shared_ptr<const void> data(block.data, static_cast<char*>(block.data.get()) + each.offset);
            const Payload payload{onHost(data, each.bytes, each.chunk->device), each.bytes};
            frames.push_back(frameOf(each.description, payload, INT64_MAX));
            frames.back().stamp = each.stamp;
        }
        writer.write(frames);
        writer.writeLosses(lost);
        return true;
    } catch (const std::exception& error) {
        sayOnce(concat("recording has stopped: ", error.what()));
        writer.writeEnd(error.what());
        return false;
    }
}

/// Freeing may take a while, so it is done without the lock.
void Recorder::freeUnused(std::int64_t keeping, Lock& lock) {
    std::vector<std::shared_ptr<Chunk>> unused;
    for (std::shared_ptr<Chunk>& chunk : std::exchange(chunks_, {})) {
        const bool goes = keeping <= 0 && chunk.use_count() == 1;
        keeping -= chunk->block.bytes;
        (goes ? unused : chunks_).push_back(std::move(chunk));
    }
    lock.unlock();
    unused.clear();
    lock.lock();
}

bool Recorder::flush(Destination& destination, std::chrono::milliseconds timeout) {
    Lock lock(mutex_);
    const auto isDone = [this, last = added_] { return written_ >= last; };
    ++flushes_;
    changed_.notify_all();
    const bool isWritten = changed_.wait_for(lock, std::min<std::chrono::milliseconds>(timeout, 24h), isDone);
    --flushes_;
    return isWritten && !std::exchange(destination.hasLost, false) && !destination.hasStopped;
}

bool Recorder::isWaiting() {
    const Lock lock(mutex_);
    return written_ < added_;
}

void Recorder::drain() {
    Lock lock(mutex_);
    ++flushes_;
    changed_.notify_all();
    for (const std::uint64_t last = added_; written_ < last && !isClosed_;) {
        if (changed_.wait_for(lock, patience, [this, before = written_] { return written_ > before; })) continue;
        sayOnce(concat(last - written_, " frames may not be recorded: their stream or the disk is stuck"));
        break;
    }
    --flushes_;
}

void Recorder::close() {
    drain();
    const Lock lock(mutex_);
    isClosed_ = true;
    changed_.notify_all();
}

}  // namespace cuscope::live
