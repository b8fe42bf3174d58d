#include "viewer/live/intake.hpp"

#include <cstring>
#include <utility>

#include "viewer/live/block.hpp"
#include "viewer/live/gpu_budget.hpp"

namespace cuscope::live {
namespace {

/// A program may make up a new name for every step.
constexpr std::size_t mostNames = 2 * nameCount;

}  // namespace

Intake::~Intake() {
    for (const std::string& name : order_) requests_.forget(name, this);
}

void Intake::serve(const std::function<void()>& readMessage, const std::function<void(bool)>& takeRound) {
    try {
        for (;;) {
            // All programs keep the same beat, so that the window draws their frames together.
            const Clock::time_point now = Clock::now();
            const Clock::time_point round = now + (reception_.period - now.time_since_epoch() % reception_.period);
            while (Clock::now() < round && socket_.waitUntil(round)) readMessage();
            outbox_.retry();
            takeRound(false);
            if (reception_.tidy) reception_.tidy();
            spares_.trim(reception_.period, reception_.spareBytes());
        }
    } catch (const Disconnected&) {
        // The memory outlives the program.
        takeRound(true);
    }
}

MappedBlock Intake::map(const BlockOffer& offer, const Descriptor& descriptor) const {
    if (!descriptor) return {};
    if (offer.gpu == GpuId{}) return {mapHostBlock(descriptor, offer.bytes), offer.number, offer.bytes};
#if CUSCOPE_HAS_CUDA
    try {
        // Another GPU's memory maps too, if this one can reach it as a peer.
        const std::optional<int> device = reception_.device;
        if (device && succeeded(cudaSetDevice(*device)))
            return {mapDeviceBlock(descriptor, offer.bytes, *device), offer.number, offer.bytes, Memory::device};
    } catch (const MachineError&) {
        return {};
    }
#endif
    return {};
}

Payload Intake::locate(const MappedBlock& from, std::int64_t offset, std::int64_t bytes) const {
    if (bytes < 0) throw InputError("a frame has a negative size");
    if (offset < 0 || offset > from.bytes || bytes > from.bytes - offset)
        throw InputError("a frame reaches outside its block");
    checkLimit(bytes, reception_.sizeLimit);
    Payload payload{{from.data, static_cast<const char*>(from.data.get()) + offset}, bytes, from.memory};
#if CUSCOPE_HAS_CUDA
    if (from.memory == Memory::device) payload.stream = cudaStreamPerThread;
#endif
    return payload;
}

/// Each wait for the GPU takes it from the program once more, so a device copy is left to the one in `prepare`.
Payload Intake::startCopy(const Payload& from) {
    const std::int64_t bytes = from.bytes;
    const std::int64_t room = std::max<std::int64_t>(bytes, 1);
    const void* first = from.data.get();
#if CUSCOPE_HAS_CUDA
    if (from.memory == Memory::device && admitsToGpu(room)) {
        std::shared_ptr<void> to = spares_.take(room);
        check(cudaMemcpyAsync(to.get(), first, bytes, cudaMemcpyDeviceToDevice, from.stream), "copy a frame");
        return {std::move(to), bytes, from.memory, from.stream};
    }
#endif
    std::shared_ptr<void> to = cpuEngine().allocate(room);
    if (from.memory == Memory::host) std::memcpy(to.get(), first, bytes);
#if CUSCOPE_HAS_CUDA
    if (from.memory == Memory::device) copyAndWait(to.get(), first, bytes, from.stream);
#endif
    return {std::move(to), bytes};
}

Payload Intake::readPayload(std::int64_t& unread) const {
    if (unread < 0) throw InputError("a frame has a negative size");
    checkLimit(unread, reception_.sizeLimit);
    std::shared_ptr<void> data = cpuEngine().allocate(std::max<std::int64_t>(unread, 1));
    socket_.read(data.get(), unread);
    return {std::move(data), std::exchange(unread, 0)};
}

void Intake::discard(std::int64_t bytes) const {
    for (std::array<char, 1 << 16> ignored; bytes > 0; bytes -= std::ssize(ignored))
        socket_.read(ignored.data(), std::min<std::int64_t>(bytes, std::ssize(ignored)));
}

bool Intake::hasRoomFor(const std::function<void()>& work, bool alwaysExplain) {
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
    if (isNew || alwaysExplain) outbox_.post(Reply::Kind::skipped, reason);
    return false;
}

std::int64_t Intake::announce(const std::string& name) {
    if (const auto known = deliveries_.find(name); known != deliveries_.end()) return known->second;
    if (name.empty() || name.size() > longestSourceName || name.find('\0') != std::string::npos)
        throw InputError("a name is empty, too long or has a zero in it");
    if (order_.size() == mostNames) {
        requests_.forget(order_.front(), this);
        deliveries_.erase(order_.front());
        order_.pop_front();
    }
    order_.push_back(name);
    deliveries_[name] = 0;
    if (reception_.announce) reception_.announce(name);
    return 0;
}

void Intake::deliver(const std::string& name, const Reception::Delivery& delivery, std::function<void()> tellOfLoss) {
    announce(name);
    ++deliveries_[name];
    requests_.setSender(name, this, std::move(tellOfLoss));
    delivery();
}

}  // namespace cuscope::live
