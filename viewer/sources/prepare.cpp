#include "viewer/sources/prepare.hpp"

#include <cuscope/error.hpp>

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope::viewer {
namespace {

/// NV12 becomes u8, and P010 u16 so that its ten bits survive.
template <class T>
void decodeVideo(io::Decoded& decoded, const VideoFrame& frame, Type type) {
    const VideoDecoder decoder(frame);
    const auto samples = std::make_shared<std::vector<T>>();
    samples->reserve(3 * frame.size.count());
    for (std::int64_t y = 0; y < frame.size.y; ++y) {
        for (std::int64_t x = 0; x < frame.size.x; ++x) {
            const auto [r, g, b] = decoder.colour(x, y);
            for (const float value : {r, g, b}) {
                samples->push_back(
                    static_cast<T>(std::lrint(clamped(value, 0.f, 1.f) * std::numeric_limits<T>::max())));
            }
        }
    }
    decoded.view = View::packed(samples->data(), type, frame.size, 3, Memory::host);
    decoded.storage = samples;
}

io::Decoded movedTo(Memory memory, io::Decoded decoded, cudaStream_t stream) {
    if (decoded.view.size.x == 0 || decoded.view.memory != Memory::host) return decoded;
    if (decoded.colours) {
        const Array moved = engineFor(memory).adopt({decoded.colours->view, decoded.colours->storage}, stream);
        decoded.colours = {moved.view, moved.storage};
    }
    const ByteSpan span = byteSpan(decoded.view, decoded.items, decoded.itemStride);
    const View bytes =
        View::packed(static_cast<const char*>(decoded.view.data) + span.offset, Type::u8, {span.size}, 1, Memory::host);
    const Array moved = engineFor(memory).adopt({bytes, decoded.storage}, stream);
    decoded.view.data = static_cast<const char*>(moved.view.data) - span.offset;
    decoded.view.memory = memory;
    decoded.storage = moved.storage;
    return decoded;
}

}  // namespace

Content prepare(io::Decoded decoded, const Backend& backend) {
    if (const std::optional<VideoFrame> frame = std::exchange(decoded.video, std::nullopt)) {
        if (frame->encoding == VideoFrame::Encoding::nv12) {
            decodeVideo<std::uint8_t>(decoded, *frame, Type::u8);
        } else {
            decodeVideo<std::uint16_t>(decoded, *frame, Type::u16);
        }
    }
    try {
        const cudaStream_t stream = backend.enter();
        return measure(movedTo(backend.memory(), decoded, stream), stream);
    } catch (const CudaError& error) {
        if (decoded.view.memory != Memory::host) throw;
        Content content = measure(std::move(decoded), nullptr);
        content.note = concat("Shown by the CPU back end: ", error.what());
        return content;
    }
}

}  // namespace cuscope::viewer
