#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

#include "kernels/src/engine.hpp"

namespace cuscope::live {

/// Device memory for the viewer's frames and pictures. Allocating and freeing it for each would slow the program too.
class SpareBuffers {
public:
    SpareBuffers() = default;
    explicit SpareBuffers(Memory memory) : memory_(memory) {}

    std::shared_ptr<void> take(std::int64_t bytes) {
        auto buffer = std::ranges::find_if(buffers_, [bytes](const Buffer& b) {
            return b.data.use_count() == 1 && b.bytes >= bytes && b.bytes - bytes <= bytes / 2;
        });
        if (buffer == buffers_.end()) buffer = buffers_.insert(buffer, {engineFor(memory_).allocate(bytes), bytes});
        buffer->used = Clock::now();
        return buffer->data;
    }

    /// Frees those that have not been in use for a while, and of the other idle ones the oldest beyond `mostBytes`.
    void trim(std::chrono::microseconds period, std::int64_t mostBytes = INT64_MAX) {
        const Clock::time_point now = Clock::now();
        for (Buffer& buffer : buffers_) {
            if (buffer.data.use_count() > 1) buffer.used = now;
        }
        const Clock::time_point old = now - std::max<Clock::duration>(10 * period, std::chrono::seconds(2));
        std::ranges::sort(buffers_, std::greater(), &Buffer::used);
        for (Buffer& buffer : buffers_) {
            if (buffer.data.use_count() > 1) continue;
            if (buffer.used < old || buffer.bytes > mostBytes) buffer.data.reset();
            if (buffer.data) mostBytes -= buffer.bytes;
        }
        std::erase_if(buffers_, [](const Buffer& b) { return !b.data; });
    }

private:
    using Clock = std::chrono::steady_clock;
    struct Buffer {
        std::shared_ptr<void> data;
        std::int64_t bytes;
        Clock::time_point used;
    };
    Memory memory_ = Memory::device;
    std::vector<Buffer> buffers_;
};

}  // namespace cuscope::live
