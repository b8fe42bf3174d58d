#pragma once

#include <numbers>
#include <variant>

#include "kernels/src/affine.hpp"
#include "kernels/src/cutout.hpp"
#include "kernels/src/depth_buffer.hpp"
#include "kernels/src/instances.hpp"
#include "kernels/src/tone.hpp"

// Each takes a pixel's place in its pane and the colour that it has, and gives the colour that it is to have.
namespace cuscope {

/// Finds the elements of a tensor that is stretched over a picture.
struct Stretch {
    /// From a pane's pixels to the tensor's last, middle and first axis, on which element i reaches from i to i + 1.
    Affine toElements;

    CUSCOPE_SHARED double along(int axis, std::int64_t x, std::int64_t y) const {
        return toElements.coordinate(axis, static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5, 0);
    }

    /// -1 if the pixel is outside.
    CUSCOPE_SHARED std::int64_t indexAlong(int axis, std::int64_t length, std::int64_t x, std::int64_t y) const {
        const double position = along(axis, x, y);
        return position >= 0 && position < static_cast<double>(length) ? static_cast<std::int64_t>(position) : -1;
    }
};

/// A map or a volume, interpolated linearly between the centres of its elements.
struct HeatTint {
    Numbers heat;  ///< (D, H, W).
    Stretch stretch;
    Range range;
    bool hidesLow;  ///< Values below the range are clear.
    Tone tone;
    float opacity;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        std::int64_t below[3];
        double fraction[3];
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t length = heat.shape[2 - axis];
            if (stretch.indexAlong(axis, length, x, y) < 0) return under;
            const double position = clamped(stretch.along(axis, x, y) - 0.5, 0.0, static_cast<double>(length - 1));
            below[axis] = static_cast<std::int64_t>(position);
            fraction[axis] = position - static_cast<double>(below[axis]);
        }
        double value = 0;
        for (int corner = 0; corner < 8; ++corner) {
            double weight = 1;
            for (int axis = 0; axis < 3; ++axis)
                weight *= (corner >> axis & 1) != 0 ? fraction[axis] : 1 - fraction[axis];
            // A corner past the end has no weight, and is not read.
            if (weight > 0)
                value += weight * heat(below[2] + (corner >> 2), below[1] + (corner >> 1 & 1), below[0] + (corner & 1));
        }
        if (std::isnan(value) || (hidesLow && value < range.lo)) return under;
        const auto level = static_cast<float>(255 * (value - range.lo) / (range.hi - range.lo));
        return over(tone.colour(level, 0, 0, 1, 255), under, opacity);
    }
};

/// A stack of masks, each with an outline. Earlier ones lie on top.
struct MaskTint {
    Numbers masks;  ///< (N, H, W).
    Stretch stretch;
    Instances instances;
    float opacity;

    /// A mask may hold probabilities.
    CUSCOPE_SHARED static bool isInside(double value) { return value > 0.5; }

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        // The pixel itself, and its four neighbours.
        std::int64_t rows[5];
        std::int64_t columns[5];
        for (int k = 0; k < 5; ++k) {
            const std::int64_t u = x + (k == 1 ? 1 : k == 2 ? -1 : 0);
            const std::int64_t v = y + (k == 3 ? 1 : k == 4 ? -1 : 0);
            columns[k] = stretch.indexAlong(0, masks.shape[2], u, v);
            rows[k] = stretch.indexAlong(1, masks.shape[1], u, v);
        }
        for (std::int64_t i = masks.rows(); i-- > 0;) {
            int inside = 0;
            while (inside < 5 && rows[inside] >= 0 && columns[inside] >= 0 &&
                   isInside(masks(i, rows[inside], columns[inside])))
                ++inside;
            if (inside > 0) under = over(instances.colourOf(i), under, inside < 5 ? 1 : opacity);
        }
        return under;
    }
};

/// A field of vectors as colours: their lengths, or their directions as hues that pale towards a length of zero.
struct FlowTint {
    Numbers field;  ///< (H, W, 2).
    Stretch stretch;
    double longest;
    bool isWheel;
    Tone tone;
    float opacity;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        const std::int64_t column = stretch.indexAlong(0, field.shape[1], x, y);
        const std::int64_t row = stretch.indexAlong(1, field.shape[0], x, y);
        if (column < 0 || row < 0) return under;
        const auto across = static_cast<float>(field(row, column, 0) / longest);
        const auto down = static_cast<float>(field(row, column, 1) / longest);
        const float share = std::sqrt(across * across + down * down);
        if (!isFinite(share)) return under;
        if (!isWheel) return over(tone.colour(255 * share, 0, 0, 1, 255), under, opacity);
        const float hue = std::atan2(down, across) * (3 / std::numbers::pi_v<float>);
        return over(colourOfHue(hue < 0 ? hue + 6 : hue, clamped(share, 0.f, 1.f)), under, opacity);
    }
};

/// The strokes that have been drawn for a flat picture.
struct StrokeTint {
    DepthBuffer buffer;
    float opacity;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        return over(DepthBuffer::colourOf(buffer.at(x, y)), under, opacity);
    }
};

/// A packed picture of the pane's size.
struct PictureTint {
    const Rgba8* pixels;
    std::int64_t width;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        return over(pixels[y * width + x], under);
    }
};

struct CutoutTint {
    PictureTint picture;
    Cutout cutout;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        return cutout.contains(x, y) ? picture.pixels[y * picture.width + x] : under;
    }
};

using Tint = std::variant<HeatTint, MaskTint, FlowTint, StrokeTint, PictureTint, CutoutTint, DepthShader>;

}  // namespace cuscope
