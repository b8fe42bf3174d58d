#include "viewer/live/trapped_frame.hpp"

#include <algorithm>

#include "viewer/live/fields.hpp"
#include "viewer/live/frame.hpp"

namespace cuscope::live {

std::optional<TrappedFrame> TrappedFrame::first(Table& table) {
    Trap* earliest = nullptr;
    std::uint64_t number = 0;
    for (Trap& trap : table.traps) {
        const std::uint64_t own = std::atomic_ref(trap.sprung);
        if (own == 0 || (earliest != nullptr && own > number)) continue;
        earliest = &trap;
        number = own;
    }
    return earliest != nullptr ? std::optional(TrappedFrame(*earliest, number)) : std::nullopt;
}

TrappedFrame::TrappedFrame(Trap& trap, std::uint64_t number)
    : trap_(&trap),
      number_(number),
      description_(trap.note.text.data(), std::min<std::size_t>(trap.note.bytes, trap.note.text.size())) {
    description_ += bytesOf(FieldHeader{Tag::trappedAt, sizeof trap.position}) + bytesOf(trap.position);
    const std::vector<std::int64_t> place = FieldReader(description_).integers(Tag::trapBlock);
    if (place.size() != 2) return;
    block_ = static_cast<std::size_t>(place[0]);
    bytes_ = place[1];
    if (*block_ >= trapBlockCount) throw InputError("a block has no place in the table");
}

NonFinite TrappedFrame::element() const {
    const FieldReader fields(description_);
    const Frame frame{std::string(fields.text(Tag::name)), std::string(fields.text(Tag::key))};
    return {frame.sourceName(), fields.value<std::int64_t>(Tag::step).value_or(0),
            unravel(fields.value<std::int64_t>(Tag::trappedAt).value_or(0),
                    FieldReader(fields.text(Tag::samples)).integers(Tag::shape))};
}

}  // namespace cuscope::live
