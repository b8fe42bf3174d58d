#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "viewer/io/formats/tiff_file.hpp"
#include "viewer/io/raster.hpp"

// GDAL names a value that stands for no measurement, and may leave out the tiles or strips that hold nothing else.
namespace cuscope::io {

/// The current page's.
std::optional<double> noDataOf(const TiffFile& file);

/// True for a tile or a strip of the current page that the file leaves out.
bool isSparse(const TiffFile& file, std::uint32_t block);

/// Fills `bytes` with samples of the value, or with zeros if the type does not have it.
void fillWithNoData(std::byte* samples, std::int64_t bytes, Type type, double noData);

/// Turns the samples of this value into NaN, and returns how many. If there are any, integers become floats.
std::int64_t replaceNoData(Raster& raster, double noData, const ReadOptions& options);

}  // namespace cuscope::io
