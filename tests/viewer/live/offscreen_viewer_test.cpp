// cuscope::Viewer with no window. tests/consumer has one with.
#include <cuscope/viewer.hpp>

#include <set>

#include "kernels/src/rgba8.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// Samples in the back end's memory, which can be overwritten in place.
template <class T>
struct Buffer {
    Buffer(Type type, std::vector<std::int64_t> shape, const std::vector<T>& values)
        : storage(engine().allocate(std::ssize(values) * std::int64_t{sizeof(T)})),
          tensor{storage.get(), type, std::move(shape), {}, backend().memory()} {
        fill(values);
    }

    void fill(const std::vector<T>& values) {
        const Array from = placed(View::packed(values.data(), tensor.type, {std::ssize(values)}, 1, Memory::host));
        pack(tensorOf(from.view), storage.get(), nullptr);
        engine().probe(from.view, nullptr);
    }

    std::shared_ptr<void> storage;
    Tensor tensor;
};

/// The distinct colours of the opaque pixels.
std::set<Rgba8> coloursIn(const Snapshot& snapshot) {
    std::set<Rgba8> colours;
    for (std::size_t i = 0; i < snapshot.rgba.size(); i += 4) {
        if (snapshot.rgba[i + 3] == 255)
            colours.insert(rgba8(snapshot.rgba[i], snapshot.rgba[i + 1], snapshot.rgba[i + 2]));
    }
    return colours;
}

TEST_CASE("a viewer describes its current source, with the elements that are asked for") {
    const Buffer<std::int32_t> ramp(Type::i32, {2, 1, 3}, {0, 10, 20, 30, 40, 50});
    const Buffer<std::int32_t> other(Type::i32, {2, 1, 3}, {0, 10, 27, 30, 40, 50});
    Viewer viewer = Viewer::offscreen();
    CHECK_THROWS_AS(viewer.info(), InputError);
    viewer.set("ramp", ramp.tensor);
    viewer.set("other", other.tensor);
    viewer.select("ramp");
    CHECK_THAT(viewer.info({{1, 0, -2}}), mentions(R"("value":40)"));
    CHECK_THROWS_AS(viewer.info({{2, 0, 0}}), InputError);
    viewer.setReference("other");
    CHECK_THAT(viewer.info(), mentions(R"("max_abs":7)"));
}

TEST_CASE("a viewer draws the caller's samples where they lie") {
    Buffer<float> image(Type::f32, {1, 2}, {0, 4});
    Viewer viewer = Viewer::offscreen();
    viewer.set("image", image.tensor, nullptr, {.range = Range{0, 5}});
    CHECK(viewer.snapshot().rgba == Bytes{0, 0, 0, 255, 204, 204, 204, 255});

    image.fill({5, 1});
    CHECK(viewer.snapshot().rgba == Bytes{255, 255, 255, 255, 51, 51, 51, 255});
    viewer.press("shift+e shift+e");
    CHECK(viewer.snapshot().rgba[0] == 128);
}

TEST_CASE("setters reach what keys step through") {
    const Buffer<float> tensor(Type::f32, {2, 2, 1, 1, 3}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 30});
    const Buffer<float> ones(Type::f32, {2, 2, 1, 1, 3}, std::vector(12, 1.f));
    Viewer viewer = Viewer::offscreen();
    viewer.set("ones", ones.tensor, nullptr, {.axes = "nmhwc"});
    viewer.set("tensor", tensor.tensor, nullptr, {.axes = "nmhwc", .index = {0, 1}});
    viewer.setRange(Range{0, 255});
    CHECK(viewer.snapshot().rgba == Bytes{3, 4, 5, 255});
    viewer.setIndex({1, 1});
    viewer.setChannels({2, 0, 0});
    viewer.setExposure(1);
    CHECK(viewer.snapshot().rgba == Bytes{60, 20, 20, 255});
    viewer.setSlice(0);
    CHECK(viewer.snapshot().rgba == Bytes{16, 12, 12, 255});

    viewer.setReference("ones");
    viewer.setComparison("squared");
    viewer.setRange(Range{0, 255});
    CHECK(viewer.snapshot().rgba == Bytes{98, 50, 50, 255});
    viewer.setMode("grid");
    CHECK(viewer.snapshot().size == Extent{3, 1});
    CHECK_THROWS_WITH(viewer.setMode("round"), mentions("slice, mpr"));
    CHECK_THROWS_WITH(viewer.setIndex({2}), mentions("outside"));
}

TEST_CASE("freezing and pinning take a copy of borrowed samples") {
    Buffer<std::uint8_t> image(Type::u8, {1, 1}, {10});
    Viewer viewer = Viewer::offscreen();
    viewer.set("image", image.tensor);
    viewer.press("space");
    image.fill({50});
    viewer.set("image", image.tensor);
    CHECK(viewer.snapshot().rgba[0] == 10);
    viewer.press("space");
    CHECK(viewer.snapshot().rgba[0] == 50);

    viewer.press("k");
    image.fill({90});
    viewer.set("image", image.tensor);
    viewer.press("2");
    CHECK(viewer.snapshot().rgba[0] == 50);
}

TEST_CASE("sources are chosen and removed by name") {
    const Buffer<std::uint8_t> dark(Type::u8, {1, 1}, {1});
    const Buffer<std::uint8_t> light(Type::u8, {1, 1}, {200});
    Viewer viewer = Viewer::offscreen(Extent{3, 3});
    CHECK_THROWS_WITH(viewer.snapshot(), mentions("no source"));
    viewer.set("dark", dark.tensor);
    viewer.set("light", light.tensor);
    viewer.select("dark");
    CHECK(coloursIn(viewer.snapshot()) == std::set{rgba8(1, 1, 1)});
    viewer.remove("dark");
    CHECK(coloursIn(viewer.snapshot()) == std::set{rgba8(200, 200, 200)});
    CHECK(viewer.snapshot().size == Extent{3, 3});
    CHECK_THROWS_WITH(viewer.select("dark"), mentions("no source named \"dark\""));
}

TEST_CASE("a volume that is set again at the same address is cast again") {
    Buffer<float> volume(Type::f32, {8, 8, 8}, std::vector<float>(512, 0.2f));
    Viewer viewer = Viewer::offscreen(Extent{32, 32});
    viewer.set("volume", volume.tensor);
    viewer.press("m m");
    CHECK(viewer.snapshot().rgba[4 * (16 * 32 + 16)] == 51);
    volume.fill(std::vector<float>(512, 0.8f));
    viewer.set("volume", volume.tensor);
    CHECK(viewer.snapshot().rgba[4 * (16 * 32 + 16)] == 204);
}

TEST_CASE("labels tint their texels and leave the background") {
    const Buffer<std::uint8_t> image(Type::u8, {1, 2}, {100, 100});
    const Buffer<std::int64_t> ids(Type::i64, {1, 2}, {0, 3});
    Viewer viewer = Viewer::offscreen();
    viewer.set("image", image.tensor, nullptr, {.labels = ids.tensor});
    const Bytes pixels = viewer.snapshot().rgba;
    CHECK(Bytes(pixels.begin(), pixels.begin() + 4) == Bytes{100, 100, 100, 255});
    CHECK(Bytes(pixels.begin() + 4, pixels.end()) != Bytes{100, 100, 100, 255});
}

TEST_CASE("points take their colours from floats, and a depth image from a larger picture") {
    const std::set expected{rgba8(255, 0, 51), rgba8(0, 255, 0)};
    Viewer viewer = Viewer::offscreen(Extent{200, 200});
    const Buffer<float> points(Type::f32, {2, 3}, {0, 0, 0, 1, 0, 1});
    const Buffer<float> colours(Type::f32, {2, 3}, {1, 0, 0.2f, 0, 1, 0});
    viewer.set("cloud", points.tensor, nullptr, {.kind = Kind::points, .color = colours.tensor});
    CHECK(coloursIn(viewer.snapshot()) == expected);

    const Buffer<std::uint16_t> depth(Type::u16, {1, 2}, {1000, 1000});
    const Buffer<std::uint8_t> picture(Type::u8, {2, 4, 3}, {255, 0, 51, 255, 0, 51, 0, 255, 0, 0, 255, 0,
                                                             255, 0, 51, 255, 0, 51, 0, 255, 0, 0, 255, 0});
    viewer.set("depth", depth.tensor, nullptr, {.intrinsics = Intrinsics{4, 4, 0.5f, 0}, .color = picture.tensor});
    CHECK(coloursIn(viewer.snapshot()) == expected);
}

}  // namespace
}  // namespace cuscope::test
