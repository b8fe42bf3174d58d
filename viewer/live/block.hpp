#pragma once

#include <memory>

#include "viewer/live/descriptor.hpp"
#include "viewer/live/protocol.hpp"

namespace cuscope::live {

/// Memory that two processes can map. It lasts as long as either maps it or has its descriptor.
struct Block {
    std::shared_ptr<void> data;
    std::int64_t bytes = 0;
    Descriptor descriptor;  ///< Empty on Windows, and if the driver cannot export the memory.
    GpuId gpu{};

    bool isOnHost() const { return gpu == GpuId{}; }
};

/// Zeroed.
Block allocateHostBlock(std::int64_t bytes);

/// Throws an InputError unless the descriptor is of memory that has this size and cannot shrink.
std::shared_ptr<void> mapHostBlock(const Descriptor& descriptor, std::int64_t bytes);

// Only in a build with CUDA:

/// On the current GPU, or if that has no room, in host memory that its streams can write.
Block allocateDeviceBlock(std::int64_t bytes, int device);
std::shared_ptr<void> mapDeviceBlock(const Descriptor& descriptor, std::int64_t bytes, int device);

/// Copies to the host, on a thread whose work must disturb none of the program's streams or captures.
void downloadAside(void* to, const void* from, std::int64_t bytes, int device);

}  // namespace cuscope::live
