#include "viewer/session/embedded_session.hpp"

#include <fmt/format.h>

#include "interop/src/view_rules.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/sources/prepare.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope {

void Snapshot::savePng(const std::filesystem::path& path) const {
    if (std::ssize(rgba) != 4 * size.count()) throw InputError("a snapshot has four bytes for each pixel");
    io::writePng(path, View::packed(rgba.data(), Type::u8, size, 4, Memory::host));
}

namespace viewer {
namespace {

/// Nothing for the host.
std::optional<int> deviceOf([[maybe_unused]] const Tensor& tensor) {
#if CUSCOPE_HAS_CUDA
    if (tensor.memory == Memory::device && elementCount(tensor) > 0) return deviceAt(tensor.data);
#endif
    return std::nullopt;
}

}  // namespace

EmbeddedSession::EmbeddedSession(const Backend& backend, std::shared_ptr<const Opener> opener)
    : library_(std::move(opener), usualMemoryBudget, false), session_(library_, backend, usualMemoryBudget) {
    if (backend.memory() == Memory::device) device_ = backend.device;
}

std::shared_ptr<void> EmbeddedSession::enter() const {
#if CUSCOPE_HAS_CUDA
    if (device_) return std::make_shared<DeviceScope>(*device_);
#endif
    return nullptr;
}

SourceId EmbeddedSession::set(const live::Frame& frame, cudaStream_t stream) {
    std::vector<const Part*> parts{&frame.part};
    for (const auto& [name, member] : attachments) parts.push_back((frame.part.*member).get());
    for (const Part* part : parts) {
        const std::optional<int> device = part != nullptr ? deviceOf(part->tensor) : std::nullopt;
        if (device && device_ && device != device_)
            throw InputError(fmt::format("the samples are on GPU {}, and this viewer uses GPU {}", *device, *device_));
        if (device) device_ = device;
    }
    const std::shared_ptr<void> scope = enter();
    session_.receive();  // What has been chosen since the last call must not be the one to make room.
    session_.inbox.post(frame.sourceName(), arrived(borrow(frame.part, stream), {}, frame.container()));
    session_.receive();
    return idOf(frame.sourceName());
}

SourceId EmbeddedSession::idOf(std::string_view name) const {
    if (const SourceId id = session_.library.find(std::string(name), Origin::live)) return id;
    throw InputError(fmt::format("there is no source named \"{}\"", name));
}

std::string describeCurrent(Session& session, const InfoRequest& request) {
    if (session.current == 0) throw InputError("there is no source");
    // A file that was dropped on the window may still be loading.
    session.library.settle(session.neededSources());
    const auto frameOf = [&](SourceId id) {
        const Source& source = session.library[id];
        if (source.failure) source.failure->raise();
        return source.frame;
    };
    const auto frame = frameOf(session.current);
    std::optional<Differences> differences;
    if (session.reference != 0 && session.reference != session.current)
        differences = Differences::of(comparisonFor(request, frame, frameOf(session.reference), session.stream));
    return infoOf(session.library[session.current].name, *frame, request, differences, session.stream);
}

Snapshot snapshotOf(const Array& pixels) {
    const auto* first = static_cast<const std::uint8_t*>(pixels.view.data);
    return {pixels.view.size, {first, first + packedBytes(pixels.view)}};
}

}  // namespace viewer
}  // namespace cuscope
