#include "viewer/live/turns.hpp"

#include <algorithm>
#include <utility>

namespace cuscope::live {
namespace {

/// In steps.
constexpr std::size_t patience = 8;

}  // namespace

Turns::Rivals Turns::rivalsOf(const Name& name, std::int64_t enough) const {
    Rivals rivals;
    if (waiting_.empty() || newestWait_ <= name.previousCall) return rivals;
    const auto order = [](const Name& n) { return std::pair(!n.goesFirst(), n.served()); };
    const auto own = order(name);
    for (const Name* other : waiting_) {
        if (other->previousCall == 0 || other->previousCall >= name.previousCall ||
            other->lastCall <= name.previousCall)
            continue;
        rivals.any = true;
        if (order(*other) < own) rivals.bytesAhead += other->bytes;
        if (rivals.bytesAhead >= enough) break;
    }
    return rivals;
}

void Turns::join(Name& name) {
    newestWait_ = std::max(newestWait_, name.lastCall);
    if (name.waitsIn == this) return;
    leave(name);
    name.placeInLine = waiting_.size();
    waiting_.push_back(&name);
    name.waitsIn = this;
}

void Turns::leave(Name& name) {
    if (name.waitsIn == nullptr) return;
    std::vector<Name*>& line = std::exchange(name.waitsIn, nullptr)->waiting_;
    line[name.placeInLine] = line.back();
    line.back()->placeInLine = name.placeInLine;
    line.pop_back();
}

void Turns::passOver(Name& name) {
    if (name.goesFirst() || ++refusals_ < patience * waiting_.size()) return;
    if (promoted_ != nullptr && promoted_->isPending()) return;
    const auto goesBefore = [&](const Name* other) {
        return !other->preferred && other->lastCall > name.previousCall && other->served() < name.served();
    };
    if (std::ranges::any_of(waiting_, goesBefore)) return;
    if (promoted_ != nullptr) promoted_->promoted = false;
    promoted_ = &name;
    promotedAt_ = name.lastCall;
    name.promoted = true;
    refusals_ = 0;
}

void Turns::notice(Name& name) {
    if (name.preferred) return;
    const std::uint64_t served = name.served();
    if (std::exchange(name.servedWhenCalled, served) != served) refusals_ = 0;
    if (&name == promoted_ && served > promotedAt_) forget(name);
}

void Turns::forget(Name& name) {
    if (&name != promoted_) return;
    name.promoted = false;
    promoted_ = nullptr;
}

}  // namespace cuscope::live
