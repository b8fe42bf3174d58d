#include "viewer/live/budget.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <utility>

namespace cuscope::live {
namespace {

using namespace std::chrono_literals;
using State = Region::State;

constexpr auto lifetime = 3s;
constexpr auto longestSilence = 2 * longestRoundPeriod;
constexpr auto retryPeriod = 10s;
constexpr auto relocationPeriod = 1s;

/// A GPU gives no less.
constexpr std::int64_t smallestBlock = 2 << 20;

/// The tiny frames' pool has this part of the budget again, which is enough for one in every slot.
constexpr std::int64_t tinyPart = 8;

bool isTiny(int pool) { return pool % 2 != 0; }
bool isOfGpu(int pool) { return pool >= 2; }

}  // namespace

int Budget::poolOf(std::optional<int> device, std::int64_t frameBytes) const {
    const bool tiny = frameBytes <= bytes_ / tinyPart / static_cast<std::int64_t>(slotCount);
    return 2 * (device.value_or(-1) + 1) + (tiny ? 1 : 0);
}

std::int64_t Budget::limit(int pool, std::int64_t frameBytes) const {
    if (const auto ceiling = ceilings_.find(pool); ceiling != ceilings_.end()) return ceiling->second;
    for (const Region& region : arena_.regions()) {
        if (region.pool == pool && region.state == State::open) frameBytes = std::max(frameBytes, region.frameBytes);
    }
    const std::int64_t share = isTiny(pool) ? bytes_ / tinyPart : crowded_.contains(pool) ? bytes_ / 4 : bytes_;
    return std::max(share, 3 * frameBytes + frameBytes / 2);
}

Budget::Usage Budget::usageOf(int pool) const {
    Usage usage;
    for (const Region& region : arena_.regions()) {
        if (region.pool != pool || region.state == State::abandoned) continue;
        (region.state == State::open ? usage.open : usage.leaving) += region.block.bytes;
        usage.largestFrame = std::max(usage.largestFrame, region.frameBytes);
        if (region.state == State::open) usage.largestBlock = std::max(usage.largestBlock, region.block.bytes);
    }
    return usage;
}

std::optional<Place> Budget::allocate(int pool, std::int64_t bytes, std::int64_t frameBytes, Lane& lane,
                                      Clock::time_point now) try {
    Region* region = arena_.add(pool, bytes, lane);
    if (region == nullptr) return std::nullopt;
    region->frameBytes = frameBytes;
    return Place{region, 0};
} catch (const MachineError&) {
    // For a while the names take turns in what there is.
    if (const std::int64_t open = usageOf(pool).open; open > 0) ceilings_[pool] = open;
    nextRetry_ = now + retryPeriod;
    throw;
}

std::optional<Place> Budget::grow(int pool, std::int64_t bytes, std::int64_t room, Lane& lane, Clock::time_point now) {
    const std::int64_t open = usageOf(pool).open;
    const std::int64_t most = limit(pool, room);
    if (open + bytes > most) return std::nullopt;

    // Blocks grow with the pool, so that they are few.
    std::int64_t wanted = std::min(std::max(open / 4, smallestBlock), most / 16);
    if (arena_.regions().size() > blockCount / 2) wanted *= 8;
    return allocate(pool, std::min(std::max(wanted / room, std::int64_t{1}) * room, most - open), room, lane, now);
}

bool Budget::readerRuns(Clock::time_point now) {
    if (const std::uint64_t rounds = table_.rounds; std::exchange(roundsSeen_, rounds) != rounds) readerSeen_ = now;
    return readerSeen_ && now - *readerSeen_ < longestSilence;
}

bool Budget::mayClose(int pool, Clock::time_point now) {
    return readerRuns(now) && usageOf(pool).leaving < limit(pool, 0) / 8;
}

std::optional<Place> Budget::replace(int pool, std::int64_t bytes, bool isOverdue, Lane& lane, Clock::time_point now) {
    if (!mayClose(pool, now)) return std::nullopt;
    const Usage usage = usageOf(pool);
    const auto isSpent = [this](const auto& entry) { return arena_.isSpent(*entry.second); };
    std::vector<Region*> victims;
    std::int64_t excess = usage.open + bytes - limit(pool, bytes);
    for (Region& region : arena_.regions()) {
        if (excess <= 0) break;
        if (region.pool != pool || region.state != State::open || region.block.bytes >= bytes) continue;
        if (!(isOverdue && usage.largestBlock < bytes) && !std::ranges::all_of(region.entries, isSpent)) continue;
        victims.push_back(&region);
        excess -= region.block.bytes;
    }
    if (excess > 0) return std::nullopt;
    for (Region* victim : victims) victim->state = State::closed;
    return allocate(pool, bytes, bytes, lane, now);
}

void Budget::setDemands(const std::map<int, std::int64_t>& bytesOfPools) {
    crowded_.clear();
    for (const auto& [pool, bytes] : bytesOfPools) {
        if (isOfGpu(pool) && bytes > bytes_) crowded_.insert(pool);
    }
}

void Budget::relocate(const Lane& lane, Clock::time_point now) {
    if (!lane.device || now < nextRelocations_[*lane.device]) return;
    nextRelocations_[*lane.device] = now + relocationPeriod;
    std::int64_t room = lane.room();
    for (Region& region : arena_.regions()) {
        if (region.device != lane.device || region.state != State::open) continue;
        const Block& block = region.block;
        if (!(block.isOnHost() ? room >= 2 * block.bytes : room < 0) || !mayClose(region.pool, now)) continue;
        region.state = State::closed;
        if (block.isOnHost()) room -= block.bytes;
    }
}

void Budget::shrinkCrowded(Clock::time_point now) {
    if (crowded_.empty() || !readerRuns(now)) return;
    for (auto region = arena_.regions().rbegin(); region != arena_.regions().rend(); ++region) {
        const int pool = region->pool;
        if (!crowded_.contains(pool)) continue;
        // A GPU rounds a block's size up, so the last one may pass the limit by a little.
        const Usage usage = usageOf(pool);
        if (region->state == State::open && usage.open > limit(pool, usage.largestFrame) / 16 * 17)
            region->state = State::closed;
        // With many names, a frame's turn may be half a minute away.
        if (region->state == State::closed) arena_.disownOutdated(*region);
    }
}

std::vector<Block> Budget::trim(Clock::time_point now) {
    if (now >= nextRetry_) ceilings_.clear();
    shrinkCrowded(now);

    // A whole round has begun and ended since these were taken from the table.
    arena_.regions().remove_if(
        [&](const Region& r) { return r.state == State::retired && table_.rounds >= r.retiredInRound + 2; });

    std::vector<Block> unused;
    for (Region& region : arena_.regions()) {
        if (region.state == State::retired) continue;
        const bool isOpen = region.state == State::open;
        const bool mayGo = !isOpen || (mayClose(region.pool, now) && region.used < now - lifetime);
        if (!arena_.sweep(region, isOpen ? now - lifetime : Clock::time_point::max()) || !mayGo) continue;
        table_.blocks[region.index] = 0;
        region.retiredInRound = table_.rounds;
        unused.push_back({std::move(region.block.data), region.block.bytes, std::move(region.block.descriptor)});
        if (region.state != State::abandoned) region.state = State::retired;
        if (isOpen) ceilings_.erase(region.pool);
    }
    arena_.regions().remove_if([](const Region& r) { return r.state == State::abandoned && !r.block.data; });
    return unused;
}

void Budget::abandon() {
    arena_.regions().remove_if([](const Region& region) { return region.state == State::retired; });
    for (Region& region : arena_.regions()) region.state = State::abandoned;
    ceilings_.clear();
    readerSeen_.reset();
    roundsSeen_ = table_.rounds;
}

}  // namespace cuscope::live
