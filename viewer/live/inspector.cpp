#include "viewer/live/inspector.hpp"

#include <algorithm>

#include "interop/src/element.hpp"
#include "viewer/live/fields.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope::live {
namespace {

constexpr std::int64_t smallestBlock = 2 << 20;

bool isBeingFilled(Trap& trap) { return std::atomic_ref(trap.claimed) != std::atomic_ref(trap.sprung).load(); }

}  // namespace

std::uint64_t Inspector::finished() {
    while (finished_ < table_.summariesGiven && table_.hasFindings(finished_ + 1)) ++finished_;
    return finished_;
}

bool Inspector::inspect(const Frame& frame, const Stamp& stamp, const Name& name, std::uint64_t call, Lane& lane) {
    const std::uint64_t number = table_.summariesGiven + 1;
    const bool hasRoom = number - finished() <= summaryCount;
    Inspection inspection{&table_.findings[hasRoom ? number % summaryCount : summaryCount], number};
    if (frame.offence != Offence::none && isFloat(frame.part.tensor.type)) setTrap(frame, stamp, lane, inspection);

    SummaryRecord& record = table_.summaries[number % summaryCount];
    if (hasRoom) record.number.exchange(0);
    lane.inspect(frame.part.tensor, inspection);
    if (!hasRoom) return false;
    record.contents = {{name.index, call}, name.firstCall, stamp.step, stamp.call, stamp.time};
    record.number = number;
    table_.summariesGiven = number;
    return true;
}

void Inspector::setTrap(const Frame& frame, const Stamp& stamp, Lane& lane, Inspection& inspection) {
    const std::size_t index = lane.device ? *lane.device + 1 : 0;
    if (index >= trapCount) throw MachineError(concat("only the first ", trapCount - 1, " GPUs have a trap"));
    if (std::ranges::any_of(table_.traps, [](Trap& trap) { return std::atomic_ref(trap.claimed) != 0; })) return;

    static std::atomic<std::uint64_t> catchNumbers = 0;
    inspection.offence = frame.offence;
    inspection.trap = &table_.traps[index];
    inspection.catchNumber = ++catchNumbers;

    const std::span<char> note(inspection.note.text);
    FieldWriter fields(note);
    const std::int64_t bytes = packedBytes(frame.part.tensor);
    if (const std::optional<std::size_t> place = blockFor(bytes, lane)) {
        inspection.copy = blocks_[*place].block.data.get();
        fields.value(Tag::trapBlock, std::array{static_cast<std::int64_t>(*place), bytes});
    }
    inspection.note.bytes =
        static_cast<std::uint32_t>(fields.size() + describeCatch(frame, stamp, note.subspan(fields.size())));
}

std::optional<std::size_t> Inspector::blockFor(std::int64_t bytes, Lane& lane) {
    std::int64_t largest = 0;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        if (blocks_[i].device != lane.device) continue;
        if (blocks_[i].block.bytes >= bytes) return i;
        largest = blocks_[i].block.bytes;
    }
    std::int64_t& tooLarge = tooLarge_.try_emplace(lane.device, INT64_MAX).first->second;
    for (const std::int64_t size : {std::max({bytes, 2 * largest, smallestBlock}), bytes}) {
        if (size >= tooLarge || blocks_.size() == trapBlockCount) continue;
        try {
            blocks_.push_back({lane.allocate(size), lane.device});
            return blocks_.size() - 1;
        } catch (const MachineError&) {
            tooLarge = size;
        }
    }
    sayOnce("the trap still checks large frames, but has no memory to keep one");
    return std::nullopt;
}

bool Inspector::hasFinished(std::uint64_t summary) {
    return finished() >= summary && std::ranges::none_of(table_.traps, isBeingFilled);
}

bool Inspector::hasDelivered(std::uint64_t call) const {
    const std::uint64_t next = table_.summariesTaken + 1;
    if (next <= table_.summariesGiven && table_.summaries[next % summaryCount].contents.id.number <= call) return false;
    return hasDeliveredTrap();
}

bool Inspector::hasDeliveredTrap() const {
    if (std::ranges::any_of(table_.traps, isBeingFilled)) return false;
    const std::optional<TrappedFrame> caught = TrappedFrame::first(table_);
    return !caught || caught->number() == table_.catchTaken;
}

// A frame on the host is checked at once, so an earlier call on a GPU may yet come before it.
bool Inspector::isDecided() const {
    return std::ranges::any_of(std::span(table_.traps).subspan(1),
                               [](Trap& trap) { return std::atomic_ref(trap.sprung) != 0; });
}

std::optional<TrappedFrame> Inspector::takeNews(bool lastChance) {
    const auto isOld = [this](Trap& trap) { return std::atomic_ref(trap.sprung) == lastNews_; };
    if (lastNews_ != 0 && std::ranges::any_of(table_.traps, isOld)) return std::nullopt;
    std::optional<TrappedFrame> caught = TrappedFrame::first(table_);
    if (!caught || !(lastChance || isDecided() || hasFinished(table_.summariesGiven))) return std::nullopt;
    lastNews_ = caught->number();
    return caught;
}

void Inspector::reset() {
    for (Trap& trap : table_.traps) {
        if (std::atomic_ref(trap.sprung).exchange(0) != 0) std::atomic_ref(trap.claimed) = 0;
    }
}

void Inspector::announce(const std::function<bool(const BlockOffer&, const Descriptor&)>& send) {
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        TrapBlock& each = blocks_[i];
        if (!each.announced) each.announced = send({i, i + 1, each.block.bytes, each.block.gpu}, each.block.descriptor);
    }
}

void Inspector::abandon() {
    for (TrapBlock& each : blocks_) each.announced = false;
    table_.summariesTaken = table_.summariesGiven.load();
    table_.catchTaken = 0;
}

}  // namespace cuscope::live
