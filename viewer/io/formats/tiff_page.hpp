#pragma once

#include <cuscope/view.hpp>

#include "viewer/io/formats/tiff_file.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {

/// What a page's tags say about its samples. The pages of a volume agree in all of it.
struct TiffPage {
    enum class Colour {
        direct,    ///< Grey, RGB or any number of bands, as stored.
        inverted,  ///< Grey, with white at zero.
        palette,
        indices,  ///< Those of a palette, as stored.
        cmyk,
        lab,
        other  ///< YCbCr and the like, which libtiff turns into 8-bit RGB.
    };
    enum class Alpha { none, straight, premultiplied };

    Extent size;
    int bits = 0;
    int sampleFormat = 0;
    int samples = 0;  ///< Stored for each texel.
    Colour colour = Colour::direct;
    Alpha alpha = Alpha::none;  ///< It is the first sample after the colour's.

    /// The file's current page.
    static TiffPage of(const TiffFile& file);

    /// The type that holds a stored sample, and what the page decodes to. Both throw an InputError for samples that
    /// cannot be shown.
    Type storedType() const;
    Shape shape() const;

    bool operator==(const TiffPage&) const = default;
};

/// The current page is YCbCr that libtiff's JPEG codec can turn into RGB.
bool isJpegYCbCr(const TiffFile& file);

}  // namespace cuscope::io
