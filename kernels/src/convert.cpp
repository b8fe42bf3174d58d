#include <cuscope/convert.hpp>
#include <cuscope/error.hpp>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/target_rules.hpp"

#if CUSCOPE_HAS_CUDA
#include "kernels/src/array_surface.hpp"
#endif

namespace cuscope {
namespace {

void requireSameSize(Extent source, Extent target) {
    if (source != target) throw InputError(concat("the source is ", source, " and the target is ", target));
}

}  // namespace

Extent sizeOf(const Target& target, Memory source) {
    if (target.memory != source) throw InputError("the source and the target must both be on the host or the device");
#if CUSCOPE_HAS_CUDA
    if (target.array != nullptr) return sizeOfRgba8Array(target.array);
#endif
    const std::int64_t row = 4 * target.size.x;
    if (target.data == nullptr || target.size.x < 1 || target.size.y < 1 || target.size.z != 1) {
        throw InputError(concat("a target needs a pointer and a 2D size, and this one is ", target.size));
    }
    if (reinterpret_cast<std::uintptr_t>(target.data) % 4 != 0 || target.pitch % 4 != 0 ||
        std::abs(target.pitch) < row) {
        throw InputError("a target's pointer and pitch must be multiples of 4 bytes, and its pitch must hold a row");
    }
    return target.size;
}

const Engine& engineFor(Memory memory) {
    if (memory == Memory::host) return cpuEngine();
#if CUSCOPE_HAS_CUDA
    return cudaEngine();
#else
    throw MachineError("cuscope was built without CUDA, so it cannot read device memory");
#endif
}

void copy(const View& source, const Target& target, Alpha alpha, cudaStream_t stream) {
    if (source.type != Type::u8 || source.channels != 4) {
        throw InputError(
            concat("copy takes 4 channels of u8, not ", source.channels, " of ", nameOf(source.type), ": use convert"));
    }
    Display display(0, 255);
    display.alpha = alpha;
    convert(source, target, display, stream);
}

void convert(const View& source, const Target& target, const Display& display, cudaStream_t stream) {
    requireSameSize(source.size, sizeOf(target, source.memory));
    resample(source, target, Viewport{}, display, stream);
}

void convert(const VideoFrame& source, const Target& target, cudaStream_t stream) {
    requireSameSize(source.size, sizeOf(target, source.memory));
    engineFor(source.memory).render(VideoDecoder(source), source.size, target, stream);
}

void resample(const View& source, const Target& target, const Viewport& viewport, const Display& display,
              cudaStream_t stream) {
    validate(source);
    if (source.size.z != 1) throw InputError(concat("an image has one slice, and this view is ", source.size));
    const Extent size = sizeOf(target, source.memory);
    engineFor(source.memory).render(Painting{source, display, viewport, {0, 0, size.x, size.y}}, target, stream);
}

}  // namespace cuscope
