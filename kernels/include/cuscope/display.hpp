#pragma once

#include <cuscope/view.hpp>

namespace cuscope {

/// Whether the last of two or four channels is alpha, opaque at an integer type's maximum or at 1.
enum class Alpha {
    automatic,  ///< Only in a view of u8.
    keep,
    premultiplied,  ///< The colours have been multiplied by it. The pixels' alpha is straight all the same.
    opaque          ///< No channel is alpha.
};

/// `grey` leaves colours as they are. The others show one channel, or the mean of the colour channels.
enum class Colormap {
    grey,
    viridis,
    turbo,
    diverging,  ///< Blue below zero and red above. The range is widened to be symmetric.
    magma,
    inferno,
    twilight  ///< Cyclic, for angles: both ends have the same colour.
};

/// How samples become colours: the range is mapped to 0..1, and the fields below apply in their order.
/// One channel is grey, two are red and green, and a fourth that is not alpha is not shown.
struct Display {
    Display() = default;
    Display(Range values) : range(values) {}
    Display(double lo, double hi) : range{lo, hi} {}

    Range range;
    float exposure = 0;  ///< Stops.
    float offset = 0;    ///< Added, on the scale where 1 is white.
    bool srgb = false;   ///< Encode linear light.
    float gamma = 1;     ///< Above 1 brightens.
    Colormap colormap = Colormap::grey;
    Alpha alpha = Alpha::automatic;

    /// Paints a pixel magenta if it covers a NaN and cyan if it covers an infinity. Otherwise those are clamped,
    /// NaN to black.
    bool markNonFinite = false;

    /// Applies after the offset and before sRGB. If the ends of the scale have the same sign, equal ratios of values
    /// are equal steps. Otherwise a share t of the scale becomes log(1 + 9999 t) / log(10000), which spreads four
    /// decades. The diverging map does that on each side of its centre.
    bool logarithmic = false;
};

}  // namespace cuscope
