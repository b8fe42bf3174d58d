#include <charls/charls.h>

#include <memory>

#include "viewer/io/formats/dicom_jpeg.hpp"

namespace cuscope::io::dicom {
namespace {

template <class Value>
void decodeAs(charls::jpegls_decoder& decoder, const FrameTarget& target) {
    const std::int64_t pixels = target.shape.size.count();
    const int channels = target.shape.channels;
    const std::int64_t bytes = product({pixels, channels, sizeof(Value)});
    const bool interleaved = channels == 1 || decoder.interleave_mode() != charls::interleave_mode::none;
    if (interleaved && bytes == target.shape.bytes()) return decoder.decode(target.samples, bytes);

    const std::shared_ptr<std::byte> buffer = allocate(bytes);
    decoder.decode(buffer.get(), static_cast<std::size_t>(bytes));

    const auto* values = reinterpret_cast<const Value*>(buffer.get());
    if (interleaved) return target.store(values, pixels * channels, 0, 1);
    for (int c = 0; c < channels; ++c) target.store(values + c * pixels, pixels, c, channels);
}

}  // namespace

void decodeJpegLs(std::string_view stream, const FrameTarget& target) {
    try {
        charls::jpegls_decoder decoder;
        decoder.source(stream.data(), stream.size()).read_header();
        const charls::frame_info frame = decoder.frame_info();
        target.checkMatches({frame.width, frame.height}, frame.component_count, frame.bits_per_sample);
        (frame.bits_per_sample <= 8 ? decodeAs<std::uint8_t> : decodeAs<std::uint16_t>)(decoder, target);
    } catch (const charls::jpegls_error& error) {
        throwUndecodable(error.what());
    }
}

}  // namespace cuscope::io::dicom
