#pragma once

#include <cuscope/display.hpp>
#include <cuscope/points.hpp>
#include <cuscope/video_frame.hpp>

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "interop/src/axes.hpp"

namespace cuscope {

/// Where a volume lies in the patient's LPS frame: x grows to the left, y to the back and z to the head.
struct Orientation {
    std::array<std::array<double, 3>, 3> axes;  ///< The unit direction of each voxel axis.
    std::array<double, 3> origin;               ///< The centre of voxel (0, 0, 0), in millimetres.

    /// Which of the file's axes each voxel axis is, and whether in reverse, once they have been put in the patient's
    /// order.
    std::array<int, 3> storedAxes{0, 1, 2};
    std::array<bool, 3> storedFlips{};
};

/// What makes an image a depth image.
struct DepthOptions {
    Intrinsics intrinsics;
    std::optional<float> scale;  ///< Metres for each unit. Unset: 0.001 for integers, and else 1.
};

/// Where one rank's piece lies in a tensor that is split over a job.
struct Shard {
    Index whole;   ///< The shape of all of it.
    Index origin;  ///< The index there of the piece's first element.
};

struct Details;
struct Part;
using PartPtr = std::shared_ptr<const Part>;

/// One tensor of a file or of a program's call, whole and in its own type, with all that is known about it.
struct Part {
    Tensor tensor;
    std::shared_ptr<const void> storage;  ///< Keeps the elements alive. Null if they are a caller's.

    Axes axes;
    bool guessed = false;  ///< Nobody said what the axes are: they follow from the shape alone.
    Index index;           ///< Where the first index axes stand until the user moves them.

    /// The file's format, for the user, as in "PNG". A program's tensor has none.
    std::string format;

    /// The last of two or four channels, or the fourth of more, is alpha: opaque at an integer type's maximum, or at 1.
    bool alpha = false;
    bool premultiplied = false;  ///< With `alpha`: the colours are stored already multiplied by it.
    bool linearLight = false;    ///< The samples are sRGB-encoded for display.
    bool inverted = false;       ///< Low values are shown white. The samples are as stored.

    /// Set where the format or the caller defines them. Otherwise they follow from the type and the values.
    std::optional<Range> range;
    std::optional<Colormap> colormap;

    /// Millimetres between texel centres along w, h and d: positive and finite.
    std::array<double, 3> spacing{1, 1, 1};
    std::optional<Orientation> orientation;  ///< Only where the file gives an anatomical one.

    /// What a segmentation calls its values, and the colours that it gives them. Red is the low byte of a colour.
    std::map<std::int64_t, std::string> labelNames;
    std::map<std::int64_t, std::uint32_t> labelColours;

    /// The file's own colours for one channel, if it has any: 256 of them, evenly spaced over the range.
    std::vector<std::uint32_t> lookupTable;

    /// Set for a scan whose slices do not lie on a square grid. It gives a copy on the host that does.
    std::function<Part()> straightened;

    /// A warning for the user about how the file was read.
    std::string note;

    std::optional<DepthOptions> depth;

    /// A colour for each point, or an image that is registered with the depth. In the same memory as the tensor.
    PartPtr colours;

    /// An id for each texel, in the same memory. Each of their axes that is longer than 1 has the name and the length
    /// of one of the tensor's.
    PartPtr labels;

    /// Set in place of `tensor` by a file that holds YCbCr, which takes a kernel to turn into colours.
    std::optional<VideoFrame> video;

    /// It is an array of numbers that may mean anything, and not a format's picture or scan.
    bool plain = false;

    std::optional<Shard> shard{};

    // What is drawn with the tensor. attachments.hpp has their shapes.
    PartPtr boxes{}, classes{}, scores{}, keypoints{}, edges{}, heat{}, masks{}, vectors{}, lines{}, values{}, faces{},
        transform{};
    PartPtr reference{};  ///< What the tensor should be, in its shape.
    std::shared_ptr<const Details> details{};

    /// Set while a caller's tensor is still several, which follow each other once they are packed. Until then, `tensor`
    /// only says what they will be.
    std::vector<Tensor> pieces{};

    Kind kind() const { return axes.kind; }
    std::int64_t length(std::string_view axis) const { return lengthOf(axis, tensor, axes); }
    std::int64_t channels() const { return length("c"); }

    /// The texels at position 0 of every index axis, with the first four channels.
    View view() const { return viewOf(tensor, axes); }
};

/// A tensor that goes with another, by the name that it has in Python and in a recording.
struct Attachment {
    std::string_view name;
    PartPtr Part::*member;
};

/// The live protocol numbers them in this order, so new ones go at the end.
constexpr std::array<Attachment, 15> attachments{{
    {"labels", &Part::labels},
    {"color", &Part::colours},
    {"boxes", &Part::boxes},
    {"classes", &Part::classes},
    {"scores", &Part::scores},
    {"keypoints", &Part::keypoints},
    {"edges", &Part::edges},
    {"heat", &Part::heat},
    {"masks", &Part::masks},
    {"vectors", &Part::vectors},
    {"lines", &Part::lines},
    {"values", &Part::values},
    {"faces", &Part::faces},
    {"transform", &Part::transform},
    {"reference", &Part::reference},
}};

/// With all that is attached to it.
inline std::int64_t packedBytes(const Part& part) {
    std::int64_t bytes = packedBytes(part.tensor);
    for (const auto& [name, member] : attachments) bytes += part.*member ? packedBytes(*(part.*member)) : 0;
    return bytes;
}

/// An image, or with several slices a volume, of shape (D, H, W, C) without the D and C that are 1.
inline Part partOf(const View& view, std::shared_ptr<const void> storage) {
    const std::string letters = std::string(view.size.z != 1 ? "dhw" : "hw") + (view.channels != 1 ? "c" : "");
    return {tensorOf(view), std::move(storage), Axes::parse(letters)};
}

/// A plain array, whose axes follow from its shape, and from the kind and the layout if those are given.
inline Part partOf(const Tensor& array, std::shared_ptr<const void> storage, std::optional<Kind> kind = {},
                   std::optional<Layout> layout = {}) {
    Part part{withStrides(array), std::move(storage), guessAxes(array, kind, layout), !kind && !layout};
    part.alpha = usuallyHasAlpha(part.tensor, part.axes);
    part.plain = true;
    return part;
}

}  // namespace cuscope
