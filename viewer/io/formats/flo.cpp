#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {

Part readFlo(Input& input, const ReadOptions& options) {
    input.skip(4);
    const auto length = [&] { return static_cast<std::int32_t>(input.little(4)); };
    const Shape shape{Type::f32, {length(), length()}, 2};
    checkClaim(shape, shape.bytes(), input, options);

    Raster raster(shape);
    input.read(raster.data(), shape.bytes());
    toNativeOrder(raster.data(), shape.bytes(), Type::f32, std::endian::little);

    // The format calls a vector unknown if either component is beyond this.
    constexpr float longestKnown = 1e9F;
    std::int64_t unknown = 0;
    auto* flow = raster.row<float>(0);
    for (std::int64_t i = 0; i < shape.size.count(); ++i, flow += 2) {
        if (std::abs(flow[0]) > longestKnown || std::abs(flow[1]) > longestKnown) {
            flow[0] = flow[1] = std::numeric_limits<float>::quiet_NaN();
            ++unknown;
        }
    }

    Part field = raster.toImage("Middlebury flow");
    field.alpha = false;
    if (unknown > 0)
        field.note = fmt::format("unknown flow is read as NaN: {} of {} vectors", unknown, shape.size.count());
    return field;
}

}  // namespace cuscope::io
