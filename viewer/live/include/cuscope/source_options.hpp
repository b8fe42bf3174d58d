#pragma once

#include <cuscope/compare.hpp>
#include <cuscope/display.hpp>
#include <cuscope/points.hpp>
#include <cuscope/tensor.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cuscope {

/// What can be shown. A view with several slices is a volume, unless `kind` makes it a batch.
using Samples = std::variant<View, Tensor>;

/// How to read and show a source. What is unset follows from its shape, type and values, as for a file.
struct SourceOptions {
    std::optional<Kind> kind;
    std::optional<Layout> layout;  ///< A view says itself where its channels are.

    std::optional<Range> range;
    std::optional<Colormap> colormap;
    Alpha alpha = Alpha::automatic;

    /// Millimetres between texel centres along x, y and z.
    std::array<double, 3> spacing{1, 1, 1};

    /// An id for each texel, shown over it. They are in the same memory as the source.
    std::optional<Samples> labels;

    /// Makes an image a depth image, and the source its points.
    std::optional<Intrinsics> intrinsics;

    /// Metres for each unit of depth: by default 0.001 for integers, and else 1.
    std::optional<float> depthScale;

    /// A colour for each point, or an image that is registered with the depth. In the same memory as the source.
    std::optional<Samples> color;

    /// What each axis of a tensor is, the outermost first: letters as in "nchw", or words as in "batch head h w".
    /// `w`, `h` and `d` are across, down and deep, `c` is channels and `p` is points. Any other is an index axis.
    std::string axes{};

    /// The first position along each index axis, in order.
    std::vector<std::int64_t> index{};

    /// Where the frame stands on the timeline, such as the step of a training run. By default, the count of this name's
    /// earlier calls.
    std::optional<std::int64_t> step{};

    /// Checks the samples for NaN and infinity, in their stream. The first frame that has one is kept: see
    /// `firstNonFinite`.
    bool trap = false;

    /// With `trap`: minus infinity, as in an attention mask, is let through.
    bool allowMinusInfinity = false;

    // What is drawn with the source. Each is one tensor, or one for each item of a batch. They are in the source's
    // memory, but those of up to 64 KiB may be on the host. docs/layers.md and docs/points.md have their shapes.
    std::vector<Tensor> boxes{}, classes{}, scores{}, keypoints{}, edges{}, heat{}, masks{}, vectors{}, lines{},
        values{}, faces{}, transform{};

    /// "xyxy", "xywh" or "cxcywh".
    std::string boxFormat = "xyxy";

    /// Boxes, keypoints and lines are in fractions of the picture's sides, and not in texels.
    bool normalized = false;

    /// Of classes and of labels, by their ids.
    std::map<std::int64_t, std::string> names{};

    /// A text for each position of an axis, by the axis's name. The empty name stands for all axes of that length.
    std::map<std::string, std::vector<std::string>> ticks{};

    /// How the layers look at first, as in {{"scores.threshold", 0.9}, {"heat.colormap", "turbo"}}.
    std::map<std::string, std::variant<double, std::string>> style{};

    /// The clouds, meshes and volumes that say so are shown in one scene.
    bool together = false;

    /// With both, the samples are the x of some points. All three have one axis, one length and one type.
    std::optional<Tensor> y{}, z{};

    /// What the samples should be, in their shape and of any type. The viewer then shows their error. It may be on the
    /// host when they are on a GPU, but copying it there may make the call wait for the stream.
    std::optional<Samples> reference{};

    /// With one, the viewer marks the elements that are wrong.
    std::optional<Tolerance> tolerance{};
};

}  // namespace cuscope
