#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"
#include "viewer/io/geometry.hpp"

namespace cuscope::io::dicom {

/// Millimetres within which two frames are at one position.
constexpr double samePosition = 1e-3;

/// How far a slice may lie from its even place, as a fraction of the gap. Positions are stored rounded.
constexpr double gapTolerance = 0.1;

/// The frames at each distance along the normal.
using Levels = std::map<double, std::vector<std::int64_t>>;

/// Of the frames with these indices, which are parallel and have positions. A level keeps their order.
Levels levelsOf(const std::vector<Frame>& frames, const std::vector<std::int64_t>& indices);

bool haveEvenGaps(const Levels& levels);
bool repeatEvenly(const Levels& levels);

/// True if a slice lies further beside the first than the rounding of positions and directions explains.
bool liesBeside(const Frame& slice, const Frame& first);

/// Throws the InputError for frames that can only be shown one by one.
[[noreturn]] void throwNoVolume(std::string_view cause);

/// Frames put in order: ascending along the normal, and then by echo and in time.
struct Stack {
    std::vector<std::int64_t> order;  ///< The frame at each place.
    std::int64_t slices = 1;
    std::int64_t times = 1;
    double gap = 1;  ///< The mean of the millimetres from a texel to the one in the next slice.

    /// Under a tilted gantry the third axis is not square to the slices.
    std::optional<Orientation> orientation;

    /// Says so if the slices are tilted or unevenly spaced.
    std::string irregularity;

    /// Refuses frames that do not make volumes of equally many parallel slices, unless they are to be `separateImages`.
    static Stack of(const std::vector<Frame>& frames, bool separateImages);
};

}  // namespace cuscope::io::dicom
