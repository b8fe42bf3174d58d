#include "viewer/layers/guide_lines.hpp"

#include <array>
#include <cmath>

namespace cuscope::viewer {

std::vector<ColoredPoint> guideLines(const Scene& scene) {
    const CloudScene& cloud = scene.cloud.value();
    const int up = cloud.upAxis();
    const Range heights = scene.source->box[up];
    const double floor = (cloud.upward()[up] > 0 ? heights.lo : heights.hi) - cloud.ball.centre[up];
    const double step = gridStepFor(cloud.ball);
    Vec3 middle;
    for (int axis = 0; axis < 3; ++axis) {
        const double offset = axis != up          ? -std::remainder(cloud.ball.centre[axis], step)
                              : std::isnan(floor) ? 0
                                                  : floor;
        middle = middle.with(axis, static_cast<float>(offset));
    }

    std::vector<ColoredPoint> lines;
    const auto half = static_cast<int>(std::ceil(cloud.ball.radius / step));
    const auto along = [&](int axis, double cells) { return Vec3{}.with(axis % 3, static_cast<float>(cells * step)); };
    for (int i = -half; i <= half; ++i) {
        for (const int turn : {1, 2}) {
            for (const int end : {-half, half})
                lines.push_back({middle + along(up + turn, i) + along(up + 3 - turn, end), rgba8(52, 57, 66)});
        }
    }
    constexpr std::array colours{rgba8(235, 90, 80), rgba8(90, 200, 100), rgba8(90, 150, 255)};
    for (int axis = 0; axis < 3; ++axis) {
        for (const double cells : {0.0, half / 3.0}) lines.push_back({middle + along(axis, cells), colours[axis]});
    }
    return lines;
}

}  // namespace cuscope::viewer
