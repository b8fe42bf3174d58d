#pragma once

#include "viewer/base/part.hpp"

// OpenEXR and PFM hold photographs, but also depth, disparity and flow. These choose how such a file is first shown.
namespace cuscope::io {

/// For floats that measure something. If a far value such as 1e10 marks the background, the range leaves it out.
Part asMeasurements(Part image);

/// For floats that a file calls colour or luminance. They are linear light unless their values say otherwise.
Part asLightOrMeasurements(Part image);

}  // namespace cuscope::io
