#pragma once

#include <optional>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

bool isSegmentation(const File& file);

/// A binary, fractional or label-map segmentation, with its frames in their places. Nothing for any other file, or
/// if the frames are asked for as separate images.
std::optional<Part> readSegmentation(Input& input, const ReadOptions& options);

}  // namespace cuscope::io::dicom
