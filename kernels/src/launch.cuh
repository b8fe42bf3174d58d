#pragma once

#include <cuda_runtime.h>
#include <cuscope/convert.hpp>

#include <algorithm>

#include "kernels/src/array_surface.hpp"
#include "kernels/src/painting.hpp"

namespace cuscope {

struct Launch {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
    bool isEarly = false;  ///< Programmatic dependent launch: the kernel itself waits for the one before it.
};

/// Unlike chevrons, this reports the launch's own failure, and not an older one of the caller's.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), Launch shape, cudaStream_t stream,
            std::remove_cv_t<Parameters>... arguments) {
    void* pointers[] = {static_cast<void*>(&arguments)...};
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{shape.grid, shape.block, shape.sharedBytes,
                                    stream,     &early,      shape.isEarly ? 1U : 0U};
    check(cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kernel), pointers), "launch a kernel");
}

constexpr unsigned blocksFor(std::int64_t threads, unsigned block) {
    return static_cast<unsigned>((threads + block - 1) / block);
}

/// A rectangle of a target, as a kernel writes it.
struct PixelWriter {
    cudaSurfaceObject_t surface;  ///< Used if there is no `data`.
    char* data;
    std::int64_t pitch;
    Rect region;

    /// Stores one pixel, or four as a uint4. The latter must be aligned to 16 bytes.
    template <class Pixels>
    __device__ void store(std::int64_t x, std::int64_t y, Pixels pixels) const {
        x += region.x;
        y += region.y;
        if (data != nullptr) {
            *reinterpret_cast<Pixels*>(data + y * pitch + 4 * x) = pixels;
        } else {
            surf2Dwrite(pixels, surface, static_cast<int>(4 * x), static_cast<int>(y));
        }
    }

    /// Stores at most `count` pixels, one below the other.
    template <int Most>
    __device__ void storeColumn(std::int64_t x, std::int64_t y, const Rgba8 (&pixels)[Most], int count) const {
        // Each branch knows which kind of target it has, so its stores need no test of their own.
        const auto storeAll = [&] {
#pragma unroll
            for (int i = 0; i < Most; ++i) {
                if (i < count) store(x, y + i, pixels[i]);
            }
        };
        if (data != nullptr) return storeAll();
        storeAll();
    }

    __device__ Rgba8 load(std::int64_t x, std::int64_t y) const {
        x += region.x;
        y += region.y;
        if (data != nullptr) return *reinterpret_cast<const Rgba8*>(data + y * pitch + 4 * x);
        return surf2Dread<Rgba8>(surface, static_cast<int>(4 * x), static_cast<int>(y));
    }

    bool takesQuads() const {
        return region.x % 4 == 0 && pitch % 16 == 0 && reinterpret_cast<std::uintptr_t>(data) % 16 == 0;
    }
};

/// Calls `launchInto(PixelWriter)`.
template <class LaunchInto>
void withWriter(const Target& target, Rect region, cudaStream_t stream, const LaunchInto& launchInto) {
    if (target.array == nullptr)
        return launchInto(PixelWriter{0, static_cast<char*>(target.data), target.pitch, region});
    withSurface(target.array, stream, [&](cudaSurfaceObject_t surface) {
        launchInto(PixelWriter{surface, nullptr, 0, region});
    });
}

/// A launch of `width` by `height` threads. Its y and z both count rows, since y alone stops at 65535 blocks.
inline Launch covering(std::int64_t width, std::int64_t height, dim3 block = {32, 8}) {
    constexpr unsigned limit = 65535;
    const unsigned rows = blocksFor(height, block.y);
    return {{blocksFor(width, block.x), std::min(rows, limit), blocksFor(rows, limit)}, block};
}

__device__ inline std::int64_t threadX() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline std::int64_t threadY() {
    return std::int64_t{blockIdx.z * gridDim.y + blockIdx.y} * blockDim.y + threadIdx.y;
}

template <class Shader>
__global__ void shadeKernel(const __grid_constant__ Shader shader, const __grid_constant__ PixelWriter out) {
    const std::int64_t x = threadX();
    const std::int64_t y = threadY();
    if (x < out.region.width && y < out.region.height) out.store(x, y, shader(x, y));
}

/// Stores `shader(x, y)` in each pixel.
template <class Shader>
void launchShader(const Shader& shader, const PixelWriter& out, cudaStream_t stream, dim3 block = {32, 8}) {
    launch(shadeKernel<Shader>, covering(out.region.width, out.region.height, block), stream, shader, out);
}

}  // namespace cuscope
