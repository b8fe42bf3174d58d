#include "viewer/live/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace cuscope::live {
namespace {

constexpr std::int64_t frameAlignment = 256;
constexpr std::int64_t anySize = std::numeric_limits<std::int64_t>::max();

/// A reader that has had this many rounds and no frame of a name may not be getting to see one complete.
constexpr std::uint64_t longestChase = 4;

/// The frames that a name looks at for a second slot, when it can do without.
constexpr std::size_t briefSearch = 32;

std::int64_t aligned(std::int64_t bytes) {
    return std::max(frameAlignment, (bytes + frameAlignment - 1) / frameAlignment * frameAlignment);
}

/// To lose few names matters most, and then to make much room.
int costOfLosing(const Entry& entry) { return 1024 - static_cast<int>(std::bit_width<std::uint64_t>(entry.bytes)); }

}  // namespace

Entry* Scheduler::place(Name& name, std::int64_t bytes, Lane& lane, Budget::Clock::time_point now) {
    bytes = aligned(bytes);
    if (bytes != name.bytes) name.searchedAt.reset();
    const bool hasGrown = std::exchange(name.bytes, bytes) < bytes && name.previousCall != 0;
    const Request request{name, bytes, hasGrown, lane, now, budget_.poolOf(lane.device, bytes), name.isPending()};
    name.pool = request.pool;
    name.calledAt = now;
    budget_.relocate(lane, now);
    Pool& pool = pools_[request.pool];
    pool.turns.notice(name);

    Entry* entry = choose(request, pool);
    if (entry == nullptr) {
        ++losses_;
        if (request.isPending) return nullptr;
        pool.turns.join(name);
        if (names_.hasPreferences()) pool.turns.passOver(name);
    } else if (!request.isPending) {
        Turns::leave(name);
        name.searchedAt.reset();
        name.pendingSince = table_.rounds;
        pool.load.bytes += bytes;
        if (name.goesFirst()) pool.measuredAt.reset();
    }
    return entry;
}

Entry* Scheduler::choose(const Request& request, Pool& pool) {
    Name& name = request.name;
    // While the reader stands still, a search that has failed is seldom worth repeating.
    const bool isWaiting = name.waitsIn == &pool.turns && !name.goesFirst();
    if (isWaiting && name.searchedAt == progress() && name.steps % 16 != 0) return nullptr;

    const Turns::Rivals rivals = pool.turns.rivalsOf(name, request.isPending ? 1 : anySize);
    if (request.isPending && (name.goesFirst() ? rivals.bytesAhead > 0 : rivals.any)) return nullptr;
    if (rivals.bytesAhead > 0 && !hasRoom(request, pool, rivals.bytesAhead)) return nullptr;
    if (Entry* own = reuse(request)) return own;

    // There is no room, and no name has been served since this one last asked, so none would make way.
    if (isWaiting && !hasRoom(request, pool, 0) && pool.load.lastServed <= name.previousCall) return nullptr;

    if (!arena_.hasFreeSlot()) return overwrite(request);
    if (const std::optional<Place> space = findSpace(request)) return occupy(request, *space, pool);
    if (canDoWithout(request)) return overwrite(request);
    if (const std::optional<Place> victims = findVictims(request, pool)) return occupy(request, *victims, pool);
    name.searchedAt = progress();
    return overwrite(request);
}

/// A stream may write over what it has itself been asked to write.
bool Scheduler::canWrite(const Request& request, const Entry& entry) const {
    return !arena_.isHeld(entry) && (entry.stream == request.lane.stream || !arena_.isQueued(entry));
}

bool Scheduler::fits(const Request& request, const Entry* entry) const {
    return entry != nullptr && entry->region->pool == request.pool && entry->region->state == Region::State::open &&
           entry->bytes >= request.bytes && entry->bytes / 2 <= request.bytes && canWrite(request, *entry);
}

/// It has a frame that waits, in a slot that it could write over.
bool Scheduler::canDoWithout(const Request& request) const {
    return request.isPending && !request.name.goesFirst() && fits(request, request.name.newest());
}

/// The names that go first keep their slots.
bool Scheduler::isFree(const Request& request, const Entry& entry) const {
    const bool isKept = entry.name != nullptr && entry.name->goesFirst() && !request.name.goesFirst();
    return !isKept && arena_.isObsolete(entry) && canWrite(request, entry);
}

Entry* Scheduler::reuse(const Request& request) const {
    Entry* lastQueued = nullptr;
    int queued = 0;
    for (Entry* entry : request.name.entries) {
        if (!fits(request, entry)) continue;
        if (arena_.isObsolete(*entry)) return entry;
        if (!arena_.isQueued(*entry)) continue;
        ++queued;
        if (lastQueued == nullptr || entry->frame > lastQueued->frame) lastQueued = entry;
    }
    // Far ahead of its stream, a program overwrites the last frame in the queue and lets the one before it finish.
    return queued >= 2 ? lastQueued : nullptr;
}

/// With no room for a second frame, the newest replaces the one that waits.
Entry* Scheduler::overwrite(const Request& request) const {
    Entry* newest = request.name.newest();
    if (!fits(request, newest)) return nullptr;
    const bool isChased = arena_.isQueued(*newest) && table_.rounds >= request.name.pendingSince + longestChase;
    return isChased ? nullptr : newest;
}

std::optional<Place> Scheduler::findSpace(const Request& request) {
    const Name& name = request.name;
    // A shape that keeps growing needs few blocks if each has room to spare.
    const std::int64_t room = request.hasGrown ? aligned(request.bytes + request.bytes / 4) : request.bytes;
    if (budget_.canGrow(request.pool, request.bytes, room)) {
        // Names that are called in turn keep their slots, so that after a few steps no call has to search. A small
        // frame stays out of a block that was made for a large one, which would then need another.
        const Arena::Cost unclaimed = [&](const Entry& e) {
            const bool isClaimed =
                e.name != nullptr && e.name != &name && name.previousCall != 0 && e.name->lastCall > name.previousCall;
            return !isClaimed && isFree(request, e) ? std::optional(0) : std::nullopt;
        };
        std::optional<Place> place = arena_.find(request.pool, request.bytes, 16 * request.bytes, unclaimed);
        if (!place) place = budget_.grow(request.pool, request.bytes, room, request.lane, request.now);
        if (place) return place;
    }

    const Arena::Cost free = [&](const Entry& e) { return isFree(request, e) ? std::optional(0) : std::nullopt; };
    if (canDoWithout(request)) return arena_.find(request.pool, request.bytes, anySize, free, briefSearch);
    if (const std::optional<Place> place = arena_.find(request.pool, request.bytes, anySize, free)) return place;
    const bool isOverdue = name.waitsIn != nullptr || name.goesFirst();
    return budget_.replace(request.pool, request.bytes, isOverdue, request.lane, request.now);
}

std::optional<Place> Scheduler::findVictims(const Request& request, Pool& pool) {
    const Name& name = request.name;
    // If the bytes are there but not in one piece, any name that was served later makes way. Otherwise only one that
    // has been served since this one last asked, so that a name that is seldom called gets its turn too.
    const std::uint64_t servedAfter = name.goesFirst() || hasRoom(request, pool, 0) ? name.served() : name.previousCall;
    const bool mayReplaceOwn = !name.goesFirst() || !fits(request, name.newest());

    return arena_.find(request.pool, request.bytes, anySize, [&](const Entry& entry) -> std::optional<int> {
        if (isFree(request, entry)) return 0;
        if (entry.name == nullptr || !canWrite(request, entry)) return std::nullopt;
        const Name& owner = *entry.name;
        if (&owner == &name) {
            const bool isChased = arena_.isQueued(entry) && table_.rounds >= name.pendingSince + longestChase;
            return mayReplaceOwn && !isChased ? std::optional(1) : std::nullopt;
        }
        const bool outranks = name.goesFirst() && !owner.goesFirst();
        if ((owner.goesFirst() && !name.goesFirst()) || (request.isPending && !outranks)) return std::nullopt;
        if (&entry != owner.newest()) return 1;
        // In a first step, one large frame makes way for many small ones.
        const bool isLarger = name.previousCall == 0 && owner.previousCall == 0 && entry.bytes >= 2 * request.bytes;
        return outranks || isLarger || owner.served() > servedAfter ? std::optional(costOfLosing(entry)) : std::nullopt;
    });
}

Entry* Scheduler::occupy(const Request& request, const Place& place, Pool& pool) {
    return &arena_.occupy(place, request.bytes, request.name, [&](Name& evicted) {
        if (evicted.served() >= evicted.lastCall || evicted.isPending() || evicted.waitsIn != nullptr) return;
        ++losses_;
        pool.turns.join(evicted);
        pool.measuredAt.reset();
    });
}

bool Scheduler::hasRoom(const Request& request, Pool& pool, std::int64_t reserved) {
    if (const std::uint64_t now = progress(); std::exchange(pool.measuredAt, now) != now) {
        pool.load = {};
        for (const Region& region : arena_.regions()) {
            if (region.pool != request.pool || region.state != Region::State::open) continue;
            for (const auto& [offset, entry] : region.entries) {
                if (entry->name == nullptr) continue;
                const Name& owner = *entry->name;
                const bool waits = entry == owner.newest() && entry->frame > owner.served();
                if (waits || owner.goesFirst()) pool.load.bytes += entry->bytes;
                if (waits && owner.goesFirst()) pool.load.preferredBytes += entry->bytes;
                if (!owner.goesFirst()) pool.load.lastServed = std::max(pool.load.lastServed, owner.served());
            }
        }
    }
    const std::int64_t used = request.name.goesFirst() ? pool.load.preferredBytes : pool.load.bytes;
    return used + reserved + request.bytes <= budget_.limit(request.pool, request.bytes);
}

std::map<int, std::int64_t> Scheduler::demands(Budget::Clock::time_point now) const {
    constexpr std::chrono::seconds lately{3};
    std::map<int, std::int64_t> bytesOfPools;
    for (const Name& name : names_.all()) {
        if (name.previousCall != 0 && now < name.calledAt + lately) bytesOfPools[name.pool] += name.bytes;
    }
    return bytesOfPools;
}

void Scheduler::release(Name& name) {
    for (Entry* entry : name.entries) {
        if (entry != nullptr) arena_.disown(*entry);
    }
    Turns::leave(name);
    for (auto& [number, pool] : pools_) {
        pool.turns.forget(name);
        pool.measuredAt.reset();
    }
}

}  // namespace cuscope::live
