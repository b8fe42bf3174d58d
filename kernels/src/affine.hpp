#pragma once

#include <cuscope/vec3.hpp>

#include "interop/src/element.hpp"

namespace cuscope {

/// The first three rows of a 4x4 matrix. It works in doubles, since a survey's coordinates have more digits than a
/// float holds.
struct Affine {
    double rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

    CUSCOPE_SHARED double coordinate(int axis, double x, double y, double z) const {
        return rows[axis][0] * x + rows[axis][1] * y + rows[axis][2] * z + rows[axis][3];
    }

    CUSCOPE_SHARED Vec3 operator()(double x, double y, double z = 0) const {
        return {static_cast<float>(coordinate(0, x, y, z)), static_cast<float>(coordinate(1, x, y, z)),
                static_cast<float>(coordinate(2, x, y, z))};
    }
};

}  // namespace cuscope
