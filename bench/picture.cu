#include "bench/picture.hpp"

#include <cuda_fp16.h>

#include "interop/src/element.hpp"
#include "kernels/src/launch.cuh"

namespace cuscope::bench {
namespace {

__global__ void fillKernel(View view) {
    const std::int64_t x = threadX();
    const std::int64_t y = threadY();
    if (x >= view.size.x || y >= view.size.y) return;
    for (int c = 0; c < view.channels; ++c) {
        const std::uint32_t noise = static_cast<std::uint32_t>((y * 7919 + x) * 4 + c) * 2654435761U >> 27;
        const auto level = static_cast<std::uint8_t>((x * (c + 1) + y * (3 - c)) / 16 + noise);
        void* sample = const_cast<void*>(view.address(x, y, 0, c));
        dispatch(view.type, [&](auto zero) {
            if constexpr (std::is_arithmetic_v<decltype(zero)>) *static_cast<decltype(zero)*>(sample) = level;
        });
        if (view.type == Type::boolean) *static_cast<bool*>(sample) = level % 2 != 0;
        if (view.type == Type::f8e5m2) *static_cast<std::uint8_t*>(sample) = __half_as_ushort(__float2half(level)) >> 8;
        if (view.type == Type::f8e4m3) *static_cast<std::uint8_t*>(sample) = level % 120;
        if (view.type == Type::f16) *static_cast<__half*>(sample) = __float2half(level);
        if (view.type == Type::bf16) *static_cast<std::uint16_t*>(sample) = __float_as_uint(level) >> 16;
    }
}

}  // namespace

Array makePicture(Type type, Extent size, int channels, bool planar) {
    const std::shared_ptr<void> storage = cudaEngine().allocate(size.count() * channels * sizeOf(type));
    const View view = (planar ? View::planar : View::packed)(storage.get(), type, size, channels, Memory::device);
    launch(fillKernel, covering(size.x, size.y), nullptr, view);
    check(cudaStreamSynchronize(nullptr), "fill a picture");
    return {view, storage};
}

}  // namespace cuscope::bench
