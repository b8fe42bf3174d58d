// What the viewer makes of a frame's description.
#include <cuscope/error.hpp>

#include <limits>

#include "kernels/src/tone.hpp"
#include "tests/support/catch.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/protocol.hpp"

namespace cuscope::test {
namespace {

using namespace live;
using Numbers = std::vector<std::int64_t>;

const auto zeros = std::make_shared<std::array<double, 4096>>();

Tensor floats(Numbers shape) { return {zeros.get(), Type::f32, std::move(shape), {}, Memory::host}; }

Frame decode(const std::string& description, std::int64_t bytes) {
    return frameOf(description, {zeros, bytes}, 1 << 20);
}

Frame sent(const Frame& frame, const Stamp& stamp = {}) {
    std::string description(longestDescription, '\0');
    description.resize(describe(frame, stamp, description));
    return decode(description, frameBytes(frame));
}

/// The tags are numbers here, because released programs will always send these.
std::string field(std::uint16_t tag, const std::string& value) {
    return bytesOf(tag) + bytesOf(static_cast<std::uint16_t>(value.size())) + value;
}

template <class... Values>
std::string integers(Values... values) {
    return (bytesOf(static_cast<std::int64_t>(values)) + ...);
}

/// (6, 7) floats, as h and w. The first of two fields with one tag counts.
std::string image(const std::string& overrides = "") {
    return overrides + field(32, bytesOf(11)) + field(34, integers(6, 7)) + field(35, integers(28, 4)) +
           field(36, "hw");
}

TEST_CASE("all that is known of a frame arrives") {
    const auto colormap = static_cast<Colormap>(colormapTable().size() - 1);
    const Frame frame = sent(readFrame("net", floats({2, 3, 4, 5, 6}),
                                       {.range = Range{-1, 2},
                                        .colormap = colormap,
                                        .alpha = Alpha::premultiplied,
                                        .spacing = {1, 2, 3},
                                        .labels = floats({3, 5, 6}),
                                        .axes = "batch head c h w",
                                        .index = {1, 2}},
                                       "a.b"),
                             {7, 1.5, 3});
    CHECK(
        (frame.sourceName() == "net:a.b" && frame.stamp.step == 7 && frame.stamp.time == 1.5 && frame.stamp.rank == 3));
    const Part& part = frame.part;
    CHECK((part.tensor.shape == Numbers{2, 3, 4, 5, 6} && part.axes.text() == "batch head c h w"));
    CHECK((part.index == Numbers{1, 2} && part.range == Range{-1, 2} && part.colormap == colormap));
    CHECK((part.alpha && part.premultiplied && !part.guessed && part.spacing == std::array<double, 3>{1, 2, 3}));
    CHECK((part.labels->axes.text() == "head h w" && part.storage == zeros && part.labels->storage == zeros));

    const SourceOptions camera{.intrinsics = Intrinsics{1, 2, 3, 4}, .depthScale = 5.f, .color = floats({6, 7, 3})};
    const Part depth = sent(readFrame("d", floats({6, 7}), camera)).part;
    CHECK((depth.depth->intrinsics.cy == 4 && depth.depth->scale == 5.f && depth.colours->channels() == 3));

    const Part scalar = sent(readFrame("s", Tensor{zeros.get(), Type::c128, {}, {}, Memory::host}, {})).part;
    CHECK((scalar.guessed && scalar.tensor.shape.empty() && scalar.tensor.type == Type::c128));
}

TEST_CASE("an array with no gaps keeps its order, and one with gaps is packed") {
    const View planar = View::planar(zeros.get(), Type::f32, {7, 6}, 3, Memory::host);
    const Frame flipped = readFrame("x", planar.flipped(), {});
    CHECK(frameBytes(flipped) == 4 * 7 * 6 * 3);
    CHECK(sent(flipped).part.tensor.data == planar.address(0, 5));
    CHECK(sent(flipped).part.tensor.strides == Numbers{-28, 4, 168});

    const Frame cropped = readFrame("x", planar.crop(1, 1, 2, 3), {});
    CHECK(frameBytes(cropped) == 4 * 2 * 3 * 3);
    CHECK(sent(cropped).part.tensor.strides == Numbers{24, 12, 4});
}

TEST_CASE("fields of a later release are skipped") {
    const std::string unknown = field(999, "from the future");
    const Frame frame = decode(unknown + field(1, "x") + field(3, integers(9)) + field(6, image(unknown)), 168);
    CHECK((frame.name == "x" && frame.stamp.step == 9 && frame.part.tensor.shape == Numbers{6, 7}));
}

TEST_CASE("the viewer refuses a description that would make it read outside the frame") {
    constexpr std::int64_t huge = std::numeric_limits<std::int64_t>::max();
    const std::string good = field(1, "x") + field(6, image());
    CHECK_NOTHROW(decode(good, 168));
    CHECK_THROWS_AS(decode(good, 167), InputError);
    CHECK_THROWS_AS(decode(good.substr(0, good.size() - 1), 168), InputError);
    CHECK_THROWS_AS(decode(field(1, "x"), 168), InputError);
    CHECK_THROWS_AS(decode(good + field(7, image(field(34, integers(5, 7)))), 168), InputError);

    const std::vector<std::string> faults{
        field(32, bytesOf(17)),
        field(32, "1"),
        field(33, integers(-4)),
        field(33, integers(4)),
        field(33, integers(huge)),
        field(34, integers(-6, 7)),
        field(34, integers(huge, 7)),
        field(34, integers(6)),
        field(34, integers(1 << 30, 7)) + field(35, integers(0, 4)),  // A broadcast reads one row, for ever.
        field(35, integers(-28, 4)),
        field(35, integers(22, 4)),
        field(35, integers(huge, 4)),
        field(36, "hh"),
        field(36, "dhw"),
        field(36, "dw"),
        field(37, bytesOf(2)),
        field(37, bytesOf(3)),
        field(38, bytesOf(2)),
        field(39, integers(0)),
        field(40, integers(0, 0)),
        field(41, bytesOf(static_cast<int>(colormapTable().size()))),
        field(42, integers(0, 0, 0)),
    };
    for (std::size_t i = 0; i < faults.size(); ++i) {
        INFO("fault " << i);
        CHECK_THROWS_AS(decode(field(1, "x") + field(6, image(faults[i])), 168), Error);
    }
}

}  // namespace
}  // namespace cuscope::test
