#pragma once

#include <cuscope/device_buffer.hpp>

#include "interop/src/cuda_support.hpp"

namespace cuscope {

/// The working memory of calls that wait for their result. There is one for each thread and context, kept because
/// allocating it takes longer than reading a 4K image.
class CudaScratch {
public:
    static constexpr int mostBlocks = 2048;
    static constexpr int binCounters = 4608;
    static constexpr std::size_t largestPartial = 256;
    static constexpr std::size_t resultBytes = std::size_t{1} << 20;

    static CudaScratch& current();
    CudaScratch();

    int multiprocessors() const { return multiprocessors_; }

    /// Device memory, for one partial result a block.
    void* partials() const { return partials_.data(); }

    /// Device memory that is zero between kernels: a kernel that counts in it clears it again.
    struct Counters {
        unsigned long long bins[binCounters];
        unsigned finishedBlocks;
    };
    Counters* counters() const { return counters_.data<Counters>(); }

    /// Pinned host memory that kernels write directly, which saves a copy's latency.
    void* result() const { return result_.get(); }

private:
    int multiprocessors_ = 0;
    DeviceBuffer partials_;
    DeviceBuffer counters_;
    CudaHandle<void*, cudaFreeHost> result_;
};

}  // namespace cuscope
