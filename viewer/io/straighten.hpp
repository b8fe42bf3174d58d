#pragma once

#include <functional>
#include <string>
#include <vector>

#include "viewer/io/geometry.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Gives a function that resamples parallel slices onto a square grid with even gaps, which holds all of them.
///
/// `stored` is packed, with its slices on the axis `d`, and `origins` has the centre of each slice's first texel,
/// ascending along the normal of `plane`. The copy has `note`. Its values are interpolated linearly, but labels take
/// the nearest. There is no function if the copy would be above the size limit, or out of all proportion.
std::function<Part()> straightener(const Part& stored, const Orientation& plane, const std::vector<Vector>& origins,
                                   const std::string& note, const ReadOptions& options);

}  // namespace cuscope::io
