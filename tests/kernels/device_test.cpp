// What only a GPU can show.
#include <sys/mman.h>
#include <cuscope/convert.hpp>
#include <cuscope/cuda_texture.hpp>
#include <cuscope/device_buffer.hpp>
#include <cuscope/stream.hpp>

#include "interop/src/cuda_support.hpp"
#include "interop/src/gl_texture.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/typed_samples.hpp"
#include "viewer/sources/comparison.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {
namespace {

std::vector<Rgba8> pixelsOf(const CudaTexture& texture) {
    std::vector<Rgba8> pixels(texture.size().count());
    GlTexture(TextureKind::flat, texture.id()).download(pixels.data());
    return pixels;
}

TEST_CASE("a mapped array gets the same pixels as a linear target") {
    const Type type = GENERATE(Type::u8, Type::f16, Type::f32, Type::i64);
    const Extent size = GENERATE(Extent{1, 1}, Extent{37, 11}, Extent{256, 64});
    const TypedSamples samples(type, size, GENERATE(1, 3, 4), Arrangement::packed);
    const Array source = placed(samples.view);
    const GuardedTarget linear(size);
    convert(source.view, linear, samples.range());

    const Stream stream;
    CudaTexture texture(size, Format::rgba8, Access::overwrite, backend().route());
    texture.cudaProcess([&](cudaArray_t array, cudaStream_t s) { convert(source.view, array, samples.range(), s); },
                        stream);
    CHECK(pixelsOf(texture) == linear.pixels());
}

TEST_CASE("GL sees each frame of a long run, and never an older one") {
    constexpr Extent size{512, 512};
    const Stream stream;
    const DeviceBuffer source(4 * size.count());
    CudaTexture texture(size, Format::rgba8, Access::overwrite, backend().route());
    for (unsigned frame = 0; frame < 100; ++frame) {
        check(cudaMemsetAsync(source.data(), static_cast<int>(frame), source.size(), stream), "fill");
        texture.cudaProcess(
            [&](cudaArray_t array, cudaStream_t s) {
                copy(View::packed(source.data(), Type::u8, size, 4), array, Alpha::keep, s);
            },
            stream);
        REQUIRE(levelsApart(pixelsOf(texture), std::vector(size.count(), frame * 0x01010101U)) == 0);
    }
}

TEST_CASE("an array of another format is refused") {
    const DeviceBuffer source(4);
    CudaTexture texture({1, 1}, Format::rgba32f, Access::overwrite, backend().route());
    const auto work = [&](cudaArray_t array, cudaStream_t) {
        copy(View::packed(source.data(), Type::u8, {}, 4), array);
    };
    CHECK_THROWS_WITH(texture.cudaProcess(work), mentions("four channels of 8 bits"));
}

TEST_CASE("running out of device memory is an error that leaves CUDA usable") {
    CHECK_THROWS_AS(DeviceBuffer(std::size_t{1} << 46), CudaError);
    CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("a source too large for the GPU stays on the host with a note, and is compared there") {
    // Two rows a terabyte apart span more than any GPU holds.
    constexpr std::size_t gap = std::size_t{1} << 40;
    void* rows = mmap(nullptr, gap + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(rows != MAP_FAILED);
    static_cast<char*>(rows)[gap] = 9;
    Part part = partOf(View::pitched(rows, Type::u8, {1, 2}, 1, gap, Memory::host),
                       {rows, [](void* data) { munmap(data, gap + 1); }});
    const auto large = std::make_shared<viewer::Frame>(viewer::prepare(part, backend()));
    CHECK(large->tensor.memory == Memory::host);
    CHECK_THAT(large->note, mentions("CPU back end"));

    part.tensor.strides[0] = 1;
    const auto small = std::make_shared<viewer::Frame>(viewer::prepare(part, backend()));
    CHECK(small->tensor.memory == Memory::device);
    CHECK(viewer::Comparison(large, small, nullptr).difference().maxAbs == 9);
}

TEST_CASE("measures and pictures are right past 2^31 elements") {
    constexpr Extent size{65536, 32770};
    constexpr std::int64_t marked = size.count() - 5;
    const DeviceBuffer buffer(size.count());
    check(cudaMemset(buffer.data(), 3, buffer.size()), "fill");
    check(cudaMemset(buffer.data<char>() + marked, 250, 1), "fill");
    const View whole = View::packed(buffer.data(), Type::u8, size, 1);

    for (const View& view : {whole, whole.flipped()}) {
        const Measures measures = measure(tensorOf(view), {}, HistogramRule{0, {0, 256}, {0, 256}}, nullptr);
        const ChannelStatistics statistics = measures.statistics[0];
        CHECK(statistics.min == 3);
        CHECK(statistics.max == 250);
        CHECK(statistics.mean == (3.0 * size.count() + 247) / size.count());
        CHECK(measures.histogram.counts[0][3] == size.count() - 1);
        CHECK(measures.histogram.counts[0][250] == 1);
    }
    const GuardedTarget target({2});
    resample(whole, target, {size.x - 6, size.y - 1, 1}, {0, 255});
    CHECK(target.pixels() == std::vector{rgba8(3, 3, 3), rgba8(250, 250, 250)});
}

}  // namespace
}  // namespace cuscope::test
