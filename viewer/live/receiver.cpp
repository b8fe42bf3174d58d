#include "viewer/live/receiver.hpp"

#include <cstring>
#include <utility>

#include "interop/src/text.hpp"
#include "kernels/src/engine.hpp"
#include "viewer/live/block.hpp"
#include "viewer/live/claim.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/spare_buffers.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope::live {
namespace {

using Clock = std::chrono::steady_clock;

/// The viewer's mapping of a slot's block.
struct Mapped {
    std::shared_ptr<void> data;
    std::uint64_t block = 0;
    std::int64_t bytes = 0;
    Memory memory = Memory::host;
};

/// It has no data if this viewer cannot map the block.
Mapped map(const Message& message, const Descriptor& descriptor, [[maybe_unused]] std::optional<int> device) {
    if (!descriptor) return {};
    if (message.gpu == GpuId{}) return {mapHostBlock(descriptor, message.bytes), message.block, message.bytes};
#if CUSCOPE_HAS_CUDA
    try {
        if (device && idOfGpu(*device) == message.gpu && succeeded(cudaSetDevice(*device)))
            return {mapDeviceBlock(descriptor, message.bytes, *device), message.block, message.bytes, Memory::device};
    } catch (const MachineError&) {
        return {};
    }
#endif
    return {};
}

void explain(const Socket& socket, Reply::Kind kind, std::string_view reason) {
    const Reply reply{kind, static_cast<std::uint32_t>(reason.size())};
    const std::string message = std::string(reinterpret_cast<const char*>(&reply), sizeof reply).append(reason);
    socket.offer(message.data(), message.size(), {});
}

class Receiver {
public:
    Receiver(const Socket& socket, const Reception& reception) : socket_(socket), reception_(reception) {}

    void run() {
        try {
            greet();
            for (;;) {
                const Clock::time_point round = table_ ? nextRound() : Clock::now() + std::chrono::hours(1);
                while (Clock::now() < round && socket_.waitUntil(round)) readMessage();
                takeRound();
            }
        } catch (const Disconnected&) {
            // The memory outlives the program.
            takeRound();
        }
    }

private:
    /// All programs keep the same beat, so that the window draws their frames together.
    Clock::time_point nextRound() const {
        const Clock::time_point now = Clock::now();
        return now + (reception_.period - now.time_since_epoch() % reception_.period);
    }

    void reply(Reply::Kind kind, std::uint32_t value = 0) const {
        const Reply message{kind, value};
        socket_.write(&message, sizeof message);
    }

    void greet() {
        Hello hello;
        const Descriptor table = socket_.receive(&hello, sizeof hello);
        if (hello.greeting != magic) throw InputError("it does not speak cuscope's protocol");
        if (hello.version != protocolVersion) {
            throw InputError(concat("it speaks version ", hello.version, " of the protocol, and this viewer version ",
                                    protocolVersion));
        }
        if (!table) return askForBytes();
        table_ = std::static_pointer_cast<Table>(mapHostBlock(table, sizeof(Table)));
    }

    void askForBytes() {
        table_.reset();
        mapped_ = {};
        reply(Reply::Kind::sendBytes, static_cast<std::uint32_t>(reception_.period.count()));
    }

    void readMessage() {
        Message message;
        const Descriptor attached = socket_.receive(&message, sizeof message);
        if (message.kind == Message::Kind::frame) return readFrame();
        if (message.kind != Message::Kind::block || message.slot >= slotCount)
            throw InputError("a message is of no known kind");
        if (!table_) return;
        mapped_[message.slot] = map(message, attached, reception_.device);
        if (!mapped_[message.slot].data) askForBytes();
    }

    void readFrame() {
        FrameHeader header;
        socket_.read(&header, sizeof header);
        std::int64_t unread = header.bytes;
        hasRoomFor([&] {
            checkSizes(header, reception_.sizeLimit);
            const std::shared_ptr<void> bytes = cpuEngine().allocate(std::max<std::int64_t>(header.bytes, 1));
            socket_.read(bytes.get(), std::exchange(unread, 0));
            reception_.prepare(frameOf(header, bytes.get(), Memory::host), bytes)();
        });
        for (std::array<char, 1 << 16> ignored; unread > 0; unread -= std::ssize(ignored))
            socket_.read(ignored.data(), std::min<std::int64_t>(unread, std::ssize(ignored)));
        reply(Reply::Kind::taken);
    }

    void takeRound() {
        spares_.trim(reception_.period);
        if (!table_) return;
        for (std::size_t slot = 0; slot < slotCount; ++slot) {
            if (mapped_[slot].block != (*table_)[slot].block) mapped_[slot] = {};
        }
        std::vector<std::uint64_t> served;
        while (const std::optional<Claim> claim = Claim::next(*table_, served)) {
            const Mapped& from = mapped_[claim->slot()];
            if (!from.data || from.block != claim->block()) continue;  // Its message is on the way.
            const FrameHeader& header = claim->header();
            if (header.bytes > from.bytes) throw InputError("a frame is larger than its slot");
            const bool shown = hasRoomFor([&] {
                checkSizes(header, reception_.sizeLimit);
                const std::shared_ptr<const void> copy = startCopy(from, header.bytes);
                const Reception::Delivery deliver = reception_.prepare(frameOf(header, copy.get(), from.memory), copy);
                if (claim->isIntact()) deliver();
            });
            if (claim->isIntact()) claim->finish(shown);
        }
    }

    /// Each wait for the GPU takes it from the program once more, so a device copy is left to the one in `prepare`.
    std::shared_ptr<const void> startCopy(const Mapped& from, std::int64_t bytes) {
        const std::int64_t room = std::max<std::int64_t>(bytes, 1);
        std::shared_ptr<void> to = from.memory == Memory::host ? cpuEngine().allocate(room) : spares_.take(room);
        if (from.memory == Memory::host) std::memcpy(to.get(), from.data.get(), bytes);
#if CUSCOPE_HAS_CUDA
        if (from.memory == Memory::device) {
            check(cudaMemcpyAsync(to.get(), from.data.get(), bytes, cudaMemcpyDeviceToDevice, cudaStreamPerThread),
                  "copy a frame");
        }
#endif
        return to;
    }

    /// A frame that this machine has no room for is skipped, and the program goes on.
    template <class Work>
    bool hasRoomFor(const Work& work) {
        std::string reason = "out of memory";
        try {
            work();
            return true;
        } catch (const MachineError& error) {
            reason = error.what();
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
        }
        const bool isNew = std::exchange(lastReason_, reason) != reason;
        if (isNew) reception_.complain("a live frame was skipped: " + reason);
        if (isNew || !table_) explain(socket_, Reply::Kind::skipped, reason);
        return false;
    }

    const Socket& socket_;
    const Reception& reception_;
    std::shared_ptr<Table> table_;
    std::array<Mapped, slotCount> mapped_;
    SpareBuffers spares_;
    std::string lastReason_;
};

}  // namespace

void receive(const Socket& socket, const Reception& reception) {
    try {
        Receiver(socket, reception).run();
    } catch (const std::exception& error) {
        const std::string_view reason = error.what();
        reception.complain(concat("a program was dropped: ", reason));
        explain(socket, Reply::Kind::dropped, reason);
    }
    socket.shutDown();
}

}  // namespace cuscope::live
