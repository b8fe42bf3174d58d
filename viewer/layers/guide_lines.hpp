#pragma once

#include <vector>

#include "viewer/layers/scene.hpp"

namespace cuscope::viewer {

/// Pairs of ends: a grid of round numbers under a scene's cloud, and the axes at its middle.
std::vector<ColoredPoint> guideLines(const Scene& scene);

}  // namespace cuscope::viewer
