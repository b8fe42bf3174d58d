#include <array>
#include <cmath>

#include "viewer/layers/points/cloud_view.hpp"

namespace cuscope::viewer {

double CloudView::gridStep() const { return std::pow(10.0, std::floor(std::log10(framing.sphere.radius / 2))); }

std::vector<ColoredPoint> CloudView::guideLines() const {
    const Range heights = framing.box[upAxis()];
    const double floor = (upward()[upAxis()] > 0 ? heights.lo : heights.hi) - framing.sphere.centre[upAxis()];
    const double step = gridStep();
    Vec3 middle;
    for (int axis = 0; axis < 3; ++axis) {
        const double offset = axis != upAxis() ? -std::remainder(framing.sphere.centre[axis], step) : floor;
        middle = middle.with(axis, static_cast<float>(offset));
    }

    std::vector<ColoredPoint> lines;
    const auto half = static_cast<int>(std::ceil(framing.sphere.radius / step));
    const auto along = [&](int axis, double cells) { return Vec3{}.with(axis % 3, static_cast<float>(cells * step)); };
    for (int i = -half; i <= half; ++i) {
        for (const int turn : {1, 2}) {
            for (const int end : {-half, half})
                lines.push_back(
                    {middle + along(upAxis() + turn, i) + along(upAxis() + 3 - turn, end), rgba8(52, 57, 66)});
        }
    }
    constexpr std::array colours{rgba8(235, 90, 80), rgba8(90, 200, 100), rgba8(90, 150, 255)};
    for (int axis = 0; axis < 3; ++axis) {
        for (const double cells : {0.0, half / 3.0}) lines.push_back({middle + along(axis, cells), colours[axis]});
    }
    return lines;
}

std::vector<Overlay::Line> CloudView::guideLinesIn(Extent size) const {
    const glm::dmat4 matrix = toClip(size);
    const auto inClipSpace = [&](Vec3 p) { return matrix * glm::dvec4(p.x, p.y, p.z, 1); };
    const auto inPixels = [&](glm::dvec4 p) {
        return glm::dvec2(size.x, size.y) * glm::dvec2(p.w + p.x, p.w - p.y) / (2 * p.w);
    };
    const std::vector<ColoredPoint> ends = guideLines();
    std::vector<Overlay::Line> lines;
    for (std::size_t i = 0; i < ends.size(); i += 2) {
        glm::dvec4 from = inClipSpace(ends[i].position);
        glm::dvec4 to = inClipSpace(ends[i + 1].position);
        // Cut at the four sides and the near plane. A point is inside a plane where their product is not negative.
        bool isSeen = true;
        for (const glm::dvec4 plane :
             {glm::dvec4(0, 0, 1, 1), {1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}}) {
            const double a = glm::dot(plane, from);
            const double b = glm::dot(plane, to);
            isSeen &= a >= 0 || b >= 0;
            if ((a < 0) != (b < 0)) (a < 0 ? from : to) = glm::mix(from, to, a / (a - b));
        }
        if (isSeen && std::isfinite(glm::distance(inPixels(from), inPixels(to))))
            lines.push_back({inPixels(from), inPixels(to), ends[i].color});
    }
    return lines;
}

}  // namespace cuscope::viewer
