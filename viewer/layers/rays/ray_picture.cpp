#include "viewer/layers/rays/ray_picture.hpp"

#include <chrono>
#include <cmath>
#include <thread>

namespace cuscope::viewer {
namespace {

std::int64_t cores() { return std::max(1U, std::thread::hardware_concurrency()); }

/// About as many rays as the cores cast in a twentieth of a second.
int coarseBlockFor(Extent size) {
    return static_cast<int>(
        std::ceil(std::sqrt(static_cast<double>(size.count()) / static_cast<double>(6000 * cores()))));
}

}  // namespace

bool RayPicture::cast(const RayShader& shader, bool isNew, Extent size, Memory memory, Pace pace, cudaStream_t stream) {
    const VolumeEngine& engine = volumeEngineFor(memory);
    if (!isNew) {
        if (!isUnfinished()) return false;
        const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
        while (isUnfinished() && (pace == Pace::whole || std::chrono::steady_clock::now() < until)) {
            engine.cast(shader, Target(cast_.get(), size, memory), size, {rowsDone_, 2 * cores()}, stream);
            rowsDone_ += 2 * cores();
        }
        if (!isUnfinished()) shown_ = cast_;
        return !isUnfinished();
    }

    // A picture of the same size is overwritten in place, which spares the GPU an allocation each frame.
    if (size != size_ || memory != memory_) cast_ = engineFor(memory).allocate(4 * size.count());
    size_ = size;
    memory_ = memory;
    const int block = memory == Memory::host && pace == Pace::interactive ? coarseBlockFor(size) : 1;
    engine.cast(shader, Target(cast_.get(), size, memory), size, {.block = block}, stream);
    rowsDone_ = block == 1 ? size.y : 0;
    shown_ = cast_;
    if (block > 1) cast_ = engineFor(memory).allocate(4 * size.count());
    return true;
}

bool RayPicture::castMedia(const MediaShader& shader, std::uint64_t revision, Extent size, Memory memory, Pace pace,
                           cudaStream_t stream) {
    const bool hasChanged = cast(shader, !shows(shader, revision), size, memory, pace, stream);
    revision_ = revision;
    mediaCount_ = shader.count;
    return hasChanged;
}

}  // namespace cuscope::viewer
