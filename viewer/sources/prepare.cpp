#include "viewer/sources/prepare.hpp"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "interop/src/text.hpp"
#include "viewer/sources/cloud.hpp"

namespace cuscope::viewer {
namespace {

/// NV12 becomes u8, and P010 u16 so that its ten bits survive.
template <class T>
void decodeVideo(Part& part, const VideoFrame& video, Type type) {
    const VideoDecoder decoder(video);
    const auto samples = std::make_shared<std::vector<T>>();
    samples->reserve(3 * video.size.count());
    for (std::int64_t y = 0; y < video.size.y; ++y) {
        for (std::int64_t x = 0; x < video.size.x; ++x) {
            const auto [r, g, b] = decoder.colour(x, y);
            for (const float value : {r, g, b}) {
                samples->push_back(
                    static_cast<T>(std::lrint(clamped(value, 0.f, 1.f) * std::numeric_limits<T>::max())));
            }
        }
    }
    part.tensor = packedTensor(samples->data(), type, {video.size.y, video.size.x, 3}, Memory::host);
    part.axes = Axes::parse("hwc");
    part.storage = samples;
}

/// Changes a part, and its labels and colours too.
template <class Change>
Part withCompanions(Part part, const Change& change) {
    for (std::shared_ptr<const Part>* companion : {&part.labels, &part.colours}) {
        if (*companion) *companion = std::make_shared<Part>(change(**companion));
    }
    return change(std::move(part));
}

Part copied(Part part, cudaStream_t stream) {
    if (elementCount(part.tensor) == 0) return part;
    const auto [copy, out] = allocateLike(part, part.tensor.type);
    pack(part.tensor, out, stream);
    part.tensor = copy.tensor;
    part.storage = copy.storage;
    return part;
}

Frame frameOf(Part part, cudaStream_t stream) {
    Frame frame = measure(std::move(part), stream);
    if (frame.kind() == Kind::points) packColours(frame, stream);
    frame.lookupColours = copyTo(frame.tensor.memory, std::as_bytes(std::span(frame.lookupTable)), stream);
    if (!frame.depth) return frame;

    const std::shared_ptr<const Part> colours = std::exchange(frame.colours, nullptr);
    const DepthOptions depth = *frame.depth;
    frame.colormap = frame.colormap.value_or(Colormap::turbo);
    frame.plain = false;
    Frame points = unprojected(std::make_shared<Frame>(std::move(frame)), depth, stream);
    if (colours) points.colourImage = std::make_shared<Frame>(measure(*colours, stream));
    return points;
}

}  // namespace

Part movedTo(Memory memory, Part part, cudaStream_t stream) {
    if (part.tensor.memory != Memory::host || elementCount(part.tensor) == 0) return part;
    const ByteSpan span = byteSpan(part.tensor);
    const char* first = static_cast<const char*>(part.tensor.data) + span.offset;
    const Array moved =
        engineFor(memory).adopt({View::packed(first, Type::u8, {span.size}, 1, Memory::host), part.storage}, stream);
    part.tensor.data = static_cast<const char*>(moved.view.data) - span.offset;
    part.tensor.memory = memory;
    part.storage = moved.storage;
    return part;
}

std::shared_ptr<const void> copyTo(Memory memory, std::span<const std::byte> bytes, cudaStream_t stream) {
    if (bytes.empty()) return nullptr;
    const auto copy = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
    const Array moved = engineFor(memory).adopt(
        {View::packed(copy->data(), Type::u8, {std::ssize(bytes)}, 1, Memory::host), copy}, stream);
    return {moved.storage, moved.view.data};
}

Frame prepare(Part part, const Backend& backend) {
    if (const std::optional<VideoFrame> video = std::exchange(part.video, std::nullopt)) {
        if (video->encoding == VideoFrame::Encoding::nv12) {
            decodeVideo<std::uint8_t>(part, *video, Type::u8);
        } else {
            decodeVideo<std::uint16_t>(part, *video, Type::u16);
        }
    }
    try {
        const cudaStream_t stream = backend.enter();
        const auto move = [&](Part each) { return movedTo(backend.memory(), std::move(each), stream); };
        return frameOf(withCompanions(part, move), stream);
    } catch (const CudaError& error) {
        if (part.tensor.memory != Memory::host) throw;
        Frame frame = frameOf(std::move(part), nullptr);
        frame.note += concat(frame.note.empty() ? "" : ". ", "Shown by the CPU back end: ", error.what());
        return frame;
    }
}

Frame borrow(const Part& part, cudaStream_t stream) {
    Frame frame = frameOf(part, stream);
    frame.lent = std::make_shared<Part>(part);
    return frame;
}

FramePtr arrived(Frame frame, std::optional<Stamp> stamp) {
    frame.arrival = std::chrono::steady_clock::now();
    frame.stamp = stamp;
    frame.plain = true;
    return std::make_shared<Frame>(std::move(frame));
}

FramePtr owned(FramePtr frame, cudaStream_t stream) {
    if (!frame->lent) return frame;
    const auto copy = [&](Part each) { return copied(std::move(each), stream); };
    return arrived(frameOf(withCompanions(*frame->lent, copy), stream), frame->stamp);
}

Part downloaded(const Part& part, cudaStream_t stream) {
    return withCompanions(part, [&](Part each) {
        if (each.tensor.memory == Memory::host || elementCount(each.tensor) == 0) return each;
        const ByteSpan span = byteSpan(each.tensor);
        const char* first = static_cast<const char*>(each.tensor.data) + span.offset;
        const Array host = engineFor(Memory::device).probe(View::packed(first, Type::u8, {span.size}, 1), stream);
        each.tensor.data = static_cast<const char*>(host.view.data) - span.offset;
        each.tensor.memory = Memory::host;
        each.storage = host.storage;
        return each;
    });
}

Part onHost(Part part, cudaStream_t stream) {
    return part.tensor.memory == Memory::host ? part : downloaded(copied(std::move(part), stream), stream);
}

}  // namespace cuscope::viewer
