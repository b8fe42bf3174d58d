#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// Decodes each of a file's frames, in stored order, to its place: packed samples of the shape `format.decoded`.
void readFrames(File& file, const PixelFormat& format, std::span<std::byte* const> places);

enum class Codec { jpeg, jpegLs, jpeg2000 };

/// Decodes one frame to packed samples of the shape `stored`. A build without the decoders throws a MachineError.
void decodeJpeg(Codec codec, std::string_view frame, const Shape& stored, std::byte* samples);

}  // namespace cuscope::io::dicom
