#pragma once

#include <cstddef>

#include "viewer/io/formats/tiff_page.hpp"

namespace cuscope::io {

/// Decodes the file's current page, which is `page`, into packed memory of `page.shape()`.
void decodeTiffPage(const TiffFile& file, const TiffPage& page, std::byte* destination, const ReadOptions& options);

}  // namespace cuscope::io
