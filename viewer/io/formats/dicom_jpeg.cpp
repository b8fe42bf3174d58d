#include "viewer/io/formats/dicom_jpeg.hpp"

#include <fmt/format.h>

#include "viewer/io/formats/dicom_pixels.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io::dicom {
namespace {

/// From the first marker to the last, without padding or the boxes of a JP2 file.
std::string_view codeStream(Codec codec, std::string_view frame) {
    const std::size_t start = frame.find(codec == Codec::jpeg2000 ? "\xff\x4f\xff\x51" : "\xff\xd8");
    const std::size_t end = frame.rfind("\xff\xd9");
    if (start == std::string_view::npos) throwUndecodable("it does not start as its transfer syntax says");
    if (end == std::string_view::npos || end < start) throwTruncated();
    return frame.substr(start, end + 2 - start);
}

/// The bits in a sample, from the segment that starts the frame.
int jpegPrecision(std::string_view stream) {
    const auto byteAt = [&](std::size_t place) { return static_cast<std::uint8_t>(stream[place]); };
    for (std::size_t place = 2; place + 4 < stream.size();) {
        const int marker = byteAt(place) == 0xff ? byteAt(place + 1) : 0xff;
        const bool startsFrame = marker >> 4 == 0xc && marker != 0xc4 && marker != 0xcc;
        if (startsFrame) return byteAt(place + 4);
        place += marker == 0xff ? 1 : 2 + (byteAt(place + 2) << 8 | byteAt(place + 3));
    }
    throwUndecodable("it has no frame header");
}

}  // namespace

void throwUndecodable(std::string_view cause) {
    throwDamaged("DICOM", fmt::format("a compressed frame does not decode: {}", trimmed(cause)));
}

void FrameTarget::checkMatches(const Extent& size, std::int64_t channels, std::int64_t precision) const {
    if (size == shape.size && channels == shape.channels && precision <= 8 * sizeOf(shape.type)) return;
    throwDamaged("DICOM", fmt::format("a compressed frame is {}x{}x{} of {} bits, unlike its header", size.x, size.y,
                                      channels, precision));
}

void decodeJpeg(Codec codec, std::string_view frame, const Shape& stored, std::byte* samples) {
    const std::string_view stream = codeStream(codec, frame);
    const FrameTarget target{stored, samples};
    if (codec == Codec::jpegLs) return decodeJpegLs(stream, target);
    if (codec == Codec::jpeg2000) return decodeJpeg2000(stream, target);
    const int bits = jpegPrecision(stream);
    (bits <= 8 ? decodeJpeg8 : bits <= 12 ? decodeJpeg12 : decodeJpeg16)(stream, target);
}

}  // namespace cuscope::io::dicom
