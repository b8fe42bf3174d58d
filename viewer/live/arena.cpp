#include "viewer/live/arena.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace cuscope::live {
namespace {

struct Candidate {
    std::size_t effortLeft;
    std::optional<Place> place;
    std::int64_t cost = std::numeric_limits<std::int64_t>::max();
};

/// Slides a window of `bytes` over a block, from the frame at or after `from`. It stops at a place that costs nothing.
void search(Region& region, std::int64_t from, std::int64_t bytes, const Arena::Cost& costOf, Candidate& best) {
    auto next = region.entries.lower_bound(from);
    std::int64_t start = next == region.entries.begin() ? 0 : std::prev(next)->second->end();
    std::vector<std::pair<std::int64_t, int>> passed;  // The end and the cost of each frame.
    std::size_t firstInside = 0;
    for (std::int64_t cost = 0;; ++next) {
        const bool isEnd = next == region.entries.end();
        while ((isEnd ? region.block.bytes : next->first) - start >= bytes) {
            if (cost < best.cost) best = {best.effortLeft, Place{&region, start}, cost};
            if (cost == 0) return;
            start = passed[firstInside].first;
            cost -= passed[firstInside++].second;
        }
        if (isEnd || best.effortLeft == 0) return;
        --best.effortLeft;
        if (const std::optional<int> own = costOf(*next->second)) {
            passed.emplace_back(next->second->end(), *own);
            cost += *own;
        } else {
            passed.clear();
            firstInside = 0;
            cost = 0;
            start = next->second->end();
        }
    }
}

}  // namespace

bool Arena::isObsolete(const Entry& entry) const {
    if (entry.name == nullptr || entry.frame <= entry.name->served()) return true;
    return std::ranges::any_of(entry.name->entries, [&](const Entry* sibling) {
        return sibling != nullptr && sibling->frame > entry.frame && !isQueued(*sibling);
    });
}

std::optional<Place> Arena::find(int pool, std::int64_t bytes, std::int64_t largest, const Cost& cost,
                                 std::size_t effort) {
    const auto qualifies = [&](const Region& r) {
        return r.pool == pool && r.state == Region::State::open && r.block.bytes >= bytes && r.frameBytes <= largest;
    };
    // Frames become obsolete in about the order in which they were written, so the search goes on where the last ended.
    Candidate best{effort};
    auto region = std::ranges::find(regions_, lastBlockUsed_, &Region::number);
    if (region != regions_.end()) {
        if (qualifies(*region)) search(*region, region->cursor, bytes, cost, best);
        ++region;
    }
    for (std::size_t left = regions_.size(); left > 0 && best.cost > 0 && best.effortLeft > 0; --left, ++region) {
        if (region == regions_.end()) region = regions_.begin();
        if (qualifies(*region)) search(*region, 0, bytes, cost, best);
    }
    return best.place;
}

bool Arena::hasFreeSlot() {
    const auto bringOneForward = [this] {
        const auto found = std::ranges::find_if(free_, [this](const Entry* entry) { return !isQueued(*entry); });
        if (found != free_.end()) std::iter_swap(found, free_.begin());
        return found != free_.end();
    };
    if (bringOneForward()) return true;
    if (entries_.size() < slotCount) {
        free_.push_front(&entries_.emplace_back(Entry{entries_.size()}));
        return true;
    }
    for (Region& region : regions_) sweep(region, std::chrono::steady_clock::time_point::max());
    return bringOneForward();
}

Entry& Arena::occupy(const Place& place, std::int64_t bytes, Name& name, const std::function<void(Name&)>& evicted) {
    Entry& entry = *free_.front();
    free_.pop_front();
    Region& region = *place.region;
    const std::int64_t end = place.offset + bytes;
    for (auto next = region.entries.lower_bound(place.offset); next != region.entries.end() && next->first < end;) {
        Entry& victim = *(next++)->second;
        Name* owner = victim.name;
        disown(victim);
        if (victim.end() > end && isQueued(victim)) {
            // No other stream may use the rest until this one has written it.
            region.entries.erase(victim.offset);
            victim.bytes = victim.end() - end;
            victim.offset = end;
            region.entries.emplace(end, &victim);
        } else {
            remove(victim);
        }
        if (owner != nullptr && owner != &name) evicted(*owner);
    }

    // A name with too many frames in different streams gives up the last, which this one replaces anyway.
    auto vacant = std::ranges::find(name.entries, nullptr);
    if (vacant == name.entries.end()) {
        vacant = std::ranges::find_if(name.entries, [this](const Entry* own) { return isObsolete(*own); });
        if (vacant == name.entries.end()) vacant = std::ranges::find(name.entries, name.newest());
        disown(**vacant);
    }
    entry.region = &region;
    entry.offset = place.offset;
    entry.bytes = bytes;
    entry.name = &name;
    region.entries.emplace(place.offset, &entry);
    region.cursor = end;
    lastBlockUsed_ = region.number;
    *vacant = &entry;
    name.record->slots[vacant - name.entries.begin()] = static_cast<std::uint32_t>(entry.slot + 1);
    return entry;
}

void Arena::disown(Entry& entry) {
    table_.slots[entry.slot].frame.exchange(0);
    Name* name = std::exchange(entry.name, nullptr);
    if (name == nullptr) return;
    const auto listed = std::ranges::find(name->entries, &entry);
    *listed = nullptr;
    name->record->slots[listed - name->entries.begin()] = 0;
}

void Arena::disownOutdated(Region& region) {
    for (const auto& [offset, entry] : region.entries) {
        const Name* name = entry->name;
        if (name == nullptr || name->goesFirst() || name->served() == 0) continue;
        if (name->lastCall > entry->frame && !isHeld(*entry)) disown(*entry);
    }
}

void Arena::remove(Entry& entry) {
    std::exchange(entry.region, nullptr)->entries.erase(entry.offset);
    free_.push_back(&entry);
}

bool Arena::sweep(Region& region, std::chrono::steady_clock::time_point idleSince) {
    for (auto next = region.entries.begin(); next != region.entries.end();) {
        Entry& entry = *(next++)->second;
        if (entry.used >= idleSince || !isSpent(entry)) continue;
        disown(entry);
        remove(entry);
    }
    return region.entries.empty();
}

Region* Arena::add(int pool, std::int64_t bytes, Lane& lane) {
    std::array<bool, blockCount> isUsed{};
    for (const Region& region : regions_) isUsed[region.index] = true;
    const std::size_t index = std::ranges::find(isUsed, false) - isUsed.begin();
    if (index == blockCount) return nullptr;
    Region& region = regions_.emplace_back(Region{lane.allocate(bytes), index, ++blocks_, pool, lane.device});
    table_.blocks[index] = region.number;
    return &region;
}

}  // namespace cuscope::live
