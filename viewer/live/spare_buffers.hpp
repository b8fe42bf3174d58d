#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "kernels/src/engine.hpp"

namespace cuscope::live {

/// Device memory for the viewer's copies of frames. Allocating and freeing it for each would slow the program too.
class SpareBuffers {
public:
    std::shared_ptr<void> take(std::int64_t bytes) {
        auto buffer = std::ranges::find_if(buffers_, [bytes](const Buffer& b) {
            return b.data.use_count() == 1 && b.bytes >= bytes && b.bytes / 2 <= bytes;
        });
        if (buffer == buffers_.end())
            buffer = buffers_.insert(buffer, {engineFor(Memory::device).allocate(bytes), bytes});
        buffer->taken = Clock::now();
        return buffer->data;
    }

    /// Lets go of those that have not been taken for a while. One that is in use lives on with its frame.
    void trim(std::chrono::microseconds period) {
        std::erase_if(buffers_, [old = Clock::now() - 10 * period](const Buffer& b) { return b.taken < old; });
    }

private:
    using Clock = std::chrono::steady_clock;
    struct Buffer {
        std::shared_ptr<void> data;
        std::int64_t bytes;
        Clock::time_point taken;
    };
    std::vector<Buffer> buffers_;
};

}  // namespace cuscope::live
