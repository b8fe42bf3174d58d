#include "viewer/live/slots.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "viewer/live/frame_codec.hpp"

namespace cuscope::live {
namespace {

/// At most a quarter more, so that a shape that keeps growing needs few allocations.
std::int64_t roomFor(std::int64_t bytes) {
    const auto step =
        static_cast<std::int64_t>(std::max<std::uint64_t>(std::bit_floor<std::uint64_t>(bytes) / 4, 4096));
    return std::max(step, (bytes + step - 1) / step * step);
}

/// The entry with the least `rank` among those that `qualify`.
template <class Entries, class Qualify, class Rank>
auto* least(Entries& entries, const Qualify& qualify, const Rank& rank) {
    typename Entries::value_type* found = nullptr;
    for (auto& entry : entries) {
        if (qualify(entry) && (found == nullptr || rank(entry) < rank(*found))) found = &entry;
    }
    return found;
}

}  // namespace

Slots::Slots(std::int64_t budget) : budget_(budget), table_(allocateHostBlock(sizeof(Table))) {
    entries_.reserve(slotCount);
}

bool Slots::write(const Frame& frame, Lane& lane) {
    const FrameHeader header = headerOf(frame);
    const std::uint64_t key = std::hash<std::string>{}(frame.name);
    const auto sibling = std::ranges::find(entries_, key, &Entry::key);
    const std::uint64_t firstFrame = sibling != entries_.end() ? sibling->firstFrame : frames_ + 1;
    observe();
    const std::uint64_t lossesBefore = losses_;
    Entry* entry = choose(key, header.bytes, lane);
    if (entry == nullptr) {
        ++losses_;
        return false;
    }

    Slot& slot = *entry->slot;
    const std::uint64_t number = ++frames_;
    slot.frame.exchange(0);
    slot.key = key;
    slot.firstFrame = firstFrame;
    slot.header = header;
    try {
        copyFrame(frame, header, entry->block.data.get(), lane);
        lane.signal(slot.done, static_cast<std::uint32_t>(number));
    } catch (...) {
        entry->abandoned = true;
        slot.taken = number;
        throw;
    }
    entry->frame = number;
    entry->key = key;
    entry->firstFrame = firstFrame;
    entry->stream = lane.stream;
    entry->used = Clock::now();
    slot.frame = number;
    return losses_ == lossesBefore;
}

void Slots::observe() {
    for (Entry& entry : entries_) {
        entry.queued = !entry.slot->hasFinished(entry.frame);
        entry.taken = entry.slot->taken >= entry.frame;
        entry.held = entry.slot->held != 0;
    }
}

/// True if the reader has the frame, or can have a newer one of that name.
bool Slots::isSpent(const Entry& entry) const {
    const auto supersedes = [&](const Entry& e) { return e.key == entry.key && e.frame > entry.frame && !e.queued; };
    return entry.isIdle() && (entry.taken || std::ranges::any_of(entries_, supersedes));
}

Slots::Entry* Slots::choose(std::uint64_t key, std::int64_t bytes, Lane& lane) {
    const auto fits = [&](const Entry& e) {
        return e.block.data && !e.abandoned && e.device == lane.device && e.block.bytes >= bytes;
    };
    const auto smallest = [](const Entry& e) { return e.block.bytes; };
    const auto newest = [](const Entry& e) { return ~e.frame; };
    if (Entry* spent = least(
            entries_, [&](const Entry& e) { return fits(e) && isSpent(e); }, smallest))
        return spent;

    // Far ahead of its stream, a program overwrites the last frame in the queue and lets the one before it finish.
    const auto queuedHere = [&](const Entry& e) { return fits(e) && e.queued && e.stream == lane.stream; };
    const auto queuedOfName = [&](const Entry& e) { return queuedHere(e) && e.key == key; };
    if (std::ranges::count_if(entries_, queuedOfName) >= 2) return least(entries_, queuedOfName, newest);

    const auto isFull = [&] {
        return this->bytes() + bytes > budget_ ||
               (entries_.size() == slotCount && std::ranges::all_of(entries_, smallest));
    };
    const auto mayGo = [&](const Entry& e) { return e.isIdle() && (e.key != key || isSpent(e)); };
    const auto spentThenOldest = [&](const Entry& e) { return std::pair(!e.taken, e.frame); };
    while (isFull()) {
        Entry* victim = giveUp(least(entries_, mayGo, spentThenOldest));
        if (victim == nullptr) {
            const auto ofAnotherName = [&](const Entry& e) { return queuedHere(e) && e.key != key; };
            if (std::ranges::count_if(entries_, ofAnotherName) >= 2)
                return giveUp(least(entries_, ofAnotherName, newest));
            break;
        }
        if (fits(*victim)) return victim;
        retire(*victim);
    }
    return allocate(bytes, lane);
}

Slots::Entry* Slots::giveUp(Entry* entry) {
    const auto isNewer = [&](const Entry& e) { return e.key == entry->key && e.frame > entry->frame; };
    if (entry != nullptr && !entry->taken && std::ranges::none_of(entries_, isNewer)) ++losses_;
    return entry;
}

Slots::Entry* Slots::allocate(std::int64_t bytes, Lane& lane) {
    auto entry = std::ranges::find_if(entries_, [](const Entry& e) { return !e.block.data; });
    if (entry == entries_.end()) {
        if (entries_.size() == slotCount) return nullptr;
        entry = entries_.insert(entry, {&table()[entries_.size()]});
    }
    entry->block = lane.allocate(roomFor(bytes));
    entry->device = lane.device;
    entry->announced = entry->abandoned = false;
    entry->slot->block = entry->blockNumber = ++blocks_;
    return &*entry;
}

void Slots::retire(Entry& entry) {
    entry.slot->frame = 0;
    entry.slot->block = 0;
    entry.key = 0;
    retired_.push_back(std::exchange(entry.block, {}));
}

void Slots::announce(const std::function<bool(const Message&, const Descriptor&)>& send) {
    for (Entry& entry : entries_) {
        if (!entry.block.data || entry.announced || entry.abandoned) continue;
        const auto slot = static_cast<std::uint32_t>(entry.slot - table().data());
        if (!send({Message::Kind::block, slot, entry.blockNumber, entry.block.bytes, entry.block.gpu},
                  entry.block.descriptor))
            return;
        entry.announced = true;
        entry.block.descriptor = {};
    }
}

bool Slots::hasDelivered(std::uint64_t frame) const {
    return std::ranges::all_of(
        entries_, [&](const Entry& e) { return !e.block.data || e.frame > frame || e.slot->taken >= e.frame; });
}

bool Slots::hasReader() const {
    return std::ranges::any_of(entries_, [&](const Entry& e) { return e.slot->taken > abandonedAt_; });
}

bool Slots::takeLoss() {
    for (Entry& entry : entries_) losses_ += entry.slot->skipped.exchange(0) != 0 ? 1 : 0;
    return std::exchange(lossesTaken_, losses_) != losses_;
}

void Slots::abandon() {
    abandonedAt_ = frames_;
    for (Entry& entry : entries_) {
        entry.abandoned = true;
        entry.slot->taken = frames_;
        entry.slot->held = 0;
    }
}

std::vector<Block> Slots::trim(Clock::time_point idleSince) {
    observe();
    for (Entry& entry : entries_) {
        if ((entry.abandoned || entry.used < idleSince) && isSpent(entry)) retire(entry);
    }
    return std::exchange(retired_, {});
}

std::int64_t Slots::bytes() const {
    return std::transform_reduce(entries_.begin(), entries_.end(), std::int64_t{0}, std::plus{},
                                 [](const Entry& e) { return e.block.bytes; });
}

}  // namespace cuscope::live
