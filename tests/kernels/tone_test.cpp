#include "kernels/src/tone.hpp"

#include <cuscope/texture3d.hpp>

#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

std::vector<Rgba8> shown(const std::vector<float>& samples, const Display& display) {
    const PlacedTensor source(samples, Type::f32);
    const GuardedTarget target({std::ssize(samples)});
    convert(source.array.view, target, display);
    return target.pixels();
}

std::vector<Rgba8> greys(std::initializer_list<double> shares) {
    std::vector<Rgba8> pixels;
    for (const double share : shares) {
        const auto level = static_cast<std::uint32_t>(std::lround(255 * share));
        pixels.push_back(rgba8(level, level, level));
    }
    return pixels;
}

Display logarithmic(Range range, Colormap colormap = Colormap::grey) {
    Display display(range);
    display.logarithmic = true;
    display.colormap = colormap;
    return display;
}

TEST_CASE("a range of one sign is a true log scale, over twenty decades and either way up") {
    const float sign = GENERATE(1.f, -1.f);
    std::vector<float> samples{0, 1e-12f, 1e-10f, 1e-7f, 1, 1e4f, 1e8f, 1e9f};
    for (float& sample : samples) sample *= sign;
    CHECK(levelsApart(shown(samples, logarithmic({sign * 1e-12, sign * 1e8})),
                      greys({0, 0, 0.1, 0.25, 0.6, 0.8, 1, 1})) <= 1);
    CHECK(levelsApart(shown(samples, logarithmic({sign * 1e8, sign * 1e-12})),
                      greys({1, 1, 0.9, 0.75, 0.4, 0.2, 0, 0})) <= 1);
    CHECK(levelsApart(shown({sign * 1'000'002}, logarithmic({sign * 1e6, sign * 1'000'010})), greys({0.2})) <= 1);
}

TEST_CASE("a range that reaches zero has four decades, before the gamma") {
    const auto curve = [](double t) { return std::log(1 + 9999 * t) / std::log(10000); };
    Display display = logarithmic({-2, 8});
    CHECK(levelsApart(shown({-3, -2, -1.99f, -1, 8}, display), greys({0, 0, curve(0.001), curve(0.1), 1})) <= 1);
    display.gamma = 2;
    CHECK(levelsApart(shown({-1.99f}, display), greys({std::sqrt(curve(0.001))})) <= 1);

    Display linear(-1, 1);
    linear.colormap = Colormap::diverging;
    const auto step = static_cast<float>(curve(0.01));
    CHECK(levelsApart(shown({-5, -0.05f, 0, 0.05f, 5}, logarithmic({1, 5}, Colormap::diverging)),
                      shown({-1, -step, 0, step, 1}, linear)) <= 1);
}

TEST_CASE("a tone takes linear levels to the log scale by itself") {
    CHECK(Tone(logarithmic({1, 1000})).colour(255 * 9.f / 999, 0, 0, 1, 255) == rgba8(85, 85, 85));
    CHECK(Tone(logarithmic({-1000, -1})).colour(255 * 990.f / 999, 0, 0, 1, 255) == rgba8(170, 170, 170));
}

TEST_CASE("magma, inferno and twilight match Matplotlib's") {
    const auto colours = [](std::string_view name) {
        Display display(0, 255);
        display.colormap = colormapNamed(name).value();
        return shown({0, 60, 131, 203, 255}, display);
    };
    CHECK(levelsApart(colours("magma"), {rgba8(0, 0, 4), rgba8(74, 16, 121), rgba8(188, 57, 120), rgba8(254, 157, 108),
                                         rgba8(252, 253, 191)}) <= 2);
    CHECK(levelsApart(colours("inferno"), {rgba8(0, 0, 4), rgba8(81, 14, 108), rgba8(192, 58, 81), rgba8(252, 163, 9),
                                           rgba8(252, 255, 164)}) <= 2);
    CHECK(levelsApart(colours("twilight"), {rgba8(226, 217, 226), rgba8(100, 126, 188), rgba8(51, 18, 56),
                                            rgba8(191, 114, 92), rgba8(226, 217, 226)}) <= 2);
}

TEST_CASE("colour maps are found by name") {
    const std::vector<std::string_view> names = colormapNames();
    CHECK(names.size() == 7);
    for (std::size_t i = 0; i < names.size(); ++i) CHECK(colormapNamed(names[i]) == static_cast<Colormap>(i));
    CHECK(colormapNamed("gray") == Colormap::grey);
    CHECK(colormapNamed("jet") == std::nullopt);
}

TEST_CASE("every code of float8 has the value that its format defines") {
    const Type type = GENERATE(Type::f8e4m3, Type::f8e5m2);
    const int fractionBits = type == Type::f8e4m3 ? 3 : 2;
    const int bias = type == Type::f8e4m3 ? 7 : 15;
    std::vector<std::uint8_t> codes(256);
    std::iota(codes.begin(), codes.end(), std::uint8_t{0});
    const PlacedTensor source(codes, type);
    const Array host =
        engine().probe(engine().values({source.array.view, {}, {}, {0, 0, 256, 1}}, nullptr).view, nullptr);
    for (int code = 0; code < 256; ++code) {
        const int exponent = (code & 127) >> fractionBits;
        const int fraction = code & ((1 << fractionBits) - 1);
        double expected = std::ldexp(exponent == 0 ? fraction : fraction + (1 << fractionBits),
                                     std::max(exponent, 1) - bias - fractionBits);
        if (type == Type::f8e5m2 && exponent == 31) expected = fraction == 0 ? HUGE_VAL : NAN;
        if (type == Type::f8e4m3 && (code & 127) == 127) expected = NAN;
        const float value = static_cast<const float*>(host.view.data)[code];
        CAPTURE(nameOf(type), code, value);
        CHECK((std::isnan(expected) ? std::isnan(value) : value == (code < 128 ? expected : -expected)));
    }
}

TEST_CASE("the public kernels refuse complex views") {
    const PlacedTensor source(std::vector<double>{0}, Type::c64);
    const GuardedTarget target({1});
    CHECK_THROWS_WITH(convert(source.array.view, target, {0, 1}), mentions("real samples"));
    CHECK_THROWS_WITH(Texture3D(source.array.view), mentions("real samples"));
}

}  // namespace
}  // namespace cuscope::test
