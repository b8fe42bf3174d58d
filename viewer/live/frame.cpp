#include "viewer/live/frame.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"
#include "kernels/src/engine.hpp"

namespace cuscope::live {
namespace {

Tensor tensorOf(const View& view) {
    const Strides& s = view.strides;
    return {view.data,
            view.type,
            {view.size.z, view.size.y, view.size.x, view.channels},
            {s.z, s.y, s.x, s.channel},
            view.memory};
}

TensorReading read(const Samples& samples, std::optional<Kind> kind, std::optional<Layout> layout) {
    if (const auto* tensor = std::get_if<Tensor>(&samples)) return readTensor(*tensor, kind, layout);
    const View& view = std::get<View>(samples);
    if (kind == Kind::points && view.size == Extent{0}) {
        return readTensor({view.data, view.type, {0, view.channels}, {}, view.memory}, kind, {});
    }
    cuscope::validate(view);
    Tensor tensor = tensorOf(view);
    if (view.size.z == 1) {
        tensor.shape.erase(tensor.shape.begin());
        tensor.strides.erase(tensor.strides.begin());
    }
    return readTensor(tensor, kind.value_or(view.size.z > 1 ? Kind::volume : Kind::image), Layout::hwc);
}

/// Labels have no channels, so their axes are matched with the source's from the innermost, skipping those of
/// length 1. One set of labels may serve a whole batch.
TensorReading readLabels(const Samples& labels, const TensorReading& source) {
    const Tensor tensor = std::holds_alternative<View>(labels) ? tensorOf(std::get<View>(labels)) : std::get<1>(labels);
    const Extent size = source.view.size;
    const std::array lengths{size.x, size.y, size.z, source.items};
    std::array<std::int64_t, 4> steps{};

    auto wanted = std::ranges::find_if(lengths, [](std::int64_t length) { return length != 1; });
    bool fits = true;
    for (std::size_t axis = tensor.shape.size(); fits && axis-- > 0;) {
        if (tensor.shape[axis] == 1) continue;
        fits = wanted != lengths.end() && *wanted == tensor.shape[axis];
        if (!fits) break;
        steps[wanted - lengths.begin()] = strideOf(tensor, axis);
        wanted = std::find_if(wanted + 1, lengths.end(), [](std::int64_t length) { return length != 1; });
    }
    if (!fits || wanted < lengths.begin() + 3) {
        throw InputError(concat("labels of shape ", shapeText(tensor), " do not fit ", source.text,
                                ": they need the same shape, without its channels"));
    }
    const View view{tensor.data, tensor.type, size, 1, {steps[0], steps[1], steps[2], 0}, tensor.memory};
    return {source.kind, view, source.items, steps[3], "labels"};
}

void validate(const TensorReading& part, Memory memory) {
    if (part.view.memory != memory) throw InputError("labels and colours must be in the same memory as their source");
    if (part.kind == Kind::points && (part.view.channels < 3 || part.view.channels > 4 || part.view.size.y != 1))
        throw InputError("points are one row of 3 or 4 channels");
    if (part.kind != Kind::volume && part.view.size.z != 1) throw InputError("only a volume has several slices");
    if (part.kind == Kind::points && part.view.size.x == 0 && part.items == 1) return;
    cuscope::validate(part.view);
    if (part.items > 1 && part.itemStride % sizeOf(part.view.type) != 0)
        throw InputError("the strides must be multiples of the element size");
}

void validate(const SourceOptions& options) {
    const auto positive = [](double value) { return std::isfinite(value) && value > 0; };
    if (const std::optional<Range>& r = options.range; r && !positive(std::abs(r->hi - r->lo)))
        throw InputError("a range needs two finite ends that differ");
    if (!std::ranges::all_of(options.spacing, positive)) throw InputError("a spacing must be finite and above 0");
    if (const std::optional<Intrinsics>& i = options.intrinsics;
        i && !(positive(std::abs(i->fx)) && positive(std::abs(i->fy)) && std::isfinite(i->cx) && std::isfinite(i->cy)))
        throw InputError("intrinsics must be finite, and fx and fy cannot be 0");
    if (options.depthScale && !(options.intrinsics && positive(*options.depthScale)))
        throw InputError("a depth scale needs intrinsics, and must be above 0");
}

}  // namespace

Frame readFrame(std::string_view name, const Samples& samples, const SourceOptions& options) {
    // With intrinsics, the points are made of an image.
    const bool isDepth = options.intrinsics && options.kind != Kind::volume;
    Frame frame{std::string(name), read(samples, isDepth ? Kind::image : options.kind, options.layout)};
    if (options.labels) frame.labels = readLabels(*options.labels, frame.samples);
    try {
        if (options.color) frame.colours = read(*options.color, frame.samples.kind, {});
    } catch (const InputError& error) {
        throw InputError(concat("color: ", error.what()));
    }
    frame.options = {.range = options.range,
                     .colormap = options.colormap,
                     .alpha = options.alpha,
                     .spacing = options.spacing,
                     .intrinsics = options.intrinsics,
                     .depthScale = options.depthScale};
    validate(frame);
    return frame;
}

void validate(const Frame& frame) {
    if (frame.name.empty() || frame.name.size() > longestName || frame.name.find('\0') != std::string::npos)
        throw InputError(concat("a name has 1 to ", longestName, " bytes, none of them zero"));
    validate(frame.options);

    const TensorReading& samples = frame.samples;
    const bool isDepth = frame.options.intrinsics.has_value();
    validate(samples, samples.view.memory);
    if (isDepth && (samples.kind != Kind::image || samples.view.channels != 1 || samples.items != 1))
        throw InputError("intrinsics need one depth image of shape (H, W), not " + samples.text);

    if (frame.labels) {
        if (isDepth || samples.kind == Kind::points) throw InputError("labels need an image or a volume");
        validate(*frame.labels, samples.view.memory);
    }
    if (frame.colours) {
        const TensorReading& colours = *frame.colours;
        if (!isDepth && samples.kind != Kind::points) throw InputError("colours need points, or a depth image");
        validate(colours, samples.view.memory);
        if (colours.items != 1 || (!isDepth && colours.view.size != samples.view.size))
            throw InputError(concat("the colours, ", colours.text, ", do not fit ", samples.text));
    }
}

void pack(const TensorReading& array, void* to, cudaStream_t stream) {
    View view = array.view;
    const Engine& engine = engineFor(view.memory);
    if (view.size.z == 1) {
        view.size.z = array.items;
        view.strides.z = array.itemStride;
        return engine.pack(view, to, stream);
    }
    for (std::int64_t item = 0; item < array.items; ++item) {
        view.data = static_cast<const char*>(array.view.data) + item * array.itemStride;
        engine.pack(view, static_cast<char*>(to) + item * packedBytes(view), stream);
    }
}

}  // namespace cuscope::live
