// The files in version1/ are what the first release's client wrote, for these calls on i32 that count from 0:
//
//     "batch"    (2, 3, 2, 5), with the range 1 to 9, turbo, and labels (2, 5) from 100
//     "row"      (7,)
//     "volume"   (3, 2, 5) as a volume, with the spacing 0.5, 1, 3
//     "cloud"    (5, 3), with colours (5, 3) from 200
//     "depth"    (2, 5), with intrinsics 10, 20, 1, 2, the scale 0.5, and colours (2, 5, 3) from 300
//     "flipped"  a flipped View of 3x2 texels and two channels, premultiplied
//     "empty"    (0, 3)
//
// They hold its messages, the slots of its table that it used, and the first 512 bytes of each block.
#include "viewer/live/version1.hpp"

#include <sys/socket.h>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/viewer/live/heard.hpp"
#include "viewer/live/block.hpp"
#include "viewer/live/socket.hpp"

namespace cuscope::test {
namespace {

using namespace live::version1;

const Names names{"batch", "row", "volume", "cloud", "depth", "flipped", "empty"};

std::string recorded(const char* file) { return contentsOf(std::filesystem::path(CUSCOPE_VERSION1_FILES) / file); }

live::Block blockWith(const std::string& contents, std::int64_t bytes) {
    live::Block block = live::allocateHostBlock(bytes);
    contents.copy(static_cast<char*>(block.data.get()), contents.size());
    return block;
}

/// Gives the table.
std::shared_ptr<Table> replayMapped(const live::Socket& program) {
    const std::string messages = recorded("mapped_socket.bin");
    const live::Block table = blockWith(recorded("mapped_table.bin"), sizeof(Table));
    program.offer(messages.data(), 12, table.descriptor);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const live::Block block = blockWith(recorded("mapped_blocks.bin").substr(512 * i, 512), 4096);
        program.offer(&messages.at(12 + 40 * i), 40, block.descriptor);
    }
    return std::static_pointer_cast<Table>(table.data);
}

std::string reading(const Part& part) { return shapeText(part.tensor) + ' ' + part.axes.text(); }

TEST_CASE("a released program's frames keep their reading") {
    const Heard heard;
    const live::Socket program = live::Socket::connect(heard.socket()).value();
    if (GENERATE(true, false)) {
        replayMapped(program);
    } else {
        const std::string messages = recorded("relayed_socket.bin");
        program.write(messages.data(), messages.size());
    }
    shutdown(program.number(), SHUT_WR);
    REQUIRE(eventually([&] { return !heard.record().ended.empty(); }));
    const Heard::Record record = heard.record();
    CHECK((record.announced == names && record.ended == names && record.complaints.empty()));
    const auto part = [&](const char* name) { return record.newest.at(name).part; };

    const Part batch = part("batch");
    CHECK((reading(batch) == "(2, 2, 5, 3) nhwc" && batch.range == Range{1, 9} && batch.colormap == Colormap::turbo));
    CHECK(valuesOf(narrowed(narrowed(narrowed(batch.tensor, 0, 1), 1, 1), 2, 4)) == Values{39, 49, 59});
    CHECK((batch.labels->length("w") == 5 && valuesOf(batch.labels->tensor).back() == 109 && !batch.guessed));
    CHECK(reading(part("row")) == "(7,) w");
    CHECK((reading(part("volume")) == "(3, 2, 5) dhw" && part("volume").spacing == std::array<double, 3>{0.5, 1, 3}));
    CHECK((reading(part("cloud")) == "(5, 3) pc" && valuesOf(part("cloud").colours->tensor).back() == 214));

    const Part depth = part("depth");
    CHECK((reading(depth) == "(2, 5) hw" && depth.depth->intrinsics.fy == 20 && depth.depth->scale == 0.5f));
    CHECK((reading(*depth.colours) == "(2, 5, 3) hwc" && valuesOf(depth.colours->tensor).back() == 329));
    CHECK(valuesOf(part("flipped").tensor) == Values{6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 4, 5});
    CHECK((part("flipped").alpha && part("flipped").premultiplied));
    CHECK((reading(part("empty")) == "(0, 3) pc" && part("empty").kind() == Kind::points));
}

TEST_CASE("a released program is told what the viewer has taken, and what it has dropped") {
    Heard heard;
    const live::Socket program = live::Socket::connect(heard.socket()).value();
    const std::shared_ptr<Table> table = replayMapped(program);
    REQUIRE(eventually([&] { return (*table)[1].taken == 2; }));
    CHECK((*table)[1].skipped == 0);
    heard.listener->lose("row");
    CHECK((*table)[1].skipped == 2);

    (*table)[1].done = 8;
    (*table)[1].frame = 8;
    REQUIRE(eventually([&] { return (*table)[1].taken == 8; }));
    CHECK(((*table)[1].skipped == 0 && heard.record().newest.at("row").stamp.step == 1));
}

TEST_CASE("the viewer refuses a released header that would make it read outside the frame") {
    constexpr std::int64_t huge = std::numeric_limits<std::int64_t>::max();
    const live::Block table = blockWith(recorded("mapped_table.bin"), sizeof(Table));
    const FrameHeader good = static_cast<const Slot*>(table.data.get())->header;
    const auto accept = [&](const FrameHeader& header) { frameOf(header, {table.data, header.bytes}, 1 << 20); };
    CHECK_NOTHROW(accept(good));

    const std::vector<void (*)(FrameHeader&)> faults{
        [](FrameHeader& h) { --h.bytes; },
        [](FrameHeader& h) { h.labels.offset += 4; },
        [](FrameHeader& h) { h.labels.lengths[0] = 4; },
        [](FrameHeader& h) { h.samples.offset = -4; },
        [](FrameHeader& h) { h.samples.offset = 2; },
        [](FrameHeader& h) { h.samples.type = 13; },
        [](FrameHeader& h) { h.samples.lengths[0] = -7; },
        [](FrameHeader& h) { h.samples.lengths[1] = huge; },
        [](FrameHeader& h) { h.samples.lengths[2] = 2; },
        [](FrameHeader& h) { h.samples.lengths[3] = 5; },
        [](FrameHeader& h) { h.samples.lengths[4] = 0; },
        [](FrameHeader& h) { h.samples.strides[1] = -20; },
        [](FrameHeader& h) { h.samples.strides[0] = 6; },
        [](FrameHeader& h) { h.samples.strides[1] = -huge; },
        [](FrameHeader& h) { h.kind = 3; },
        [](FrameHeader& h) { h.kind = 2; },
        [](FrameHeader& h) { h.colormap = 4; },
        [](FrameHeader& h) { h.alpha = -1; },
        [](FrameHeader& h) { h.spacing[2] = 0; },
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
