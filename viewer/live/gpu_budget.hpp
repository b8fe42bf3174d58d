#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

// How much of a GPU's memory live frames may take. docs/live.md states these figures.
namespace cuscope::live {

/// For the frames that the viewer keeps of the sources that are not on screen.
constexpr std::int64_t offScreenBytes = 128 << 20;

/// For the idle buffers that a program's next frames are copied into. A frame on screen is replaced again and again,
/// and may still be drawn while two newer ones have come.
constexpr std::int64_t spareBytesFor(std::int64_t onScreenBytes) { return 2 * onScreenBytes + (128 << 20); }

/// About what a viewer takes of a GPU when it starts.
constexpr std::int64_t viewerStartBytes = 512 << 20;

/// What the current GPU has free beyond a reserve, which is left to the program. It is negative if the GPU is nearly
/// full.
inline std::int64_t roomOnGpu() {
    std::size_t free = 0;
    std::size_t total = 0;
#if CUSCOPE_HAS_CUDA
    check(cudaMemGetInfo(&free, &total), "ask for the GPU's free memory");
#endif
    return static_cast<std::int64_t>(free) - std::max<std::int64_t>(static_cast<std::int64_t>(total / 64), 256 << 20);
}

/// Whether the viewer may put a frame on the current GPU. Once one has found no room, those of its size wait until
/// four would fit. The viewer needs up to three buffers for a name, and would otherwise go back and forth.
inline bool admitsToGpu(std::int64_t bytes) {
    static std::atomic<std::int64_t> refused = 0;
    const std::int64_t room = roomOnGpu();
    if (room >= 4 * refused) refused = 0;
    if (room < bytes) refused = std::max(refused.load(), bytes);
    return room >= bytes && (refused == 0 || bytes < refused / 2);
}

}  // namespace cuscope::live
