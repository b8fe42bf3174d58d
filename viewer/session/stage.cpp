#include "viewer/session/stage.hpp"

#include <fmt/format.h>

#include "interop/src/view_rules.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/live_sources.hpp"
#include "viewer/sources/live_content.hpp"

#if CUSCOPE_HAS_CUDA
#include "viewer/live/guest.hpp"
#endif

namespace cuscope {

void Snapshot::savePng(const std::filesystem::path& path) const {
    if (std::ssize(rgba) != 4 * size.count()) throw InputError("a snapshot has four bytes for each pixel");
    io::writePng(path, View::packed(rgba.data(), Type::u8, size, 4, Memory::host));
}

namespace viewer {
namespace {

/// Nothing for the host.
std::optional<int> deviceOf([[maybe_unused]] const View& view) {
#if CUSCOPE_HAS_CUDA
    if (view.memory == Memory::device && view.size.x > 0) return live::deviceAt(view.data);
#endif
    return std::nullopt;
}

}  // namespace

Stage::Stage(const Backend& backend) : startup_({}), session_(startup_.begin(backend)) {
    if (backend.memory() == Memory::device) device_ = backend.device;
}

std::shared_ptr<void> Stage::enter() const {
#if CUSCOPE_HAS_CUDA
    if (device_) return std::make_shared<DeviceScope>(*device_);
#endif
    return nullptr;
}

void Stage::set(std::string_view name, const Samples& samples, cudaStream_t stream, const SourceOptions& options) {
    const live::Frame frame = live::readFrame(name, samples, options);
    for (const std::optional<TensorReading>& part : {std::optional(frame.samples), frame.labels, frame.colours}) {
        const std::optional<int> device = part ? deviceOf(part->view) : std::nullopt;
        if (device && device_ && device != device_)
            throw InputError(fmt::format("the samples are on GPU {}, and this viewer uses GPU {}", *device, *device_));
        if (device) device_ = device;
    }
    const std::shared_ptr<void> scope = enter();
    putFrame(session_, frame.name, borrow(frame, stream));
}

std::size_t Stage::indexOf(std::string_view name) const {
    if (const std::optional<std::size_t> index = session_.library.find(name, Origin::live)) return *index;
    throw InputError(fmt::format("there is no source named \"{}\"", name));
}

Snapshot snapshotOf(const Array& pixels) {
    const auto* first = static_cast<const std::uint8_t*>(pixels.view.data);
    return {pixels.view.size, {first, first + packedBytes(pixels.view)}};
}

}  // namespace viewer
}  // namespace cuscope
