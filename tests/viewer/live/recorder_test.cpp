#include "viewer/live/recorder.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a recording that cannot keep up says how many frames it lost, and has the others") {
    const ScratchFolder folder;
    constexpr std::int64_t calls = 200;
    static live::Recorder& recorder = live::Recorder::make(1 << 16);
    using Destination = live::Recorder::Destination;
    const auto destination = std::make_shared<Destination>(Destination{{folder.path(), 1 << 30}});
    for (std::int64_t call = 0; call < calls; ++call) {
        const std::vector<std::int64_t> values(4000, call);
        const live::Frame frame = live::readFrame("a", Tensor{values.data(), Type::i64, {4000}, {}, Memory::host}, {});
        recorder.add(destination, frame, {.step = call, .call = call}, nullptr);
    }
    CHECK_FALSE(recorder.flush(*destination, 1min));
    CHECK(recorder.flush(*destination, 1min));

    Opened opened({.paths = {folder.path()}});
    const viewer::Source& source = *opened.session.currentSource();
    const std::int64_t kept = opened.session.library.history().keptCount(source.track);
    CHECK(opened.session.library.noteOn(source) == "the recording lost " + std::to_string(calls - kept) + " frames");
    CHECK(opened.frame().statistics[0].mean == source.frame->stamp.value().step);
}

}  // namespace
}  // namespace cuscope::test
