#include <cuscope/convert.hpp>

#include <limits>

#include "kernels/src/tone.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/typed_samples.hpp"

namespace cuscope::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

std::vector<Rgba8> converted(const View& host, const Display& display, std::int64_t padding = 4) {
    const Array source = placed(host);
    const GuardedTarget target(host.size, padding);
    convert(source.view, target, display);
    return target.pixels();
}

template <class T>
std::vector<Rgba8> convertedRow(const std::vector<T>& samples, Type type, int channels, const Display& display) {
    return converted(View::packed(samples.data(), type, {std::ssize(samples) / channels}, channels, Memory::host),
                     display);
}

std::vector<Rgba8> greys(std::initializer_list<unsigned> levels) {
    std::vector<Rgba8> pixels;
    for (const unsigned level : levels) pixels.push_back(rgba8(level, level, level));
    return pixels;
}

TEST_CASE("every type, channel count and arrangement converts by the formula") {
    const Type type = GENERATE(from_range(allTypes));
    const Arrangement arrangement = GENERATE(from_range(allArrangements));
    const std::int64_t width = GENERATE(1, 16, 37);
    for (int channels = 1; channels <= 4; ++channels) {
        CAPTURE(nameOf(type), arrangement, width, channels);
        const TypedSamples samples(type, {width, 9}, channels, arrangement);
        Display display(samples.range());
        display.alpha = Alpha::opaque;

        const std::vector<Rgba8> pixels = converted(samples.view, display);
        double worst = 0;
        for (std::int64_t i = 0; i < std::ssize(pixels); ++i) {
            for (int c = 0; c < 4; ++c) {
                const auto level = [&](int channel) {
                    const auto [lo, hi] = samples.range();
                    return 255 * (samples.at(i % width, i / width, 0, channel) - lo) / (hi - lo);
                };
                const double expected = c == 3 ? 255 : channels == 1 ? level(0) : c < channels ? level(c) : 0;
                worst = std::max(worst, std::abs(byteOf(pixels[i], c) - expected));
            }
        }
        CHECK(worst <= 0.5001);
    }
}

TEST_CASE("the vectorized case of a conversion agrees with the general one, whatever the display") {
    const Type type = GENERATE(from_range(allTypes));
    const int channels = GENERATE(1, 2, 3, 4);
    const Arrangement arrangement = GENERATE(from_range(allArrangements));
    const Alpha alpha = GENERATE(Alpha::opaque, Alpha::keep, Alpha::premultiplied);
    CAPTURE(nameOf(type), channels, arrangement, alpha);
    const TypedSamples samples(type, {72, 37}, channels, arrangement);
    Display display(samples.range());
    display.alpha = alpha;
    if (alpha == Alpha::opaque) display.colormap = Colormap::viridis;
    // Its rows end inside a vector. Only a target whose rows have a multiple of four pixels takes the vectorized case.
    const View crop = samples.view.crop(0, 0, 70, 37);
    CHECK(converted(crop, display, 2) == converted(crop, display, 1));
}

TEST_CASE("a row may start anywhere, and run backwards or stand still") {
    const Type type = GENERATE(Type::u8, Type::f16, Type::f32, Type::f64);
    const int channels = GENERATE(1, 3);
    const std::int64_t step = GENERATE(1, -1, 0, 2);
    const double zoom = GENERATE(1.0, 0.25);
    CAPTURE(nameOf(type), channels, step, zoom);
    const TypedSamples samples(type, {128, 8}, channels, Arrangement::packed);
    const Array source = placed(samples.view);
    constexpr std::int64_t first = 45;
    View view = source.view.crop(first, 0, 40, 8);
    view.strides.x *= step;

    const auto side = static_cast<std::int64_t>(1 / zoom);
    const Extent size{40 / side, 8 / side};
    const GuardedTarget target(size);
    resample(view, target, {0, 0, zoom}, samples.range());
    const std::vector<Rgba8> pixels = target.pixels();
    const auto [lo, hi] = samples.range();
    double worst = 0;
    for (std::int64_t i = 0; i < size.count(); ++i) {
        double sum = 0;
        for (std::int64_t k = 0; k < side * side; ++k)
            sum += samples.at(first + step * (i % size.x * side + k % side), i / size.x * side + k / side, 0,
                              channels - 1);
        worst = std::max(worst, std::abs(byteOf(pixels[i], 2) - 255 * (sum * zoom * zoom - lo) / (hi - lo)));
    }
    CHECK(worst <= 0.501);
}

TEST_CASE("a row that ends in part of a vector is whole, and nothing past it is written") {
    const std::int64_t width = GENERATE(5, 6, 7);
    const std::vector<Rgba8> source = noise(8 * 3);
    const View view = View::packed(source.data(), Type::u8, {8, 3}, 4, Memory::host).crop(0, 0, width, 3);
    std::vector<Rgba8> expected;
    for (std::int64_t i = 0; i < 3 * width; ++i) expected.push_back(source[i / width * 8 + i % width]);
    CHECK(converted(view, {0, 255}, 8 - width) == expected);
}

TEST_CASE("copy keeps alpha, or forces it opaque") {
    const Extent size = GENERATE(Extent{1, 1}, Extent{33, 7}, Extent{64, 64});
    std::vector<Rgba8> pixels = noise(size.count());
    pixels[0] &= 0x00ffffffU;
    const Array source = placed(View::packed(pixels.data(), Type::u8, size, 4, Memory::host));
    const GuardedTarget target(size);

    copy(source.view, target, Alpha::keep);
    CHECK(target.pixels() == pixels);

    copy(source.view, target, Alpha::opaque);
    std::vector<Rgba8> opaque = pixels;
    for (Rgba8& pixel : opaque) pixel |= 0xff000000U;
    CHECK(target.pixels() == opaque);
}

TEST_CASE("float3 in 0..255 rounds to nearest, and saturates instead of spilling into the next channel") {
    const std::vector<float> samples{256, 0, 0, -1, 0.49f, 0.51f, 254.6f, 1e30f, 127.4f, infinity, -infinity, NAN};
    CHECK(convertedRow(samples, Type::f32, 3, {0, 255}) ==
          std::vector{rgba8(255, 0, 0), rgba8(0, 0, 1), rgba8(255, 255, 127), rgba8(255, 0, 0)});
}

TEST_CASE("a range may be narrow and far from zero, as wide as its type, or reversed") {
    CHECK(convertedRow<std::int32_t>({2'000'000'000, 2'000'000'001, 2'000'000'005}, Type::i32, 1, {2e9, 2e9 + 5}) ==
          greys({0, 51, 255}));
    CHECK(convertedRow<float>({0x1p23f, 0x1p23f + 1, 0x1p23f + 5}, Type::f32, 1, {0x1p23, 0x1p23 + 5}) ==
          greys({0, 51, 255}));
    CHECK(convertedRow<float>({-3e38f, 1.8e38f, 3e38f}, Type::f32, 1, {-3e38, 3e38}) == greys({0, 204, 255}));
    CHECK(convertedRow<double>({-1.5e308, 0.9e308, 1.5e308}, Type::f64, 1, {-1.5e308, 1.5e308}) ==
          greys({0, 204, 255}));
    CHECK(convertedRow<double>({0, 2e-301, 1e-300}, Type::f64, 1, {0, 1e-300}) == greys({0, 51, 255}));
    CHECK(convertedRow<float>({0, 0.2f, 1}, Type::f32, 1, {1, 0}) == greys({255, 204, 0}));
}

TEST_CASE("half floats decode with their subnormals, infinities and NaN") {
    Display display(0, 255 * 0x1p-24);
    display.markNonFinite = true;
    const std::vector<std::uint16_t> bits{0x0001, 0x00c8, 0x8001, 0x7bff, 0x7c00, 0xfc00, 0x7e00, 0x7c01};
    std::vector<Rgba8> expected = greys({1, 200, 0, 255});
    expected.insert(expected.end(), {infinityColour, infinityColour, nanColour, nanColour});
    CHECK(convertedRow(bits, Type::f16, 1, display) == expected);
}

TEST_CASE("a last channel is alpha in u8, or if the caller says so, and the range does not touch it") {
    CHECK(convertedRow<std::uint8_t>({10, 40}, Type::u8, 2, {0, 51}) == std::vector{rgba8(50, 50, 50, 40)});
    const std::vector<float> texel{2, 4, 10, 0.2f};
    Display display(0, 10);
    CHECK(convertedRow(texel, Type::f32, 4, display) == std::vector{rgba8(51, 102, 255, 255)});
    display.alpha = Alpha::keep;
    CHECK(convertedRow(texel, Type::f32, 4, display) == std::vector{rgba8(51, 102, 255, 51)});
    CHECK(convertedRow<std::uint16_t>({10, 13107}, Type::u16, 2, display) == std::vector{rgba8(255, 255, 255, 51)});
    display = {0, 50};
    display.alpha = Alpha::premultiplied;
    CHECK(convertedRow(texel, Type::f32, 4, display) == std::vector{rgba8(51, 102, 255, 51)});
}

TEST_CASE("exposure, offset, sRGB and gamma apply in that order") {
    Display display(0, 10);
    display.exposure = 1;
    display.offset = 0.1f;
    const std::vector<float> samples{-0.495f, 0.5f, 2};  // 0.001, 0.2 and 0.5 by now
    CHECK(levelsApart(convertedRow(samples, Type::f32, 1, display), greys({0, 51, 127})) <= 1);
    display.srgb = true;
    CHECK(convertedRow(samples, Type::f32, 1, display) == greys({3, 124, 188}));
    display.gamma = 2;
    CHECK(convertedRow(samples, Type::f32, 1, display) == greys({29, 178, 219}));
}

TEST_CASE("the colour maps match Matplotlib's") {
    const std::vector<std::uint8_t> samples{0, 51, 128, 204, 255};
    Display display(0, 255);
    display.colormap = Colormap::viridis;
    CHECK(levelsApart(convertedRow(samples, Type::u8, 1, display),
                      {rgba8(68, 1, 84), rgba8(65, 68, 135), rgba8(33, 145, 140), rgba8(122, 209, 81),
                       rgba8(253, 231, 37)}) <= 2);
    display.colormap = Colormap::turbo;
    CHECK(levelsApart(convertedRow(samples, Type::u8, 1, display),
                      {rgba8(48, 18, 59), rgba8(62, 155, 254), rgba8(164, 252, 60), rgba8(240, 91, 18),
                       rgba8(122, 4, 3)}) <= 2);
}

TEST_CASE("the diverging map is neutral at zero, whatever the range, exposure and curve") {
    Display display(-1, 7);
    display.colormap = Colormap::diverging;
    display.exposure = GENERATE(0.f, 2.f);
    display.srgb = GENERATE(false, true);
    const std::vector<Rgba8> pixels = convertedRow<float>({-1, 0, 1}, Type::f32, 1, display);
    CHECK(byteOf(pixels[0], 2) > byteOf(pixels[0], 0));
    CHECK(byteOf(pixels[1], 2) == byteOf(pixels[1], 0));
    CHECK(byteOf(pixels[2], 2) < byteOf(pixels[2], 0));
}

TEST_CASE("video converts by the standards' equations, from pitched planes at separate addresses") {
    const bool tenBits = GENERATE(false, true);
    const bool hd = GENERATE(false, true);
    const bool full = GENERATE(false, true);
    CAPTURE(tenBits, hd, full);
    constexpr Extent size{7, 5};
    constexpr std::int64_t pitch = 32;
    const double kr = hd ? 0.2126 : 0.299;
    const double kb = hd ? 0.0722 : 0.114;
    const double step = tenBits ? 4 : 1;

    // Each block gets a colour, which is encoded here the way an encoder would.
    const std::vector<Rgba8> blocks = noise(4 * 3);
    std::vector<std::uint8_t> luma(pitch * size.y);
    std::vector<std::uint8_t> chroma(pitch * 3);
    std::vector<Rgba8> expected;
    const auto put = [&](std::vector<std::uint8_t>& plane, std::int64_t row, std::int64_t i, double code) {
        const auto stored =
            static_cast<std::uint16_t>(std::lround(std::min(code, 256 * step - 1)) << (tenBits ? 6 : 0));
        std::memcpy(&plane[row * pitch + i * (tenBits ? 2 : 1)], &stored, tenBits ? 2 : 1);
    };
    for (std::int64_t i = 0; i < size.count(); ++i) {
        const std::int64_t x = i % size.x;
        const std::int64_t y = i / size.x;
        const Rgba8 colour = expected.emplace_back(blocks[y / 2 * 4 + x / 2] | 0xff000000U);
        const double grey = (kr * byteOf(colour, 0) + (1 - kr - kb) * byteOf(colour, 1) + kb * byteOf(colour, 2)) / 255;
        const double swing = full ? 256 * step - 1 : 224 * step;
        put(luma, y, x, full ? grey * swing : (16 + 219 * grey) * step);
        put(chroma, y / 2, x / 2 * 2, 128 * step + swing * (byteOf(colour, 2) / 255.0 - grey) / (2 - 2 * kb));
        put(chroma, y / 2, x / 2 * 2 + 1, 128 * step + swing * (byteOf(colour, 0) / 255.0 - grey) / (2 - 2 * kr));
    }

    const Array lumaPlane = placed(View::packed(luma.data(), Type::u8, {std::ssize(luma)}, 1, Memory::host));
    const Array chromaPlane = placed(View::packed(chroma.data(), Type::u8, {std::ssize(chroma)}, 1, Memory::host));
    const GuardedTarget target(size);
    convert(VideoFrame{lumaPlane.view.data, chromaPlane.view.data, pitch, pitch, size,
                       tenBits ? VideoFrame::Encoding::p010 : VideoFrame::Encoding::nv12,
                       hd ? VideoFrame::Matrix::bt709 : VideoFrame::Matrix::bt601, full, backend().memory()},
            target);
    CHECK(levelsApart(target.pixels(), expected) <= (tenBits ? 0 : 2));
}

TEST_CASE("a bad argument is refused with its cause") {
    const std::vector<float> samples(64);
    const Array source = placed(View::packed(samples.data(), Type::f32, {4, 4}, 1, Memory::host));
    const GuardedTarget target({4, 4});
    CHECK_THROWS_WITH(convert(source.view, GuardedTarget({4, 5}), {}), mentions("4x4 and the target is 4x5"));
    CHECK_THROWS_WITH(convert(source.view, target, {1, 1}), mentions("two different, finite ends"));
    CHECK_THROWS_WITH(convert(source.view, target, {0, NAN}), mentions("two different, finite ends"));
    CHECK_THROWS_WITH(copy(source.view, target), mentions("4 channels of u8"));
    CHECK_THROWS_WITH(resample(source.view, target, {0, 0, 0}, {}), mentions("zoom"));
    CHECK_THROWS_WITH(resample(source.view, target, {NAN, 0, 1}, {}), mentions("viewport"));

    View bad = source.view;
    bad.strides.y = 17;
    CHECK_THROWS_WITH(convert(bad, target, {}), mentions("multiples of 4 bytes"));
    bad = source.view;
    bad.channels = 5;
    CHECK_THROWS_WITH(convert(bad, target, {}), mentions("1 to 4 channels"));
    bad = source.view;
    bad.memory = bad.memory == Memory::host ? Memory::device : Memory::host;
    CHECK_THROWS_WITH(convert(bad, target, {}), mentions("both be on the host or the device"));
}

}  // namespace
}  // namespace cuscope::test
