#include "viewer/live/slots.hpp"

#include <algorithm>
#include <utility>

#include "viewer/live/frame_codec.hpp"

namespace cuscope::live {
namespace {

bool hasUnreportedLoss(const Name& name) { return name.lastCall > name.reportedLoss && name.hasLostNewest(); }

}  // namespace

Slots::Slots(std::int64_t budget, int rank, std::function<Clock::time_point()> now)
    : rank_(rank), now_(std::move(now)), table_(allocateHostBlock(sizeof(Table))), budget_(table(), arena_, budget) {}

Name& Slots::nameOf(const std::string& sourceName) {
    const auto release = [this](Name& oldest) {
        scheduler_.release(oldest);
        hasForgottenLoss_ |= hasUnreportedLoss(oldest);
        names_.unlist(oldest);
    };
    return rank_ == 0 ? names_.find(sourceName, release) : names_.find(viewer::nameOfRank(sourceName, rank_), release);
}

void Slots::writeToNobody(const Frame& frame, Lane& lane) {
    Name& name = nameOf(frame);
    const Stamp stamp = stampNow(frame, name.steps++, rank_);
    if (frame.offence != Offence::none && Inspector::wants(frame)) inspector_.inspect(frame, stamp, name, calls_, lane);
}

bool Slots::write(const Frame& frame, Lane& lane) {
    names_.updatePreferences();
    const std::uint64_t lossesBefore = scheduler_.losses();
    Name& name = nameOf(frame);
    names_.list(name, ++calls_);
    const Stamp stamp = stampNow(frame, name.steps++, rank_);
    const bool isSummarized = Inspector::wants(frame) && inspector_.inspect(frame, stamp, name, calls_, lane);
    if (frame.isOnDemand && !name.preferred) return true;

    name.previousCall = std::exchange(name.lastCall, calls_);
    const Clock::time_point now = now_();
    const std::int64_t bytes = frameBytes(frame);
    if (Entry* entry = scheduler_.place(name, bytes, lane, now)) {
        entry->used = entry->region->used = now;
        fill(*entry, frame, bytes, stamp, isSummarized, lane);
    }
    return scheduler_.losses() == lossesBefore && !hasForgottenLoss_;
}

void Slots::fill(Entry& entry, const Frame& frame, std::int64_t bytes, const Stamp& stamp, bool isSummarized,
                 Lane& lane) {
    const Name& name = *entry.name;
    Region& region = *entry.region;
    Slot& slot = table().slots[entry.slot];
    slot.frame.exchange(0);
    try {
        copyFrame(frame, static_cast<char*>(region.block.data.get()) + entry.offset, lane);
        lane.signal(table().done[entry.slot], static_cast<std::uint32_t>(calls_));
        entry.frame = calls_;
        entry.stream = lane.stream;

        const std::size_t length = describe(frame, stamp, table().descriptions[entry.slot], isSummarized);
        slot.contents = {name.firstCall, region.index, region.number, entry.offset, bytes, length};
    } catch (...) {
        // A part of the copy may be in the stream, with nothing to say when it is done.
        arena_.disown(entry);
        region.state = Region::State::closed;
        throw;
    }
    slot.frame.store(calls_, std::memory_order_release);
    name.record->newest.store(calls_, std::memory_order_release);
}

void Slots::announce(const std::function<bool(const BlockOffer&, const Descriptor&)>& send) {
    // They are sent in the order in which they were made.
    if (arena_.regions().empty() || arena_.regions().back().announced) return;
    for (Region& region : arena_.regions()) {
        if (region.announced) continue;
        const bool isNeeded = region.block.data && region.state != Region::State::abandoned;
        if (isNeeded &&
            !send({region.index, region.number, region.block.bytes, region.block.gpu}, region.block.descriptor))
            return;
        region.announced = true;
        region.block.descriptor = {};
    }
}

bool Slots::hasDelivered(std::uint64_t frame) const {
    return inspector_.hasDelivered(frame) && std::ranges::none_of(names_.all(), [&](const Name& name) {
               return name.firstCall <= frame && name.served() < frame && name.isPending();
           });
}

bool Slots::takeLoss() {
    bool hasLoss = std::exchange(hasForgottenLoss_, false);
    for (Name& name : names_.all()) {
        if (!hasUnreportedLoss(name)) continue;
        name.reportedLoss = name.lastCall;
        hasLoss = true;
    }
    return hasLoss;
}

const Region* Slots::regionOf(const Slot::Contents& contents) const {
    const auto region = std::ranges::find(arena_.regions(), contents.blockNumber, &Region::number);
    return region != arena_.regions().end() && region->block.data ? &*region : nullptr;
}

void Slots::abandon() {
    for (Name& name : names_.all()) {
        scheduler_.release(name);
        names_.unlist(name);
    }
    for (Slot& slot : table().slots) {
        if (slot.held != 0) slot.held = 0;
    }
    budget_.abandon();
    inspector_.abandon();
    table().preferred[0] = 0;
    ++table().preferences;
    takesBeforeReader_ = table().takes;
    hasForgottenLoss_ = false;
}

std::vector<Block> Slots::trim() {
    budget_.setDemands(scheduler_.demands(now_()));
    return budget_.trim(now_());
}

std::int64_t Slots::bytes() const {
    std::int64_t sum = 0;
    for (const Region& region : arena_.regions()) sum += region.block.bytes;
    return sum;
}

}  // namespace cuscope::live
