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

}  // namespace cuscope::viewer
