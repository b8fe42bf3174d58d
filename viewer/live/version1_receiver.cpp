#include <cuscope/handle.hpp>

#include <algorithm>
#include <map>

#include "viewer/live/block.hpp"
#include "viewer/live/intake.hpp"
#include "viewer/live/version1.hpp"

namespace cuscope::live::version1 {
namespace {

/// A writer can win the race for a slot only between the search and the hold.
constexpr int attempts = 8;

void release(Slot* slot) noexcept { slot->held = 0; }

bool isDue(const Slot& slot, std::uint64_t frame) {
    return frame > slot.taken && slot.done == static_cast<std::uint32_t>(frame);
}

/// As a write, this cannot be seen before the reads that it vouches for.
bool isIntact(Slot& slot, std::uint64_t frame) { return slot.frame.fetch_add(0) == frame; }

class Receiver {
public:
    explicit Receiver(Intake& intake) : intake_(intake), socket_(intake.socket()), reception_(intake.reception()) {}

    void run(const Descriptor& table) {
        if (table) table_ = std::static_pointer_cast<Table>(mapHostBlock(table, sizeof(Table)));
        if (!table) askForBytes();
        intake_.serve([this] { readMessage(); }, [this](bool) { takeRound(); });
    }

private:
    /// Where the last frame of a name was, so that its loss can be taken back.
    struct Delivered {
        std::uint64_t key = 0;
        std::uint64_t frame = 0;
    };

    void askForBytes() {
        table_.reset();
        mapped_ = {};
        const Reply reply{Reply::Kind::sendBytes, static_cast<std::uint32_t>(reception_.period.count())};
        intake_.outbox().post(bytesOf(reply));
    }

    void readMessage() {
        Message message;
        const Descriptor attached = socket_.receive(&message, sizeof message);
        if (message.kind == Message::Kind::frame) return readFrame();
        if (message.kind != Message::Kind::block || message.slot >= mapped_.size())
            throw InputError("a message is of no known kind");
        if (!table_) return;
        mapped_[message.slot] = intake_.map({message.slot, message.block, message.bytes, message.gpu}, attached);
        if (!mapped_[message.slot].data) askForBytes();
    }

    /// The program counts no steps and tells no time, so these are the viewer's.
    Frame decode(const FrameHeader& header, const Payload& payload) {
        Frame frame = frameOf(header, payload, reception_.sizeLimit);
        frame.stamp = stampNow(frame, intake_.announce(frame.name), 0);
        return frame;
    }

    void readFrame() {
        FrameHeader header;
        socket_.read(&header, sizeof header);
        std::int64_t unread = header.bytes;
        const auto work = [&] {
            const Frame frame = decode(header, intake_.readPayload(unread));
            intake_.deliver(frame.name, reception_.prepare(frame), [&outbox = intake_.outbox()] {
                outbox.post(Reply::Kind::skipped, "it is past the viewer's --memory-budget");
            });
        };
        intake_.hasRoomFor(work, true);
        intake_.discard(unread);
        intake_.outbox().post(Reply::Kind::taken);
    }

    void takeRound() {
        if (!table_) return;
        std::multimap<std::uint64_t, std::uint64_t> keysByFirstFrame;
        for (std::size_t index = 0; index < mapped_.size(); ++index) {
            const Slot& slot = (*table_)[index];
            if (mapped_[index].number != slot.block) mapped_[index] = {};
            if (isDue(slot, slot.frame)) keysByFirstFrame.emplace(slot.firstFrame, slot.key);
        }
        std::vector<std::uint64_t> served;
        for (const auto& [firstFrame, key] : keysByFirstFrame) {
            if (std::ranges::count(served, key) > 0) continue;
            served.push_back(key);
            for (int attempt = 0; attempt < attempts && !takeNewest(key);) ++attempt;
        }
    }

    /// False if the writer got to the slot first.
    bool takeNewest(std::uint64_t key) {
        Slot* newest = nullptr;
        std::uint64_t number = 0;
        for (Slot& slot : *table_) {
            const std::uint64_t frame = slot.frame;
            if (slot.key != key || frame <= number || !isDue(slot, frame)) continue;
            newest = &slot;
            number = frame;
        }
        if (newest == nullptr) return true;

        const detail::Handle<Slot*, release> hold(newest);
        newest->held = 1;
        const FrameHeader header = newest->header;
        const std::uint64_t block = newest->block;
        if (newest->key != key || !isIntact(*newest, number)) return false;
        const MappedBlock& from = mapped_[newest - table_->data()];
        if (from.data && from.number == block) take(*newest, {key, number}, header, from);
        return true;
    }

    void take(Slot& slot, const Delivered& which, const FrameHeader& header, const MappedBlock& from) {
        const auto tellOfLoss = [table = table_, &slot, number = which.frame] { slot.skipped = number; };
        bool isWhole = true;
        const bool shown = intake_.hasRoomFor([&] {
            const Frame frame = decode(header, intake_.startCopy(intake_.locate(from, 0, header.bytes)));
            const Reception::Delivery delivery = reception_.prepare(frame);
            isWhole = isIntact(slot, which.frame);
            if (!isWhole) return;
            intake_.deliver(frame.name, delivery, tellOfLoss);
            forgetLosses(which.key);
            delivered_[&slot - table_->data()] = which;
        });
        if (!shown) tellOfLoss();
        for (Slot& sibling : *table_) {
            if (isWhole && sibling.key == which.key) sibling.taken = which.frame;
        }
    }

    /// A newer frame of the name has made up for them.
    void forgetLosses(std::uint64_t key) {
        for (std::size_t index = 0; index < delivered_.size(); ++index) {
            Delivered& older = delivered_[index];
            if (older.key != key) continue;
            (*table_)[index].skipped.compare_exchange_strong(older.frame, 0);
            older = {};
        }
    }

    Intake& intake_;
    const Socket& socket_;
    const Reception& reception_;
    std::shared_ptr<Table> table_;
    std::array<MappedBlock, std::tuple_size_v<Table>> mapped_;
    std::array<Delivered, std::tuple_size_v<Table>> delivered_;
};

}  // namespace

void receive(Intake& intake, const Descriptor& table) { Receiver(intake).run(table); }

}  // namespace cuscope::live::version1
