// What a session does with a frame that has sprung a program's trap.
#include <fmt/format.h>

#include "viewer/session/session.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {

const Session::Pins* Session::pinsOf(SourceId trapped) const {
    for (const auto& [rank, pins] : pins_) {
        if (pins.trapped == trapped) return &pins;
    }
    return nullptr;
}

void Session::pinTrapped(const Inbox::Trapped& trapped, const FramePtr& newest) {
    const Stamp stamp = trapped.frame->stamp.value();
    // A NaN spreads from rank to rank, so the one that had it first stays on screen.
    const Stamp shown = pinsOf(current) != nullptr ? library[current].stamp().value() : stamp;
    const bool isLater =
        shown.rank != stamp.rank && std::pair(shown.step, shown.time) < std::pair(stamp.step, stamp.time);

    Pins& pins = pins_[stamp.rank];
    for (const SourceId old : {std::exchange(pins.lastGood, 0), pins.trapped}) {
        if (library.contains(old)) remove(old);
    }

    std::optional<KeptFrame> kept = library.history().beside(trapped.name, stamp.step, -1);
    while (kept && !kept->isFinite) kept = library.history().beside(trapped.name, kept->stamp.step, -1);
    const Stamp newestStamp = newest ? newest->stamp.value_or(Stamp{}) : Stamp{};
    const bool isNewestGood = newest && newest->nanCount() + newest->infCount() == 0 &&
                              newestStamp.program == stamp.program && newestStamp.call < stamp.call &&
                              (!kept || kept->stamp.step <= newestStamp.step);
    if (isNewestGood || kept) pins.lastGood = library.add("last good " + trapped.name, Origin::pinned);
    if (isNewestGood) library.put(pins.lastGood, newest);
    if (!isNewestGood && kept) library.put(pins.lastGood, *kept);

    const auto noted = std::make_shared<Frame>(*trapped.frame);
    noted->arrival.reset();
    noted->note = fmt::format("The first NaN or infinity is in {}, at step {} and index {}.", trapped.name, stamp.step,
                              indexText(trapped.element));
    pins.trapped = library.add("trapped " + trapped.name, Origin::pinned);
    library.put(pins.trapped, noted);
    if (isLater) return;

    select(pins.trapped);
    setReference(0);
    if (pins.lastGood != 0) compareMode = CompareMode::sideBySide;
    act(Action("seek", stamp.step));
    if (!noted->depthImage) act(Action("reveal", trapped.element));
}

}  // namespace cuscope::viewer
