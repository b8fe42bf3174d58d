// How the arguments of `show` are read.
#include "viewer/live/frame.hpp"

#include <cuscope/error.hpp>

#include <cmath>

#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

using Numbers = std::vector<std::int64_t>;

const std::vector<double> zeros(4096);

Tensor floats(Numbers shape) { return {zeros.data(), Type::f32, std::move(shape), {}, Memory::host}; }

View packed(Extent size, int channels, Type type = Type::f32) {
    return View::packed(zeros.data(), type, size, channels, Memory::host);
}

Part read(const Samples& samples, const SourceOptions& options = {}) {
    return live::readFrame("x", samples, options).part;
}

std::string reading(const Part& part) { return shapeText(part.tensor) + ' ' + part.axes.text(); }

TEST_CASE("a view with slices is a volume, unless it is said to be a batch") {
    const View view = View::planar(zeros.data(), Type::f32, {7, 6, 5}, 2, Memory::host);
    const Part volume = read(view);
    CHECK((volume.kind() == Kind::volume && reading(volume) == "(5, 6, 7, 2) dhwc"));
    CHECK(volume.tensor.strides == Numbers{168, 28, 4, 840});

    const Part batch = read(view, {.kind = Kind::image});
    CHECK((batch.kind() == Kind::image && reading(batch) == "(5, 6, 7, 2) nhwc"));
    CHECK(read(view.slice(0), {.kind = Kind::volume}).kind() == Kind::volume);
}

TEST_CASE("a view is never taken for another shape") {
    for (const Extent size : {Extent{3, 100}, {100, 3}, {1, 1}, {1, 9}, {4, 4}}) {
        const Part image = read(packed(size, 1));
        CHECK((image.kind() == Kind::image && image.tensor.shape == Numbers{size.y, size.x} && !image.guessed));
    }
    CHECK(reading(read(packed({7, 6}, 1, Type::c64))) == "(6, 7) hw");
    CHECK(read(packed({7, 6}, 4, Type::u8)).alpha);
}

TEST_CASE("each row of a view of points is a cloud") {
    CHECK(reading(read(packed({9}, 3), {.kind = Kind::points})) == "(9, 3) pc");
    CHECK(reading(read(packed({9, 2}, 4), {.kind = Kind::points})) == "(2, 9, 4) npc");
    CHECK(reading(read(packed({0}, 3), {.kind = Kind::points})) == "(0, 3) pc");
    CHECK_FALSE(read(packed({9}, 3), {.kind = Kind::points}).guessed);
    CHECK_THROWS_AS(read(packed({9}, 2), {.kind = Kind::points}), InputError);
}

TEST_CASE("a tensor keeps its shape, whatever its rank") {
    for (Numbers shape; shape.size() <= 8; shape.push_back(2)) CHECK(read(floats(shape)).tensor.shape == shape);
    CHECK_THROWS_WITH(read(floats(Numbers(9, 1))), mentions("at most 8 axes"));
    CHECK(read(floats({0, 3})).kind() == Kind::points);
    for (const Numbers& empty : {Numbers{0}, {0, 5}, {4, 0, 3}})
        CHECK_THROWS_WITH(read(floats(empty)), mentions("is empty"));
}

TEST_CASE("the axes are a guess until the caller says something about them") {
    const Tensor tensor = floats({5, 6, 7});
    CHECK(read(tensor, {.range = Range{0, 2}}).guessed);
    CHECK_FALSE(read(tensor, {.kind = Kind::volume}).guessed);
    CHECK_FALSE(read(tensor, {.spacing = {1, 1, 2}}).guessed);
    CHECK_FALSE(read(tensor, {.labels = tensor}).guessed);

    const Part named = read(tensor, {.axes = "head h w", .index = {4}});
    CHECK((!named.guessed && named.axes.text() == "head h w" && named.index == Numbers{4}));
    CHECK_THROWS_WITH(read(tensor, {.axes = "hw"}), mentions("has 3 axes"));
    CHECK_THROWS_WITH(read(tensor, {.axes = "nhw", .index = {5}}), mentions("outside the axis n"));
    CHECK_THROWS_WITH(read(tensor, {.layout = Layout::chw, .axes = "chw"}), mentions("not both"));
    CHECK_THROWS_WITH(read(tensor, {.kind = Kind::image, .axes = "dhw"}), mentions("contradict"));
    CHECK_THROWS_WITH(read(tensor, {.kind = Kind::volume, .axes = "nhw"}), mentions("contradict"));
}

TEST_CASE("points as separate arrays cannot be of another kind") {
    const Tensor row = floats({5});
    CHECK(reading(read(row, {.kind = Kind::points, .y = row, .z = row})) == "(3, 5) cp");
    CHECK_THROWS_WITH(read(row, {.kind = Kind::image, .y = row, .z = row}), mentions("no other kind"));
}

TEST_CASE("a cloud with no points is on the GPU if its boxes are") {
    const Tensor none{nullptr, Type::f32, {0, 3}, {}, Memory::device};
    const Tensor box{zeros.data(), Type::f32, {1, 7}, {}, Memory::device};
    CHECK(live::isOnHost(live::readFrame("x", none, {})));
    CHECK_FALSE(live::isOnHost(live::readFrame("x", none, {.boxes = {box}})));
}

TEST_CASE("labels have the shape of their source without its channels") {
    const auto labelsOn = [](const Numbers& source, const Numbers& labels, const std::string& axes = "") {
        return reading(*read(floats(source), {.labels = floats(labels), .axes = axes}).labels);
    };
    CHECK(labelsOn({3, 6, 7}, {1, 6, 7}) == "(6, 7) hw");
    // Two images are too few to be told from two channels by their shape alone.
    CHECK(labelsOn({2, 3, 6, 7}, {2, 6, 7}) == "(2, 6, 7) nhw");
    CHECK(labelsOn({2, 3, 6, 7}, {6, 7}) == "(6, 7) hw");
    CHECK(labelsOn({2, 9, 6, 7}, {2, 6, 7}, "bfhw") == "(2, 6, 7) bhw");
    CHECK(labelsOn({6, 7, 7}, {6, 7}, "hwt") == "(6, 7) hw");

    for (const Numbers& wrong : {Numbers{7, 6}, {7}, {3, 6, 7}})
        CHECK_THROWS_WITH(labelsOn({3, 6, 7}, wrong), mentions("same shape, without its channels"));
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
    CHECK_THROWS_WITH(live::readFrame(std::string(256, 'n'), image, {}), mentions("255 bytes"));
    CHECK_THROWS_WITH(live::readFrame("", image, {}), mentions("255 bytes"));
    CHECK_THROWS_WITH(live::readFrame("x", image, {}, std::string(256, 'k')), mentions("a key has"));
}

}  // namespace
}  // namespace cuscope::test
