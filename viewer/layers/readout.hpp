#pragma once

#include "viewer/layers/layer.hpp"

// Values as the user reads them.

namespace cuscope::viewer {

/// A channel's name and colour: R, G, B and A, x, y and z, or its number if the frame has more than four.
Text nameOfChannel(const Frame& frame, std::int64_t channel);

/// The channels whose values are printed: all of up to four, and else those that are shown.
std::vector<std::int64_t> printedChannels(const Frame& frame, const Reading& reading);

/// The probe's rows for a texel: its index, and its values in each of the subject's tensors.
void describeTexel(Overlay& overlay, const Subject& subject, const Index& element, cudaStream_t stream);

/// The texts of a stored axis's positions, or null if it has none.
const std::vector<std::string>* ticksOf(const Subject& subject, std::optional<std::size_t> axis);

/// The text of a position, cut to a length that fits beside an axis, or else its number.
std::string tickAt(const Subject& subject, std::size_t axis, std::int64_t position);

/// Large if all the digits then fit into the width, since a number that is cut off reads as another.
Overlay::Label::Style styleOfNumber(std::string_view digits, double width, double em);

/// The number of a tick, which ends just left of an axis. One that is too long for the margin reaches over the axis.
Overlay::Label tickLabel(std::string digits, glm::dvec2 onAxis, double em);

/// The round number of at least `least` that is 1, 2 or 5 times a power of ten.
double roundStep(double least);

}  // namespace cuscope::viewer
