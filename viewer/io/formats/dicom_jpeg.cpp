#include <cuscope/error.hpp>

#include <fmt/core.h>
#include <gdcmDataElement.h>
#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmTrace.h>

#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>

#include "viewer/io/formats/dicom_pixels.hpp"

// GDCM asserts that a stream agrees with what it is told, so it is told what the stream's own header says.
namespace cuscope::io::dicom {
namespace {

struct StreamHeader {
    Extent size{0, 0};
    int channels = 0;
    int precision = 0;  ///< Bits in a sample.
    bool isSigned = false;
    bool planar = false;  ///< The decoder gives one channel after another.
};

[[noreturn]] void throwUndecodable() { throwDamaged("DICOM", "a compressed frame does not decode"); }

/// JPEG and JPEG-LS share their markers.
StreamHeader readJpegHeader(Input& input) {
    constexpr std::uint32_t startOfImage = 0xffd8;
    constexpr int startOfScan = 0xda;
    constexpr int startOfLsFrame = 0xf7;
    if (input.big(2) != startOfImage) throwUndecodable();
    StreamHeader header;
    bool ls = false;
    while (true) {
        if (input.byte() != 0xff) throwUndecodable();
        while (input.peek() == 0xff) input.byte();
        const int marker = input.byte();
        const std::int64_t start = input.position();
        const std::int64_t length = input.big(2);
        if (length < 2) throwUndecodable();
        if (marker == startOfScan) {
            header.planar = ls && input.byte() < header.channels;
            return header;
        }
        if ((marker >= 0xc0 && marker <= 0xc3) || marker == startOfLsFrame) {
            ls = marker == startOfLsFrame;
            header.precision = input.byte();
            header.size.y = input.big(2);
            header.size.x = input.big(2);
            header.channels = input.byte();
        }
        input.seek(start + length);
    }
}

/// `input` is at the SIZ segment's length.
StreamHeader readJpeg2000Header(Input& input) {
    input.skip(4);
    StreamHeader header{.size = {input.big(4), input.big(4)}};
    header.size.x -= input.big(4);
    header.size.y -= input.big(4);
    input.skip(16);  // The tiles.
    header.channels = static_cast<int>(input.big(2));
    const int depth = input.peek();
    header.precision = (depth & 0x7f) + 1;
    header.isSigned = (depth & 0x80) != 0;
    for (int c = 0; c < header.channels; ++c) {
        if (input.byte() != depth || input.big(2) != 0x0101)
            throw InputError("JPEG 2000 channels that differ are not supported");
    }
    return header;
}

/// From the first marker to the last, without padding or the boxes of a JP2 file.
std::string_view codeStream(Codec codec, std::string_view stream) {
    const std::size_t start = stream.find(codec == Codec::jpeg2000 ? "\xff\x4f\xff\x51" : "\xff\xd8");
    const std::size_t end = stream.rfind("\xff\xd9");
    if (start == std::string_view::npos) throwUndecodable();
    if (end == std::string_view::npos || end < start) throwTruncated();
    return stream.substr(start, end + 2 - start);
}

StreamHeader readHeader(Codec codec, std::string_view stream) {
    std::stringbuf buffer{std::string(stream), std::ios::in};
    Input input(buffer);
    if (codec != Codec::jpeg2000) return readJpegHeader(input);
    input.skip(4);
    return readJpeg2000Header(input);
}

std::unique_ptr<gdcm::ImageCodec> makeDecoder(Codec codec, const StreamHeader& header) {
    static std::once_flag silenced;
    std::call_once(silenced, [] {
        gdcm::Trace::WarningOff();
        gdcm::Trace::ErrorOff();
    });
    std::unique_ptr<gdcm::ImageCodec> decoder;
    switch (codec) {
        case Codec::jpeg: decoder = std::make_unique<gdcm::JPEGCodec>(); break;
        case Codec::jpegLs: decoder = std::make_unique<gdcm::JPEGLSCodec>(); break;
        case Codec::jpeg2000: decoder = std::make_unique<gdcm::JPEG2000Codec>(); break;
    }
    const std::array<unsigned, 3> size{static_cast<unsigned>(header.size.x), static_cast<unsigned>(header.size.y), 1};
    decoder->SetNumberOfDimensions(2);
    decoder->SetDimensions(size.data());
    // Told that colours are YBR, it leaves them as stored.
    using Photometric = gdcm::PhotometricInterpretation;
    decoder->SetPhotometricInterpretation(header.channels == 1   ? Photometric::MONOCHROME2
                                          : codec == Codec::jpeg ? Photometric::YBR_FULL
                                                                 : Photometric::RGB);
    // The allocated bits pick one of three builds of libjpeg, and the wrong one complains on stderr.
    const int bits = header.precision;
    const int allocated = bits <= 8 ? 8 : bits <= 12 && codec == Codec::jpeg ? 12 : bits <= 16 ? 16 : 32;
    decoder->SetPixelFormat(gdcm::PixelFormat(header.channels, allocated, bits, bits - 1, header.isSigned ? 1 : 0));
    return decoder;
}

gdcm::DataElement decode(gdcm::ImageCodec& decoder, std::string_view stream) {
    std::string even(stream);
    even.resize(even.size() + even.size() % 2);
    gdcm::Fragment fragment;
    fragment.SetByteValue(even.data(), static_cast<std::uint32_t>(even.size()));
    const auto fragments = gdcm::SequenceOfFragments::New();
    fragments->AddFragment(fragment);
    gdcm::DataElement packed(gdcm::Tag(0x7fe0, 0x0010));
    packed.SetValue(*fragments);

    gdcm::DataElement decoded;
    try {
        if (decoder.Decode(packed, decoded) && decoded.GetByteValue() != nullptr) return decoded;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (...) {  // It throws strings as well as exceptions.
        throwUndecodable();
    }
    throwUndecodable();
}

}  // namespace

void decodeJpeg(Codec codec, std::string_view stream, const Shape& stored, std::byte* samples) {
    stream = codeStream(codec, stream);
    const StreamHeader header = readHeader(codec, stream);
    const int size = sizeOf(stored.type);
    if (header.size != stored.size || header.channels != stored.channels || header.precision < 1 ||
        header.precision > std::min(8 * size, codec == Codec::jpeg2000 ? 32 : 16)) {
        throwDamaged("DICOM", fmt::format("a compressed frame is {}x{}x{} of {} bits, unlike its header", header.size.x,
                                          header.size.y, header.channels, header.precision));
    }
    const gdcm::DataElement decoded = decode(*makeDecoder(codec, header), stream);
    const char* bytes = decoded.GetByteValue()->GetPointer();
    const std::int64_t pixels = stored.size.count();
    const int decodedSize = header.precision <= 8 ? 1 : header.precision <= 16 ? 2 : 4;
    if (std::uint32_t{decoded.GetByteValue()->GetLength()} < pixels * stored.channels * decodedSize) throwUndecodable();

    if (decodedSize == size && !header.planar) {
        std::memcpy(samples, bytes, stored.bytes());
        return;
    }
    std::memset(samples, 0, stored.bytes());
    std::byte* low = samples + (std::endian::native == std::endian::big ? size - decodedSize : 0);
    for (std::int64_t i = 0; i < pixels * stored.channels; ++i) {
        const std::int64_t from = header.planar ? i % stored.channels * pixels + i / stored.channels : i;
        std::memcpy(low + i * size, bytes + from * decodedSize, decodedSize);
    }
}

}  // namespace cuscope::io::dicom
