#include <bit>
#include <cmath>
#include <string>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/light.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {

Part readPfm(Input& input, const ReadOptions& options) {
    HeaderText header(input, "PFM");
    const std::string magic = header.word();
    const int channels = magic == "Pf" ? 1 : magic == "PF" ? 3 : magic == "PF4" ? 4 : 0;
    if (channels == 0) throwDamaged("PFM", "it starts with " + quote(magic));
    const Shape shape{Type::f32, {header.integer("the width"), header.integer("the height")}, channels};
    const std::string scaleText = header.word();
    header.finish(shape.bytes());

    // Only the sign counts: writers disagree on whether the magnitude multiplies or divides.
    const auto scale = parseNumber<double>(scaleText);
    if (!scale) throwDamaged("PFM", "the scale is " + quote(scaleText));
    checkClaim(shape, shape.bytes(), input, options);

    Raster raster(shape);
    for (std::int64_t y = shape.size.y - 1; y >= 0; --y) input.read(raster.row(y), raster.rowBytes());
    toNativeOrder(raster.data(), shape.bytes(), Type::f32,
                  std::signbit(*scale) ? std::endian::little : std::endian::big);
    return asLightOrMeasurements(raster.toImage("PFM"));
}

}  // namespace cuscope::io
