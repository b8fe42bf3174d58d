// How the arguments of `show` are read, and what the viewer makes of a header.
#include <cuscope/error.hpp>

#include <limits>

#include "tests/support/catch.hpp"
#include "viewer/live/frame_codec.hpp"

namespace cuscope::test {
namespace {

using live::Frame;
using live::FrameHeader;

const std::vector<float> zeros(4096);

Tensor floats(std::vector<std::int64_t> shape) { return {zeros.data(), Type::f32, std::move(shape), {}, Memory::host}; }

Frame read(const Samples& samples, const SourceOptions& options = {}) { return live::readFrame("x", samples, options); }

TEST_CASE("a view with slices is a volume, unless it is said to be a batch") {
    const View view = View::planar(zeros.data(), Type::f32, {7, 6, 5}, 2, Memory::host);
    const TensorReading volume = read(view).samples;
    CHECK((volume.kind == Kind::volume && volume.view.size == Extent{7, 6, 5} && volume.view.channels == 2));
    CHECK(volume.view.strides.channel == 4 * 7 * 6 * 5);

    const TensorReading batch = read(view, {.kind = Kind::image}).samples;
    CHECK((batch.view.size == Extent{7, 6} && batch.items == 5 && batch.itemStride == 4 * 7 * 6));
}

TEST_CASE("a view is never taken for another shape") {
    for (const Extent size : {Extent{3, 100}, {100, 3}, {1, 1}, {1, 9}, {4, 4}}) {
        const TensorReading image = read(View::packed(zeros.data(), Type::f32, size, 1, Memory::host)).samples;
        CHECK((image.kind == Kind::image && image.view.size == size && image.view.channels == 1 && image.items == 1));
    }
}

TEST_CASE("labels have the shape of their source without its channels") {
    const Strides ofPicture = read(floats({3, 6, 7}), {.labels = floats({1, 6, 7})}).labels.value().view.strides;
    CHECK((ofPicture.x == 4 && ofPicture.y == 28));
    // Two images are too few to be told from two channels by their shape alone.
    CHECK(read(floats({2, 3, 6, 7}), {.labels = floats({2, 6, 7})}).labels.value().itemStride == 4 * 6 * 7);
    CHECK(read(floats({2, 3, 6, 7}), {.labels = floats({6, 7})}).labels.value().itemStride == 0);

    for (const Tensor& wrong : {floats({7, 6}), floats({7}), floats({3, 6, 7})})
        CHECK_THROWS_WITH(read(floats({3, 6, 7}), {.labels = wrong}), mentions("same shape, without its channels"));
}

TEST_CASE("bad options are refused with their cause") {
    const Tensor image = floats({6, 7});
    const Intrinsics camera{500, 500, 3, 3};
    Tensor onDevice = image;
    onDevice.memory = Memory::device;
    CHECK_THROWS_WITH(read(image, {.range = Range{1, 1}}), mentions("range"));
    CHECK_THROWS_WITH(read(image, {.range = Range{0, NAN}}), mentions("range"));
    CHECK_THROWS_WITH(read(image, {.spacing = {1, 0, 1}}), mentions("spacing"));
    CHECK_THROWS_WITH(read(image, {.labels = onDevice}), mentions("same memory"));
    CHECK_THROWS_WITH(read(image, {.intrinsics = Intrinsics{}}), mentions("fx"));
    CHECK_THROWS_WITH(read(image, {.depthScale = 1.f}), mentions("needs intrinsics"));
    CHECK_THROWS_WITH(read(image, {.color = image}), mentions("colours need points"));
    CHECK_THROWS_WITH(read(floats({6, 7, 3}), {.intrinsics = camera}), mentions("one depth image"));
    CHECK_THROWS_WITH(read(floats({9, 3}), {.color = floats({8, 3})}), mentions("do not fit"));
    CHECK_THROWS_WITH(read(floats({2, 2, 2, 2, 2, 2})), mentions("shapes accepted"));
    CHECK_THROWS_WITH(live::readFrame(std::string(256, 'n'), image, {}), mentions("255 bytes"));
    CHECK_THROWS_WITH(live::readFrame("", image, {}), mentions("255 bytes"));
}

TEST_CASE("an array with no gaps keeps its order, and one with gaps is packed") {
    const View planar = View::planar(zeros.data(), Type::f32, {7, 6}, 3, Memory::host);
    const FrameHeader flipped = live::headerOf(read(planar.flipped()));
    CHECK(flipped.bytes == 4 * 7 * 6 * 3);
    CHECK(flipped.samples.offset == 4 * 7 * 5);
    CHECK(flipped.samples.strides == std::array<std::int64_t, 5>{4, -28, 0, 168, 0});

    const FrameHeader cropped = live::headerOf(read(planar.crop(1, 1, 2, 3)));
    CHECK(cropped.bytes == 4 * 2 * 3 * 3);
    CHECK(cropped.samples.strides == std::array<std::int64_t, 5>{12, 24, 0, 4, 0});
}

TEST_CASE("the viewer refuses a header that would make it read outside the frame") {
    constexpr std::int64_t huge = std::numeric_limits<std::int64_t>::max();
    const FrameHeader good = live::headerOf(read(floats({6, 7, 3}), {.labels = floats({6, 7})}));
    const auto accept = [&](const FrameHeader& header) {
        live::checkSizes(header, 1 << 20);
        live::frameOf(header, zeros.data(), Memory::host);
    };
    CHECK_NOTHROW(accept(good));

    const std::vector<void (*)(FrameHeader&)> faults{
        [](FrameHeader& h) { --h.bytes; },
        [](FrameHeader& h) { h.bytes = -1; },
        [](FrameHeader& h) { h.bytes = huge; },
        [](FrameHeader& h) { h.labels.offset += 4; },
        [](FrameHeader& h) { h.samples.offset = -4; },
        [](FrameHeader& h) { h.samples.offset = 2; },
        [](FrameHeader& h) { h.samples.type = 13; },
        [](FrameHeader& h) { h.samples.lengths[0] = -7; },
        [](FrameHeader& h) { h.samples.lengths[1] = huge; },
        [](FrameHeader& h) { h.samples.lengths[3] = 5; },
        [](FrameHeader& h) { h.samples.lengths[4] = 0; },
        [](FrameHeader& h) { h.samples.lengths[2] = huge; },  // A broadcast reads one sample, for ever.
        [](FrameHeader& h) { h.samples.lengths[2] = 2; },
        [](FrameHeader& h) { h.samples.strides[1] = -84; },
        [](FrameHeader& h) { h.samples.strides[0] = 6; },
        [](FrameHeader& h) { h.samples.strides[1] = std::int64_t{1} << 62; },
        [](FrameHeader& h) { h.samples.strides[2] = -huge; },
        [](FrameHeader& h) { h.kind = 3; },
        [](FrameHeader& h) { h.kind = 2; },
        [](FrameHeader& h) { h.colormap = 4; },
        [](FrameHeader& h) { h.alpha = -1; },
        [](FrameHeader& h) { h.spacing[2] = NAN; },
        [](FrameHeader& h) { h.name.fill('n'); },
    };
    for (std::size_t i = 0; i < faults.size(); ++i) {
        INFO("fault " << i);
        FrameHeader header = good;
        faults[i](header);
        CHECK_THROWS_AS(accept(header), Error);
    }
}

}  // namespace
}  // namespace cuscope::test
