#include "python/source.hpp"

#include <algorithm>
#include <bit>

#include "interop/src/text.hpp"
#include "kernels/src/tone.hpp"
#include "viewer/base/action.hpp"
#include "viewer/base/attachments.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/sources/frame.hpp"

#if CUSCOPE_HAS_CUDA
#include "viewer/live/driver.hpp"
#endif

namespace cuscope::python {
namespace {

template <class Enum>
Enum choice(std::string_view option, std::string_view word, std::span<const std::string_view> names) try {
    return viewer::choiceOf<Enum>(word, names);
} catch (const InputError& error) {
    throw InputError(concat(option, ": ", error.what()));
}

}  // namespace

Options::Options(Word kind, Word layout, std::optional<std::array<double, 2>> range, Word colormap,
                 std::optional<bool> alpha, std::optional<std::vector<double>> spacing,
                 std::optional<std::array<float, 4>> intrinsics, std::optional<float> depthScale, std::string axes,
                 Index index, std::optional<std::int64_t> step, bool trap, bool allowMinusInfinity, bool onDemand)
    : isOnDemand(onDemand) {
    if (kind) source.kind = choice<Kind>("kind", *kind, viewer::kindNames);
    if (layout) source.layout = choice<Layout>("layout", *layout, viewer::layoutNames);
    if (range) source.range = {(*range)[0], (*range)[1]};
    if (colormap) source.colormap = colormapNamed(*colormap);
    if (colormap && !source.colormap) source.colormap = choice<Colormap>("colormap", *colormap, colormapNames());
    if (alpha) source.alpha = *alpha ? Alpha::keep : Alpha::opaque;
    if (spacing && spacing->size() != 2 && spacing->size() != 3) throw InputError("spacing is (x, y) or (x, y, z)");
    if (spacing) std::ranges::copy(*spacing, source.spacing.begin());
    if (intrinsics) source.intrinsics = std::bit_cast<Intrinsics>(*intrinsics);
    source.depthScale = depthScale;
    source.axes = std::move(axes);
    source.index = std::move(index);
    source.step = step;
    source.trap = trap;
    source.allowMinusInfinity = allowMinusInfinity;
}

void Options::attach(std::string_view name, const std::vector<const Array*>& given) {
    std::vector<Tensor> tensors;
    for (const Array* array : given) tensors.push_back(arrays.emplace_back(*array).tensor);
    if (name == "labels") source.labels = tensors.at(0);
    if (name == "color") source.color = tensors.at(0);
    if (name == "reference") source.reference = tensors.at(0);
    if (name == "y") source.y = tensors.at(0);
    if (name == "z") source.z = tensors.at(0);
    for (const Attachment& attachment : layerAttachments) {
        if (attachment.name == name) source.*live::optionFor(attachment) = tensors;
    }
}

Source::Source(std::string_view name, std::string_view key, const Array& array, const Options& options)
    : array_(array), attached_(options.arrays), frame_(live::readFrame(name, array.tensor, options.source, key)) {
    frame_.isOnDemand = options.isOnDemand;
    frame_.part.shard = array.shard;
    if (array.shard) live::validate(frame_);
}

int Source::device() const {
#if CUSCOPE_HAS_CUDA
    try {
        if (!live::isOnHost(frame_)) return live::deviceOf(frame_);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `show` says what is wrong.
    }
#endif
    return 0;
}

void Source::show(std::string_view socket) const {
    // A lease begins by asking where the memory is, and what a graph allocates is nowhere until the graph runs.
    if (array_.needsLease && array_.isBeingCaptured()) return;
    read([socket](const live::Frame& frame, cudaStream_t stream) { live::show(frame, stream, socket); });
}

void showDlpack(std::string_view name, const nanobind::ndarray<nanobind::ro>& exported, std::uintptr_t stream,
                const Options& options) {
    if (exported.size() == 0) return;
    live::Frame frame = live::readFrame(name, tensorOf(exported), options.source);
    frame.isOnDemand = options.isOnDemand;
    const nanobind::gil_scoped_release released;
    live::show(frame, reinterpret_cast<cudaStream_t>(stream), {});
}

}  // namespace cuscope::python
