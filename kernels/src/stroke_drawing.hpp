#pragma once

#include "kernels/src/strokes.hpp"

namespace cuscope {

/// How strokes reach the pixels of a pane.
struct Pen {
    Rect clip;
    int width = 2;  ///< Pixels. A dot is three times as wide.

    /// Above 0, the strokes are in a scene, and are cut at this depth. Otherwise they are in pixels already.
    float nearest = 0;
    PointProjection projection;

    /// Makes a stroke's ends pixels and a depth. False if there is nothing of it to draw.
    CUSCOPE_SHARED bool project(Stroke& stroke) const {
        if (stroke.colour == 0) return false;
        if (nearest > 0) {
            const Vec3 a = projection.inView(stroke.from);
            const Vec3 b = projection.inView(stroke.to);
            if (a.z < nearest && b.z < nearest) return false;
            const Vec3 cut = a + (nearest - a.z) / (b.z - a.z) * (b - a);
            stroke.from = projection.inPixels(a.z < nearest ? cut : a);
            stroke.to = projection.inPixels(b.z < nearest ? cut : b);
        } else {
            stroke.from.z = stroke.to.z = static_cast<float>(1 + stroke.row);
        }
        const Vec3 span = stroke.to - stroke.from;
        return isFinite(span.x) && isFinite(span.y) && isFinite(span.z);
    }
};

/// Several threads, the lanes, share each stroke. They step along the axis on which it is longer.
template <class Source>
struct StrokeDrawing {
    Source source;
    Pen pen;
    DepthBuffer buffer;
    int lanes;

    CUSCOPE_SHARED void operator()(std::int64_t lane, std::int64_t i, std::int64_t) const {
        Stroke stroke = source(i);
        if (!pen.project(stroke)) return;
        const int along = std::abs(stroke.to.x - stroke.from.x) >= std::abs(stroke.to.y - stroke.from.y) ? 0 : 1;
        const int across = 1 - along;
        const bool isForward = stroke.from[along] <= stroke.to[along];
        const Vec3 a = isForward ? stroke.from : stroke.to;
        const Vec3 b = isForward ? stroke.to : stroke.from;
        const int width = stroke.isDot ? 3 * pen.width + 1 : pen.width;

        const Run run = runOf(a[along], b[along], along, width);
        for (int step = run.first + static_cast<int>(lane); step < run.end; step += lanes) {
            const float offset = static_cast<float>(step) + 0.5f - a[along];
            const float t = clamped(offset / (b[along] - a[along]), 0.f, 1.f);
            const float middle = a[across] + t * (b[across] - a[across]);
            // It is the inverse of the depth that is linear on screen. A line on a surface must lie in front of it.
            const float depth = pen.nearest > 0 ? 0.998f / (1 / a.z + t * (1 / b.z - 1 / a.z)) : a.z;
            const Run brush = runOf(middle, middle, across, width);
            for (int side = brush.first; side < brush.end; ++side) {
                const float aside = static_cast<float>(side) + 0.5f - middle;
                if (stroke.isDot && 4 * (offset * offset + aside * aside) > static_cast<float>(width * width)) continue;
                buffer.draw(along == 0 ? step : side, along == 0 ? side : step, depth, stroke.colour);
            }
        }
    }

private:
    struct Run {
        int first;
        int end;
    };

    /// The pixels along an axis that a brush covers on its way, as far as they are within the clip.
    CUSCOPE_SHARED Run runOf(float from, float to, int axis, int width) const {
        const auto least = static_cast<float>(axis == 0 ? pen.clip.x : pen.clip.y);
        const float most = least + static_cast<float>(axis == 0 ? pen.clip.width : pen.clip.height);
        const float reach = static_cast<float>(width - 1) / 2;
        return {static_cast<int>(clamped(std::floor(from - reach), least, most)),
                static_cast<int>(clamped(std::floor(to - reach) + static_cast<float>(width), least, most))};
    }
};

/// Finds the row whose stroke passes nearest a pixel, and how near. A dot counts as a little nearer than its lines.
template <class Source>
struct StrokeSearch : NearestSearch {
    Source source;
    Pen pen;
    Vec3 pixel;

    CUSCOPE_SHARED Nearest fetch(std::int64_t i, std::int64_t, std::int64_t) const {
        Stroke stroke = source(i);
        if (!pen.project(stroke)) return {};
        const Vec3 span = (stroke.to - stroke.from).with(2, 0);
        const Vec3 offset = (pixel - stroke.from).with(2, 0);
        const float distance = length(offset - clamped(dot(offset, span) / dot(span, span), 0.f, 1.f) * span);
        return {stroke.isDot ? distance - static_cast<float>(2 * pen.width) : distance, stroke.row};
    }
};

}  // namespace cuscope
