#include "viewer/io/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

namespace cuscope::io {
namespace {

View turned(const View& stored, Corner corner) {
    const View transposed = stored.permuted(1, 0, 2);
    switch (corner) {
        case Corner::topLeft: break;
        case Corner::topRight: return stored.flipped(0);
        case Corner::bottomRight: return stored.flipped(0).flipped(1);
        case Corner::bottomLeft: return stored.flipped(1);
        case Corner::leftTop: return transposed;
        case Corner::rightTop: return transposed.flipped(0);
        case Corner::rightBottom: return transposed.flipped(0).flipped(1);
        case Corner::leftBottom: return transposed.flipped(1);
    }
    return stored;
}

}  // namespace

Corner cornerNumbered(int number) { return number >= 1 && number <= 8 ? static_cast<Corner>(number) : Corner::topLeft; }

Corner exifCorner(std::string_view block) {
    if (block.empty()) return Corner::topLeft;
    const std::string marked = std::string(exifMark).append(block);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(marked.data()), marked.size()),
        &exif_data_unref);
    // The other directories describe the thumbnail and the camera.
    const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->size < 2) return Corner::topLeft;
    const ExifByteOrder order = exif_data_get_byte_order(exif.get());
    const bool wide = entry->format == EXIF_FORMAT_LONG && entry->size >= 4;
    return cornerNumbered(wide ? exif_get_slong(entry->data, order) : exif_get_short(entry->data, order));
}

Raster upright(const Raster& stored, Corner corner) {
    if (corner == Corner::topLeft) return stored;
    const View source = turned(stored.view(), corner);
    Raster result({source.type, source.size, source.channels});
    const std::int64_t texel = source.channels * sizeOf(source.type);

    // A transposing copy touches one source row for each column, so a band of columns keeps those rows in cache.
    constexpr std::int64_t band = 128;
    for (std::int64_t z = 0; z < source.size.z; ++z) {
        for (std::int64_t left = 0; left < source.size.x; left += band) {
            const std::int64_t right = std::min(left + band, source.size.x);
            for (std::int64_t y = 0; y < source.size.y; ++y) {
                std::byte* row = result.row(y, z);
                for (std::int64_t x = left; x < right; ++x)
                    std::memcpy(row + x * texel, source.address(x, y, z), texel);
            }
        }
    }
    return result;
}

}  // namespace cuscope::io
