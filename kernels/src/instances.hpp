#pragma once

#include "kernels/src/label_shader.hpp"

namespace cuscope {

/// The things that a detector has found in one picture: which of them are shown, and in what colours.
struct Instances {
    Numbers classes;  ///< Each has a row for every instance, or none at all.
    Numbers scores;
    double threshold = -HUGE_VAL;
    Rgba8 colour = 0;  ///< For all of them. With 0, each has that of its class, or else one of its own.

    CUSCOPE_SHARED bool isShown(std::int64_t i) const { return scores.rows() == 0 || !(scores(i) < threshold); }

    /// 0 for one that is not shown.
    CUSCOPE_SHARED Rgba8 colourOf(std::int64_t i) const {
        if (!isShown(i)) return 0;
        return colour != 0 ? colour : labelColour(classes.rows() > 0 ? classes.integer(i) : i + 1);
    }
};

}  // namespace cuscope
