#include <cuscope/error.hpp>

#include <fmt/format.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// As many bytes as the RIFF header counts.
std::string readContainer(Input& input) {
    const std::string head = input.text(12);
    if (!startsAsWebp(head)) throw InputError("unknown format: it is named as WebP, but does not start as such");
    input.seek(4);
    const std::int64_t bytes = std::int64_t{input.little(4)} + 8;
    if (bytes > input.size()) throwTruncated();
    input.seek(0);
    return input.text(bytes);
}

Corner cornerOf(const WebPDemuxer* chunks) {
    WebPChunkIterator found{};
    if (WebPDemuxGetChunk(chunks, "EXIF", 1, &found) == 0) return Corner::topLeft;
    std::string_view exif(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    // Some writers keep the mark that a JPEG has there.
    if (exif.starts_with(exifMark)) exif.remove_prefix(exifMark.size());
    return exifCorner(exif);
}

/// The demultiplexer has checked that the frame lies inside the canvas.
void decodeFrame(const WebPIterator& frame, Raster& canvas) {
    const Shape& shape = canvas.shape();
    const std::int64_t start = frame.y_offset * canvas.rowBytes() + std::int64_t{frame.x_offset} * shape.channels;
    WebPDecoderConfig config{};
    if (WebPInitDecoderConfig(&config) == 0) throw MachineError("libwebp is not the version that was built against");
    config.output.colorspace = shape.channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {canvas.row<std::uint8_t>(0) + start, static_cast<int>(canvas.rowBytes()),
                            static_cast<std::size_t>(shape.bytes() - start)};
    const VP8StatusCode status = WebPDecode(frame.fragment.bytes, frame.fragment.size, &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status != VP8_STATUS_OK) throwDamaged("WebP", "its coded data is broken");
}

}  // namespace

Part readWebp(Input& input, const ReadOptions& options) {
    const std::string container = readContainer(input);
    const WebPData data{reinterpret_cast<const std::uint8_t*>(container.data()), container.size()};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data), &WebPDemuxDelete);
    WebPIterator frame{};
    if (!chunks || WebPDemuxGetFrame(chunks.get(), 1, &frame) == 0) throwDamaged("WebP", "its chunks hold no picture");
    const std::unique_ptr<WebPIterator, decltype(&WebPDemuxReleaseIterator)> releaser(&frame,
                                                                                      &WebPDemuxReleaseIterator);

    const Extent size{WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_WIDTH),
                      WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_HEIGHT)};
    const bool opaque = frame.has_alpha == 0 && Extent{frame.width, frame.height} == size;
    const Shape shape{Type::u8, size, opaque ? 3 : 4};
    checkClaim(shape, 0, input, options);

    Raster canvas(shape);
    decodeFrame(frame, canvas);
    return upright(canvas, cornerOf(chunks.get()))
        .toImage(frame.num_frames > 1 ? fmt::format("WebP, frame 1 of {}", frame.num_frames) : "WebP");
}

}  // namespace cuscope::io
