#pragma once

#include <deque>

#include "viewer/live/frame_codec.hpp"
#include "viewer/live/listener.hpp"
#include "viewer/live/outbox.hpp"
#include "viewer/live/requests.hpp"
#include "viewer/live/spare_buffers.hpp"

namespace cuscope::live {

/// The viewer's mapping of a program's block.
struct MappedBlock {
    std::shared_ptr<void> data;
    std::uint64_t number = 0;
    std::int64_t bytes = 0;
    Memory memory = Memory::host;
};

/// What the viewer does with one program's frames, whichever version of the protocol brings them.
class Intake {
public:
    using Clock = std::chrono::steady_clock;

    Intake(const Socket& socket, const Reception& reception, Requests& requests)
        : socket_(socket), reception_(reception), requests_(requests), outbox_(socket) {}
    Intake(const Intake&) = delete;
    Intake& operator=(const Intake&) = delete;
    ~Intake();

    const Socket& socket() const { return socket_; }
    const Reception& reception() const { return reception_; }
    const Requests& requests() const { return requests_; }
    Outbox& outbox() { return outbox_; }

    /// Reads messages, and takes a round in each period, until the program has gone. The last round comes after that.
    void serve(const std::function<void()>& readMessage, const std::function<void(bool isLast)>& takeRound);

    /// It has no data if this viewer cannot map the block.
    MappedBlock map(const BlockOffer& offer, const Descriptor& descriptor) const;

    /// A frame's bytes where they lie in a block.
    Payload locate(const MappedBlock& from, std::int64_t offset, std::int64_t bytes) const;

    /// Copies them out of the block. On a device the copy is still being made, in the thread's own stream.
    /// It goes to the host if the GPU has no room.
    Payload startCopy(const Payload& from);

    /// Reads a frame's `unread` bytes from the socket, and sets that to zero. It stays as it is if there is no room.
    Payload readPayload(std::int64_t& unread) const;
    void discard(std::int64_t bytes) const;

    /// False if `work` found no room on this machine. The frame is then skipped, and the program goes on.
    /// It is told why if the reason is new, or `alwaysExplain` is set.
    bool hasRoomFor(const std::function<void()>& work, bool alwaysExplain = false);

    /// Gives the count of this name's deliveries.
    std::int64_t announce(const std::string& name);

    /// Calls `delivery`, and from then on `tellOfLoss`, on any thread, if the viewer drops that frame.
    void deliver(const std::string& name, const Reception::Delivery& delivery, std::function<void()> tellOfLoss);

    std::vector<std::string> names() const { return {order_.begin(), order_.end()}; }

private:
    const Socket& socket_;
    const Reception& reception_;
    Requests& requests_;
    Outbox outbox_;
    SpareBuffers spares_;
    std::string lastReason_;
    std::deque<std::string> order_;
    std::unordered_map<std::string, std::int64_t> deliveries_;
};

}  // namespace cuscope::live
