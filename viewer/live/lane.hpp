#pragma once

#include <cuscope/cuda_fwd.hpp>

#include <atomic>
#include <memory>

#include "kernels/src/engine.hpp"
#include "viewer/live/block.hpp"

namespace cuscope::live {

/// A sequence of copies that happen in order: a stream of a GPU, or the host, where they happen at once.
class Lane {
public:
    /// The device is -1 for the host. The stream's number is never given to another stream.
    int device = -1;
    std::uint64_t stream = 0;

    virtual ~Lane() = default;

    virtual Block allocate(std::int64_t bytes) = 0;
    virtual void copy(void* to, const void* from, std::int64_t bytes) = 0;
    virtual void pack(void* to, const View& from) = 0;

    /// Sets a word of the Table once all before it has happened.
    virtual void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) = 0;
};

std::unique_ptr<Lane> hostLane();

/// For the GPU that a frame is on, which is current while the lane lives. Null if the stream is being captured.
std::unique_ptr<Lane> deviceLane(const Frame& frame, cudaStream_t stream, Table& table);

}  // namespace cuscope::live
