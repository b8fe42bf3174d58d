#include "viewer/layers/first_view.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

/// Square matrices of weights whose rows each sum to 1.
bool isAttention(const Frame& frame) {
    const std::vector<std::int64_t>& shape = frame.tensor.shape;
    if (!isFloat(frame.tensor.type) || shape.size() < 2 || shape.back() <= 4 || !(frame.bounds().lo >= 0)) return false;
    const double rowSum = frame.statistics.front().mean * static_cast<double>(shape.back());
    return shape.back() == shape[shape.size() - 2] && std::abs(rowSum - 1) < 0.01;
}

/// Three channels are colours. Two or four are too if they are bytes or come last, and otherwise features.
bool isColour(const Frame& frame) {
    const bool last = frame.axes.names.back() == "c";
    return frame.channels() == 3 || (frame.channels() > 1 && (last || frame.tensor.type == Type::u8));
}

/// A thick stack of integers, of large slices, or a cube.
bool isVolume(const Frame& frame) {
    const auto [w, h, d] = frame.view().size;
    return d >= 32 && (!isFloat(frame.tensor.type) || std::min(w, h) >= 128 || (w == h && h == d));
}

/// The innermost long index axis as a grid, unless the caller has chosen a position on it or the tiles are very thin.
Arrangement tiling(const Frame& frame, const Axes& axes) {
    const Part part{.tensor = frame.tensor, .axes = axes};
    const std::optional<std::size_t> axis = stackAxisOf(part);
    const auto [shortSide, longSide] = std::minmax({part.length("w"), part.length("h")});
    const bool chosen = axis && !frame.index.empty() && frame.axes.indexAxes()[frame.index.size() - 1] >= *axis;
    if (!axis || chosen || axes.kind != Kind::image || longSide > 8 * shortSide || longSide == 1) return {axes};
    return {axes, {*axis}};
}

/// Gives the last of the long axes these names, the innermost last, and makes index axes of the rest.
Axes named(std::size_t rank, std::vector<std::size_t> longAxes, std::vector<std::string> names) {
    Axes axes;
    for (std::size_t axis = 0; axis < rank; ++axis) axes.names.emplace_back(1, "nijklmqr"[axis]);
    for (; !longAxes.empty() && !names.empty(); longAxes.pop_back(), names.pop_back())
        axes.names[longAxes.back()] = names.back();
    return axes;
}

bool isMask(const Frame& frame) {
    const Type type = frame.tensor.type;
    const auto [lo, hi] = frame.bounds();
    return !isFloat(type) && type != Type::boolean && lo >= -1 && lo < hi && hi <= (sizeOf(type) < 4 ? 32 : 200);
}

}  // namespace

Arrangement usefulArrangement(const Frame& frame) {
    const std::vector<std::int64_t>& shape = frame.tensor.shape;
    const std::size_t rank = shape.size();
    if (!frame.plain || frame.isEmpty() || frame.kind() == Kind::points) return {frame.axes};
    if (!frame.guessed) return tiling(frame, frame.axes);

    std::vector<std::size_t> longAxes;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        if (shape[axis] > 1) longAxes.push_back(axis);
    }
    if (longAxes.size() <= 1) return {named(rank, longAxes, {"w"})};
    if (isAttention(frame)) return tiling(frame, named(rank, longAxes, {"head", "h", "w"}));

    const bool squareMaps = rank == 4 && shape[2] == shape[3] && shape[3] > 1;
    if (squareMaps && shape[1] == 3) return tiling(frame, Axes::parse("nchw"));
    // A last layer's activations are as small as kernels, but have many more channels than items.
    if (squareMaps && shape[3] <= 5 && longAxes.size() == 4 && shape[1] < 16 * shape[0])
        return {Axes::parse("out in h w"),
                frame.index.empty() ? std::vector<std::size_t>{0, 1} : std::vector<std::size_t>{1}};
    if (isColour(frame) && frame.length("h") > 1 && frame.length("w") > 1) return tiling(frame, frame.axes);
    if (longAxes.size() == 3 && rank != 4 && isVolume(frame)) return {frame.axes};

    // Of three long axes the first may as well be a batch, so it is named as one unless an axis lies outside it.
    const bool hasBatch = longAxes.size() > 3 || longAxes.front() > 0;
    if (!hasBatch) return tiling(frame, named(rank, longAxes, {"h", "w"}));
    return tiling(frame, named(rank, longAxes, {"channel", "h", "w"}));
}

Look usefulLook(const Frame& frame, const Reading& reading) {
    if (!frame.plain || frame.kind() == Kind::points) return {};
    if (frame.kind() == Kind::volume) {
        const bool hasIds = frame.channels() == 1 && !frame.range && !frame.colormap && isMask(frame);
        return hasIds ? Look{.asLabels = true} : Look{};
    }
    const bool oneLine = frame.length("h") == 1 && frame.length("w") > 1 && reading.tiled.empty();
    Look look{.plot = oneLine, .stretch = frame.spacing == std::array<double, 3>{1, 1, 1}};
    if (frame.range || look.plot) return look;

    const bool oneChannel = frame.channels() == 1 || reading.channels.size() == 1;
    look.asLabels = frame.channels() == 1 && !frame.colormap && isMask(frame);
    if (look.asLabels || (!isFloat(frame.tensor.type) && frame.tensor.type != Type::i8)) return look;

    const bool isPicture = frame.defaultRange == Range{0, 1} && frame.statistics.front().mean >= 0.1;
    if (isPicture) return look;
    const auto [lo, hi] = frame.bounds();
    // In a few long rows, such as logits, the peaks are what matters.
    const bool fewRows = frame.length("h") <= 64 && frame.length("w") > 8 * frame.length("h");
    if (!fewRows) look.percentiles = {0.5, 99.5};
    if (oneChannel && (fewRows || frame.tensor.shape.size() > 2)) look.colormap = Colormap::viridis;
    if (oneChannel && lo < 0 && hi > 0) look.colormap = Colormap::diverging;
    return look;
}

}  // namespace cuscope::viewer
