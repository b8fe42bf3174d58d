#pragma once

#include <memory>

#include "kernels/src/engine.hpp"

namespace cuscope::viewer {

/// Memory that a layer uses again for each frame, since allocating and freeing it would stall a GPU.
class Scratch {
public:
    /// What it held is lost. It shrinks only if it is far too large.
    template <class T>
    T* reserve(std::int64_t count, Memory memory) {
        const std::int64_t bytes = std::max<std::int64_t>(count, 1) * std::int64_t{sizeof(T)};
        if (!storage_ || memory != memory_ || bytes > bytes_ || bytes < bytes_ / 4) {
            storage_.reset();
            storage_ = engineFor(memory).allocate(bytes);
            bytes_ = bytes;
            memory_ = memory;
        }
        return static_cast<T*>(storage_.get());
    }

private:
    std::shared_ptr<void> storage_;
    std::int64_t bytes_ = 0;
    Memory memory_{};
};

}  // namespace cuscope::viewer
