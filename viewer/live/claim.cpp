#include "viewer/live/claim.hpp"

#include <algorithm>

namespace cuscope::live {
namespace {

/// A writer can win the race for a slot only between the search and the hold.
constexpr int attempts = 8;

std::optional<std::size_t> newestSlot(const Table& table, const NameRecord& name) {
    std::optional<std::size_t> found;
    std::uint64_t newest = name.taken;
    for (const std::uint32_t listed : name.slots) {
        if (listed == 0 || listed > slotCount) continue;
        const std::uint64_t frame = table.slots[listed - 1].frame;
        if (frame <= newest || !table.hasFinished(listed - 1, frame)) continue;
        newest = frame;
        found = listed - 1;
    }
    return found;
}

}  // namespace

Claim::Claim(Table& table, std::size_t name, std::size_t slot) : table_(&table), slot_(&table.slots[slot]) {
    table.slots[slot].held = 1;
    id_ = {name, table.slots[slot].frame};
    contents_ = table.slots[slot].contents;
    description_.assign(table.descriptions[slot].data(),
                        std::min<std::uint64_t>(contents_.descriptionBytes, longestDescription));
}

std::optional<Claim> Claim::newest(Table& table, std::size_t name, std::uint64_t firstCall) {
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const std::optional<std::size_t> slot = newestSlot(table, table.names[name]);
        if (!slot) break;
        Claim claim(table, name, *slot);
        if (claim.id_.number > table.names[name].taken && claim.contents_.firstCall == firstCall &&
            table.hasFinished(*slot, claim.id_.number) && claim.isIntact())
            return claim;
    }
    return std::nullopt;
}

bool Claim::isIntact() const {
    // As a write, this cannot be seen before the reads that it vouches for.
    return slot_.get()->frame.fetch_add(0) == id_.number;
}

void Claim::finish() const {
    table_->names[id_.name].taken = id_.number;
    ++table_->takes;
}

}  // namespace cuscope::live
