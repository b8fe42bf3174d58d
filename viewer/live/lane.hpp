#pragma once

#include <cuscope/cuda_fwd.hpp>

#include <atomic>
#include <memory>
#include <optional>

#include "viewer/live/block.hpp"
#include "viewer/live/frame.hpp"

namespace cuscope::live {

/// A sequence of copies that happen in order: a stream of a GPU, or the host, where they happen at once.
class Lane {
public:
    std::optional<int> device;  ///< None for the host.
    std::uint64_t stream = 0;   ///< A number that no other stream is ever given.

    virtual ~Lane() = default;

    /// As `roomOnGpu`, for the lane's own.
    virtual std::int64_t room() const { return INT64_MAX; }

    virtual Block allocate(std::int64_t bytes) = 0;
    virtual void copy(void* to, const void* from, std::int64_t bytes) = 0;
    virtual void pack(void* to, const Tensor& from) = 0;

    /// Its findings and its trap are in the table.
    virtual void inspect(const Tensor& tensor, const Inspection& inspection) = 0;

    /// Sets a word of `Table::done` once all before it has happened.
    virtual void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) = 0;
};

std::unique_ptr<Lane> hostLane();

/// For the GPU that a frame is on, which is current while the lane lives. Null if the stream is being captured.
std::unique_ptr<Lane> deviceLane(const Frame& frame, cudaStream_t stream, Table& table);

/// Whichever of the two suits the frame.
std::unique_ptr<Lane> laneFor(const Frame& frame, cudaStream_t stream, Table& table);

/// The bytes of a block, or a copy of them if they are on a GPU. It waits for none of the program's streams.
std::shared_ptr<const void> onHost(std::shared_ptr<const void> data, std::int64_t bytes, std::optional<int> device);

}  // namespace cuscope::live
