#include "viewer/live/claim.hpp"

#include <algorithm>

namespace cuscope::live {
namespace {

/// A writer can win the race for a slot only between the search and the hold.
constexpr int attempts = 8;

struct Due {
    Slot* slot;
    std::uint64_t frame;
    std::uint64_t key;
    std::uint64_t firstFrame;
};

Slot* nextDue(Table& table, const std::vector<std::uint64_t>& served) {
    std::vector<Due> due;
    for (Slot& slot : table) {
        const Due seen{&slot, slot.frame, slot.key, slot.firstFrame};
        if (seen.frame > slot.taken && slot.hasFinished(seen.frame) && std::ranges::count(served, seen.key) == 0)
            due.push_back(seen);
    }
    if (due.empty()) return nullptr;
    const std::uint64_t key = std::ranges::min(due, {}, &Due::firstFrame).key;
    return std::ranges::max(due, {}, [key](const Due& d) { return d.key == key ? d.frame : 0; }).slot;
}

}  // namespace

Claim::Claim(Table& table, Slot& slot) : table_(&table), slot_(&slot) {
    slot.held = 1;
    frame_ = slot.frame;
    key_ = slot.key;
    block_ = slot.block;
    header_ = slot.header;
}

std::optional<Claim> Claim::next(Table& table, std::vector<std::uint64_t>& served) {
    for (int attempt = 0; attempt < attempts && served.size() < slotCount; ++attempt) {
        Slot* slot = nextDue(table, served);
        if (slot == nullptr) break;
        Claim claim(table, *slot);
        if (claim.frame_ == 0 || !slot->hasFinished(claim.frame_) || !claim.isIntact()) continue;
        served.push_back(claim.key_);
        return claim;
    }
    return std::nullopt;
}

bool Claim::isIntact() const {
    // As a write, this cannot be seen before the reads that it vouches for.
    return slot_.get()->frame.fetch_add(0) == frame_;
}

void Claim::finish(bool shown) const {
    if (!shown) slot_.get()->skipped = frame_;
    for (Slot& slot : *table_) {
        if (slot.key == key_) slot.taken = frame_;
    }
}

}  // namespace cuscope::live
