#pragma once

#include <cuscope/points.hpp>

#include <algorithm>
#include <limits>

#include "kernels/src/affine.hpp"
#include "kernels/src/depth_buffer.hpp"
#include "kernels/src/measures.hpp"
#include "kernels/src/numbers.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope {

struct Unprojection {
    View depth;
    DepthCamera camera;
    ColorCamera colour;
    TexturedPoint* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t) const {
        const float stored = static_cast<float>(loadDouble(depth.type, depth.address(x, y))) * camera.scale;
        const float z = stored > 0 && isFinite(stored) ? stored : std::numeric_limits<float>::quiet_NaN();
        const Intrinsics& k = camera.intrinsics;
        const Vec3 p{(static_cast<float>(x) - k.cx) * z / k.fx, (static_cast<float>(y) - k.cy) * z / k.fy, z};

        const Vec3 q = Vec3{dot(colour.rotation[0], p), dot(colour.rotation[1], p), dot(colour.rotation[2], p)} +
                       colour.translation;
        const Intrinsics& c = colour.intrinsics;
        const float u = (c.fx * q.x / q.z + c.cx + 0.5f) / static_cast<float>(colour.size.x);
        const float v = (c.fy * q.y / q.z + c.cy + 0.5f) / static_cast<float>(colour.size.y);
        out[y * depth.size.x + x] = {p, q.z > 0 ? u : -1, q.z > 0 ? v : -1};
    }
};

/// Reads a row of points as floats about the middle of a scene, where they are moved while all their digits are there.
struct CloudReader {
    View points;
    Affine toScene;

    CUSCOPE_SHARED double channel(std::int64_t i, int c) const {
        return loadDouble(points.type, points.address(i, 0, 0, c));
    }

    CUSCOPE_SHARED Vec3 position(std::int64_t i) const { return toScene(channel(i, 0), channel(i, 1), channel(i, 2)); }
};

/// Copies points as packed doubles, and makes all of one NaN if its x, y or z is not finite.
struct PointSifting {
    View points;
    double* out;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t item) const {
        const auto channel = [&](int c) { return loadDouble(points.type, points.address(i, 0, item, c)); };
        const bool finite = isFinite(channel(0)) && isFinite(channel(1)) && isFinite(channel(2));
        double* point = out + (item * points.size.x + i) * points.channels;
        for (int c = 0; c < points.channels; ++c)
            point[c] = finite ? channel(c) : std::numeric_limits<double>::quiet_NaN();
    }
};

/// Makes the vertices of a cloud.
struct PointPainting {
    CloudReader cloud;
    PointColour colour;
    const std::uint8_t* rgb;  ///< Packed.
    Rgba8 plain;
    Numbers values;  ///< The intensities, or the values.
    Affine toWorld;  ///< Heights are measured there, and distances from the cloud's own origin.
    int heightAxis;
    Range range;
    Tone tone;
    ColoredPoint* out;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        out[i] = {cloud.position(i), colourOf(i)};
    }

private:
    CUSCOPE_SHARED Rgba8 colourOf(std::int64_t i) const {
        if (colour == PointColour::plain) return plain;
        if (colour == PointColour::rgb) return rgba8(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
        const double value = valueOf(i);
        if (colour == PointColour::values && !isFinite(value)) return std::isnan(value) ? nanColour : infinityColour;
        return tone.colour(static_cast<float>(255 * (value - range.lo) / (range.hi - range.lo)), 0, 0, 1, 255);
    }

    CUSCOPE_SHARED double valueOf(std::int64_t i) const {
        if (colour == PointColour::intensity || colour == PointColour::values) return values(i);
        const double x = cloud.channel(i, 0);
        const double y = cloud.channel(i, 1);
        const double z = cloud.channel(i, 2);
        if (colour == PointColour::height) return toWorld.coordinate(heightAxis, x, y, z);
        return std::sqrt(x * x + y * y + z * z);
    }
};

struct Splatting {
    const ColoredPoint* points;
    PointProjection projection;
    SplatStyle style;
    DepthBuffer buffer;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        const ColoredPoint point = points[i];
        const Vec3 at = projection(point.position);
        // Written so that a NaN is left out too.
        if (!(at.z >= style.nearest && at.x >= 0 && at.x < static_cast<float>(buffer.width) && at.y >= 0 &&
              at.y < static_cast<float>(buffer.height)))
            return;
        const float reach = static_cast<float>(style.size - 1) / 2;
        const auto left = static_cast<int>(std::floor(at.x - reach));
        const auto top = static_cast<int>(std::floor(at.y - reach));
        for (int y = std::max(top, 0); y < std::min(top + style.size, buffer.height); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + style.size, buffer.width); ++x)
                buffer.draw(x, y, at.z, point.color);
        }
    }
};

/// Finds the nearest point within some pixels of a place.
struct PointSearch : NearestSearch {
    CloudReader cloud;
    PointProjection projection;
    float nearest;
    float x;
    float y;
    float reach;

    CUSCOPE_SHARED Nearest fetch(std::int64_t i, std::int64_t, std::int64_t) const {
        const Vec3 at = projection(cloud.position(i));
        const bool isNear = at.z >= nearest && std::abs(at.x - x) <= reach && std::abs(at.y - y) <= reach;
        return isNear ? Nearest{at.z, i} : Nearest{};
    }
};

}  // namespace cuscope
