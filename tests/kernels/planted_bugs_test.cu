// Real kernels with the bugs that people write, against the same kernels without them.
#include <cuda_fp16.h>
#include <cuscope/compare.hpp>

#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

constexpr int tile = 32;

enum class Bug {
    none,
    gridRoundedDown,
    columnMajorResult,
    lastLaneIdle,
    alphaLeftOut,
    sumsBackwards,
    sumsInHalves,
    filterNotCentred,
    haloNotLoaded
};

/// C = alpha A B, in tiles of shared memory.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k, Bug bug) {
    __shared__ float ofA[tile][tile];
    __shared__ float ofB[tile][tile];
    const int x = static_cast<int>(threadIdx.x);
    const int y = static_cast<int>(threadIdx.y);
    const int row = static_cast<int>(blockIdx.y) * tile + y;
    const int column = static_cast<int>(blockIdx.x) * tile + x;
    float sum = 0;
    for (int start = 0; start < k; start += tile) {
        ofA[y][x] = row < m ? a[row * k + start + x] : 0;
        ofB[y][x] = column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int step = 0; step < tile; ++step) {
            const int i = bug == Bug::sumsBackwards ? tile - 1 - step : step;
            sum += ofA[y][i] * ofB[i][x];
            if (bug == Bug::sumsInHalves) sum = __half2float(__float2half(sum));
        }
        __syncthreads();
    }
    if (row >= m || column >= n || (bug == Bug::lastLaneIdle && x == tile - 1)) return;
    c[bug == Bug::columnMajorResult ? column * m + row : row * n + column] = bug == Bug::alphaLeftOut ? sum : sum / 8;
}

/// The sum of 3x3 texels, with zeros outside.
__global__ void convolve(const float* in, float* out, int height, int width, Bug bug) {
    const int x = static_cast<int>(blockIdx.x * tile + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * tile + threadIdx.y);
    const int first = bug == Bug::filterNotCentred ? 0 : -1;
    float sum = 0;
    for (int j = y + first; j < y + first + 3; ++j) {
        for (int i = x + first; i < x + first + 3; ++i) {
            const bool isLoaded = bug != Bug::haloNotLoaded || i / tile == x / tile;
            if (isLoaded && i >= 0 && j >= 0 && i < width && j < height) sum += in[j * width + i];
        }
    }
    if (x < width && y < height) out[y * width + x] = sum;
}

PlacedTensor noise(int rows, int columns, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<float> values(static_cast<std::size_t>(rows) * columns);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    return {values, Type::f32, {rows, columns}};
}

float* floatsOf(const Tensor& tensor) { return static_cast<float*>(const_cast<void*>(tensor.data)); }

Verdict verdictWith(Bug bug, Tolerance tolerance = {1e-4, 1e-4}) {
    constexpr int m = 200;
    constexpr int n = 300;
    constexpr int k = 128;
    const PlacedTensor a = noise(m, k, 1);
    const PlacedTensor b = noise(k, n, 2);
    const PlacedTensor image = noise(m, n, 3);
    const auto resultWith = [&](Bug planted) {
        PlacedTensor result(std::vector<float>(std::size_t{m} * n), Type::f32, {m, n});
        const int extra = planted == Bug::gridRoundedDown ? 0 : tile - 1;
        [[maybe_unused]] const dim3 grid((n + extra) / tile, (m + extra) / tile);
        if (bug >= Bug::filterNotCentred) {
            convolve<<<grid, dim3(tile, tile)>>>(floatsOf(image), floatsOf(result), m, n, planted);
        } else {
            multiply<<<grid, dim3(tile, tile)>>>(floatsOf(a), floatsOf(b), floatsOf(result), m, n, k, planted);
        }
        return result;
    };
    return compare(resultWith(bug), resultWith(Bug::none), tolerance);
}

TEST_CASE("a kernel's bug gets its pattern") {
    CHECK(verdictWith(Bug::gridRoundedDown).pattern ==
          "only the last 8 rows (axis 0) and the last 12 columns (axis 1) are wrong; the wrong elements are all zero");
    CHECK_THAT(verdictWith(Bug::columnMajorResult).pattern, mentions("transposed"));
    CHECK_THAT(verdictWith(Bug::lastLaneIdle).pattern,
               mentions("every 32nd column (axis 1) is wrong, from column 31 on"));
    CHECK(verdictWith(Bug::alphaLeftOut).pattern == "the wrong elements are 8 times what is expected");
    CHECK_THAT(verdictWith(Bug::filterNotCentred).pattern, mentions("actual[i, j] is expected[i + 1, j + 1]"));
    CHECK(verdictWith(Bug::haloNotLoaded).pattern == "only columns 0 and 31 of every 32 (axis 1) are wrong");
}

TEST_CASE("a kernel's rounding gets none") {
    for (const Verdict& verdict : {verdictWith(Bug::sumsBackwards, {}), verdictWith(Bug::sumsInHalves),
                                   verdictWith(Bug::sumsInHalves, {1e-3, 3e-3})}) {
        CHECK(verdict.wrong > 100);
        CHECK(verdict.pattern.empty());
    }
    CHECK(verdictWith(Bug::sumsBackwards));
}

}  // namespace
}  // namespace cuscope::test
