#pragma once

#include <cuscope/tensor.hpp>
#include <cuscope/video_frame.hpp>
#include <cuscope/view.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace cuscope::io {

/// Where a volume lies in the patient's LPS frame: x grows to the left, y to the back and z to the head.
struct Orientation {
    std::array<std::array<double, 3>, 3> axes;  ///< The unit direction of each voxel axis.
    std::array<double, 3> origin;               ///< The centre of voxel (0, 0, 0), in millimetres.
};

/// The colour of each point of a cloud: packed u8 RGB, N x 1, in its own storage.
struct Colours {
    View view;
    std::shared_ptr<const void> storage;
};

/// What a file holds, in its own type, and what the file says about showing it.
struct Decoded {
    Kind kind = Kind::image;

    /// The first item. An image has one slice; points are one row, perhaps empty, of x, y, z and any intensity.
    View view;

    /// A batch is several items like `view`, `itemStride` bytes apart.
    std::int64_t items = 1;
    std::int64_t itemStride = 0;

    /// The items are time points.
    bool sequence = false;

    /// Keeps the samples alive.
    std::shared_ptr<const void> storage;

    /// Only for points, where the file has them.
    std::optional<Colours> colours;

    /// Set in place of `view` by a file that holds YCbCr, which takes a kernel to turn into colours.
    std::optional<VideoFrame> video;

    /// The last channel is straight alpha: opaque at an integer type's maximum, or at 1.
    bool alpha = false;

    /// With `alpha`: the colours are stored already multiplied by it, as floating-point formats have them.
    bool premultiplied = false;

    /// The samples are linear light, and are sRGB-encoded for display.
    bool linearLight = false;

    /// Black and white, where the format defines them. Otherwise they follow from the type and the values.
    std::optional<Range> range;

    /// Low values are shown white. The samples are as stored.
    bool inverted = false;

    /// Millimetres between texel centres: positive and finite.
    std::array<double, 3> spacing{1, 1, 1};

    /// Only where the file gives an anatomical one.
    std::optional<Orientation> orientation;

    /// What a segmentation calls its values.
    std::map<std::int64_t, std::string> labelNames;

    /// How the file was read, for the user: "PNG", or "NumPy (3, 300, 451) as CHW".
    std::string reading;
};

}  // namespace cuscope::io
