#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// Decodes each of a file's frames, in stored order, to its place: packed samples of the shape `format.decoded`.
void readFrames(File& file, const PixelFormat& format, std::span<std::byte* const> places);

/// Decodes the first `count` frames one at a time, and gives `use` the number and the samples of each.
void forEachFrame(File& file, const PixelFormat& format, std::size_t count,
                  const std::function<void(std::size_t, const std::byte*)>& use);

enum class Codec { jpeg, jpegLs, jpeg2000 };

/// Decodes one frame to packed samples of the shape `stored`. A build without the decoders throws a MachineError.
void decodeJpeg(Codec codec, std::string_view frame, const Shape& stored, std::byte* samples);

}  // namespace cuscope::io::dicom
