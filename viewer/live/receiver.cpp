#include "viewer/live/receiver.hpp"

#include <span>

#include "interop/src/text.hpp"
#include "viewer/live/block.hpp"
#include "viewer/live/intake.hpp"
#include "viewer/live/table_reader.hpp"
#include "viewer/live/version1.hpp"

namespace cuscope::live {
namespace {

using Clock = std::chrono::steady_clock;

/// While nobody looks and the GPU is busy, only one round in so many takes frames, which then serve only the history.
constexpr int unseenRounds = 10;

/// A program with more than this in its blocks may be short of room, so its frames are taken in every round. Names that
/// take turns always fill more.
constexpr std::int64_t fewBytes = 384 << 20;

/// All programs keep the same beat, so that their frames share one redraw.
bool isInThisBeat(Clock::time_point time, Clock::duration beat) {
    return Clock::now().time_since_epoch() / beat == time.time_since_epoch() / beat;
}

/// The viewer's end of version 2.
class Receiver {
public:
    explicit Receiver(Intake& intake) : intake_(intake), socket_(intake.socket()), reception_(intake.reception()) {}

    void run(const Descriptor& table) {
        if (table) {
            table_ = std::static_pointer_cast<Table>(mapHostBlock(table, sizeof(Table)));
            reader_.emplace(*table_);
        } else {
            askForBytes();
        }
        passOnPreferences();
        intake_.serve([this] { readMessage(); }, [this](bool isLast) { takeRound(isLast); });
    }

private:
    void askForBytes() {
        reader_.reset();
        table_.reset();
        mapped_ = {};
        trapBlocks_ = {};
        preferred_.reset();
        intake_.outbox().post(Reply::Kind::sendBytes, bytesOf(static_cast<std::uint32_t>(reception_.period.count())));
    }

    void passOnPreferences() {
        std::optional<std::vector<std::uint64_t>> wanted = intake_.requests().preferred();
        // Bytes may cross a network, which is spared while nobody looks.
        if (wanted && !reader_ && !intake_.requests().isSeen) wanted->clear();
        if (!wanted || wanted == preferred_ || (!reader_ && !intake_.outbox().retry())) return;
        preferred_ = std::move(wanted);
        if (reader_) return reader_->prefer(*preferred_);
        std::string hashes;
        for (const std::uint64_t hash : *preferred_) hashes += bytesOf(hash);
        intake_.outbox().post(Reply::Kind::prefer, hashes);
    }

    /// Reads from a message that has `unread` bytes left.
    void readPart(void* to, std::uint64_t bytes, std::int64_t& unread) const {
        if (bytes > static_cast<std::uint64_t>(unread)) throw InputError("a message is too short");
        socket_.read(to, bytes);
        unread -= static_cast<std::int64_t>(bytes);
    }

    std::string readText(std::uint64_t bytes, std::size_t longest, std::int64_t& unread) const {
        if (bytes > longest) throw InputError("a name or a description is too long");
        std::string text(bytes, '\0');
        readPart(text.data(), bytes, unread);
        return text;
    }

    void readMessage() {
        Message message;
        const Descriptor attached = socket_.receive(&message, sizeof message);
        std::int64_t unread = message.bytes;
        if (unread < 0) throw InputError("a message has a negative size");
        if (message.kind == Message::Kind::block) readBlock(mapped_, attached, unread);
        if (message.kind == Message::Kind::trapBlock) readBlock(trapBlocks_, attached, unread);
        if (message.kind == Message::Kind::name) intake_.announce(readText(unread, longestSourceName, unread));
        if (message.kind == Message::Kind::frame) readFrame(unread);
        if (message.kind == Message::Kind::summaries) readSummaries(unread);
        intake_.discard(unread);
        if (message.kind == Message::Kind::frame || message.kind == Message::Kind::summaries)
            intake_.outbox().post(Reply::Kind::taken);
    }

    void readBlock(std::span<MappedBlock> blocks, const Descriptor& attached, std::int64_t& unread) {
        BlockOffer offer;
        readPart(&offer, sizeof offer, unread);
        if (offer.index >= blocks.size()) throw InputError("a block has no place in the table");
        if (!table_) return;
        blocks[offer.index] = intake_.map(offer, attached);
        if (!blocks[offer.index].data) askForBytes();
    }

    void readSummaries(std::int64_t& unread) {
        std::vector<Summary> summaries;
        while (unread > 0 && summaries.size() < summaryCount) {
            SummaryStart start;
            readPart(&start, sizeof start, unread);
            summaries.push_back({readText(start.nameBytes, longestSourceName, unread),
                                 {start.step, start.time, 0, start.call},
                                 start.findings});
        }
        summarize(summaries);
    }

    void summarize(const std::vector<Summary>& summaries) {
        for (const Summary& summary : summaries) {
            validate(summary.stamp);
            intake_.announce(summary.name);
        }
        if (reception_.summarize) reception_.summarize(summaries);
    }

    void readFrame(std::int64_t& unread) {
        FrameStart start;
        readPart(&start, sizeof start, unread);
        const std::string description = readText(start.descriptionBytes, longestDescription, unread);
        const auto tellOfLoss = [&outbox = intake_.outbox(), id = start.id] {
            outbox.post(Reply::Kind::lost, bytesOf(id));
        };
        const bool shown = intake_.hasRoomFor([&] {
            const Frame frame = frameOf(description, intake_.readPayload(unread), reception_.sizeLimit);
            intake_.announce(frame.listedName());
            intake_.deliver(frame.listedName(), reception_.prepare(frame), tellOfLoss);
        });
        if (!shown) tellOfLoss();
    }

    bool canRoundWait() const {
        const Requests& requests = intake_.requests();
        if (!requests.isSeen) return isInThisBeat(lastRound_, longestRoundPeriod);
        return requests.isSparing && isInThisBeat(lastRound_, Clock::duration(longestRoundPeriod) / 2);
    }

    bool takesFramesSeldom() const {
        std::int64_t bytes = 0;
        for (const MappedBlock& block : mapped_) bytes += block.bytes;
        return !intake_.requests().isSeen && intake_.requests().isSparing && bytes <= fewBytes;
    }

    void takeRound(bool isLast) {
        passOnPreferences();
        if (!reader_) return;
        const bool isUrgent = isLast || table_->flushes != 0;
        if (!isUrgent && canRoundWait()) return;
        lastRound_ = Clock::now();
        ++table_->rounds;
        for (std::size_t block = 0; block < blockCount; ++block) {
            if (mapped_[block].number != table_->blocks[block]) mapped_[block] = {};
        }
        // Each frame takes the GPU from the program for a moment, so those that are off screen get little time.
        const Clock::duration timeForOffScreen = reception_.period / 8;
        if (isUrgent || reader_->awaitsFirstFrame() || !takesFramesSeldom()) {
            takeFrames(isLast, timeForOffScreen);
        } else if (!isInThisBeat(lastFrames_, unseenRounds * longestRoundPeriod)) {
            takeFrames(isLast, unseenRounds * timeForOffScreen);
        }
        takeInspections(isLast);
    }

    void takeFrames(bool isLast, Clock::duration timeForOffScreen) {
        lastFrames_ = Clock::now();
        const bool isWatched = preferred_ && !isLast;
        reader_->round([this](const std::string& name) { intake_.announce(name); },
                       [&](const Claim& claim) {
                           takeInspections(isLast);
                           take(claim);
                       },
                       isWatched ? lastFrames_ + timeForOffScreen : Clock::time_point::max());
    }

    /// They are taken before each frame too, so that none comes after a later frame of its name.
    void takeInspections(bool isLast) {
        reader_->offerInspections([this](const std::vector<Summary>& summaries) { summarize(summaries); },
                                  [this](const TrappedFrame& caught) { return take(caught); }, isLast);
    }

    bool take(const TrappedFrame& caught) {
        const MappedBlock& from = trapBlocks_.at(caught.block().value());
        if (!from.data) return false;  // Its message is on the way.
        intake_.hasRoomFor([&] {
            const Payload payload = intake_.startCopy(intake_.locate(from, 0, caught.bytes()));
            const Frame frame = frameOf(caught.description(), payload, reception_.sizeLimit);
            const Reception::Delivery delivery = reception_.prepare(frame);
            if (caught.isIntact()) intake_.deliver(frame.listedName(), delivery, [] {});
        });
        return true;
    }

    Frame frameIn(const Claim& claim, const Payload& slot) {
        const bool isParked =
            slot.memory == Memory::device && reception_.parks && reception_.parks(reader_->nameOf(claim), slot.bytes);
        Frame frame = frameOf(claim.description(), isParked ? slot : intake_.startCopy(slot), reception_.sizeLimit);
        frame.isInSlot = isParked;
        return frame;
    }

    void take(const Claim& claim) {
        const Slot::Contents& at = claim.contents();
        if (at.blockIndex >= blockCount) throw InputError("a block has no place in the table");
        const MappedBlock& from = mapped_[at.blockIndex];
        if (!from.data || from.number != at.blockNumber) return;  // Its message is on the way.

        bool isWhole = true;
        const auto tellOfLoss = [table = table_, id = claim.id()] { markLost(*table, id); };
        const bool shown = intake_.hasRoomFor([&] {
            try {
                const Frame frame = frameIn(claim, intake_.locate(from, at.offset, at.bytes));
                const Reception::Delivery delivery = reception_.prepare(frame);
                isWhole = claim.isIntact();
                if (isWhole) intake_.deliver(frame.listedName(), delivery, tellOfLoss);
            } catch (const InputError&) {
                // The details of a frame that was overwritten meanwhile make no sense.
                isWhole = claim.isIntact();
                if (isWhole) throw;
            }
        });
        if (!shown) tellOfLoss();
        if (isWhole) claim.finish();
    }

    Intake& intake_;
    const Socket& socket_;
    const Reception& reception_;
    std::shared_ptr<Table> table_;
    std::optional<TableReader> reader_;
    Clock::time_point lastRound_;
    Clock::time_point lastFrames_;
    std::array<MappedBlock, blockCount> mapped_;
    std::array<MappedBlock, trapBlockCount> trapBlocks_;
    std::optional<std::vector<std::uint64_t>> preferred_;  ///< As the program was last told.
};

void greetAndServe(Intake& intake) {
    Hello hello;
    const Descriptor table = intake.socket().receive(&hello, sizeof hello);
    if (hello.greeting != magic) throw InputError("it does not speak cuscope's protocol");
    if (hello.version == 1) return version1::receive(intake, table);
    if (hello.version == protocolVersion) return Receiver(intake).run(table);
    throw InputError(
        concat("it speaks version ", hello.version, " of the protocol, and this viewer version ", protocolVersion));
}

}  // namespace

void receive(const Socket& socket, const Reception& reception, Requests& requests) {
    Intake intake(socket, reception, requests);
    try {
        greetAndServe(intake);
    } catch (const Disconnected&) {  // NOLINT(bugprone-empty-catch): it went without a word.
    } catch (const std::exception& error) {
        reception.complain(concat("a program was dropped: ", error.what()));
        intake.outbox().post(Reply::Kind::dropped, error.what());
    }
    socket.shutDown();
    if (const std::vector<std::string> names = intake.names(); reception.ended && !names.empty())
        reception.ended(names);
}

}  // namespace cuscope::live
