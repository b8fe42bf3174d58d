#include "bench/picture.hpp"

#include "kernels/src/cuda_machine.cuh"

namespace cuscope::bench {
namespace {

/// A hilly landscape, with its points in no order.
struct Landscape {
    float* coordinates;

    __device__ void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        std::uint64_t bits = static_cast<std::uint64_t>(i + 1) * 0x9e3779b97f4a7c15ULL;
        bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9ULL;
        bits ^= bits >> 29;
        const float x = static_cast<float>(bits >> 40) * 0x1p-23f - 1;
        const float y = static_cast<float>(bits & 0xffffff) * 0x1p-23f - 1;
        coordinates[3 * i] = x;
        coordinates[3 * i + 1] = y;
        coordinates[3 * i + 2] = 0.2f * sinf(5 * x) * cosf(4 * y);
    }
};

}  // namespace

Array makeLandscape(std::int64_t count) {
    const std::shared_ptr<void> storage = CudaMachine::allocate(12 * count);
    CudaMachine::forEach({count}, Landscape{static_cast<float*>(storage.get())}, nullptr);
    return {View::packed(storage.get(), Type::f32, {count}, 3), storage};
}

}  // namespace cuscope::bench
