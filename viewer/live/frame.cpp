#include "viewer/live/frame.hpp"

#include <cuscope/error.hpp>

#include <chrono>

#include "interop/src/text.hpp"
#include "kernels/src/compared_pair.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "viewer/base/action.hpp"
#include "viewer/base/attachments.hpp"

namespace cuscope::live {
namespace {

/// The rest of a view is checked as a tensor.
View checked(const View& view) {
    if (view.channels < 1 || view.channels > 4)
        throw InputError(concat("a view has 1 to 4 channels, not ", view.channels));
    return view;
}

Tensor tensorIn(const Samples& samples) {
    const auto* view = std::get_if<View>(&samples);
    return view != nullptr ? tensorOf(checked(*view)) : withStrides(std::get<Tensor>(samples));
}

/// Each row of the view is a cloud.
Part readCloud(const View& view) {
    Tensor tensor = tensorIn(view);
    if (view.size.y == 1) {
        const int rows = view.size.z != 1 ? 1 : 0;
        tensor.shape.erase(tensor.shape.begin() + rows);
        tensor.strides.erase(tensor.strides.begin() + rows);
    }
    if (view.channels == 1) {
        tensor.shape.push_back(1);
        tensor.strides.push_back(0);
    }
    return partOf(tensor, nullptr, Kind::points, view.channels == 1 ? std::nullopt : std::optional(Layout::hwc));
}

Part readView(const View& view, std::optional<Kind> kind) {
    if (kind == Kind::points) return readCloud(view);
    Part part = partOf(checked(view), nullptr);
    if (kind == Kind::image && view.size.z != 1) part.axes.names.front().front() = 'n';
    part.axes.kind = kind.value_or(part.axes.kind);
    part.alpha = usuallyHasAlpha(part.tensor, part.axes);
    return part;
}

Part read(const Samples& samples, std::optional<Kind> kind, std::optional<Layout> layout) {
    if (const auto* view = std::get_if<View>(&samples)) return readView(*view, kind);
    return partOf(std::get<Tensor>(samples), nullptr, kind, layout);
}

/// If the samples cannot be what their attachments suggest, it is those that do not fit, and `attach` will say so.
Part readAsSuggested(const Samples& samples, std::optional<Kind> suggested, const SourceOptions& options) {
    try {
        return read(samples, suggested, options.layout);
    } catch (const InputError&) {
        if (options.kind || options.intrinsics) throw;
        return read(samples, std::nullopt, options.layout);
    }
}

Part readNamed(const Samples& samples, const SourceOptions& options) {
    if (options.layout) throw InputError("give the axes or a layout, not both: the axes say where the channels are");
    Part part{tensorIn(samples), nullptr, Axes::parse(options.axes)};
    validate(part.axes, part.tensor);
    // A volume may be a single slice, and points may be made of a depth image.
    const bool isSlice = part.kind() == Kind::image && options.kind == Kind::volume;
    const bool isDepth = part.kind() == Kind::image && options.kind == Kind::points && options.intrinsics;
    if (options.kind && options.kind != part.kind() && !isDepth && !(isSlice && part.axes.indexAxes().empty())) {
        throw InputError(concat("the axes \"", options.axes, "\" contradict the kind: a volume has the axis d, points ",
                                "have p, and an image has neither"));
    }
    if (isSlice) part.axes.kind = Kind::volume;
    part.alpha = usuallyHasAlpha(part.tensor, part.axes);
    return part;
}

/// Labels have no channels, so their axes are matched with the source's from the innermost, skipping those of
/// length 1. They may lack index axes: one set may serve a whole batch.
Part readLabels(const Samples& samples, const Part& source) {
    const Tensor given = tensorIn(samples);
    std::vector<std::size_t> unmatched;
    for (std::size_t axis = 0; axis < given.shape.size(); ++axis) {
        if (given.shape[axis] != 1) unmatched.push_back(axis);
    }
    Part labels{permuted(given, unmatched), nullptr, {std::vector<std::string>(unmatched.size()), source.kind()}};
    labels.spacing = source.spacing;

    std::size_t needed = (source.length("w") != 1) + (source.length("h") != 1) + (source.length("d") != 1);
    for (std::size_t axis = source.tensor.shape.size(); axis-- > 0 && !unmatched.empty();) {
        const std::int64_t length = source.tensor.shape[axis];
        if (length == 1 || source.axes.names[axis] == "c") continue;
        const bool matches = given.shape[unmatched.back()] == length;
        if (source.axes.isIndex(axis)) {
            if (!matches || unmatched.size() <= needed) continue;
        } else {
            if (!matches) break;
            --needed;
        }
        unmatched.pop_back();
        labels.axes.names[unmatched.size()] = source.axes.names[axis];
    }
    if (needed > 0 || !unmatched.empty()) {
        throw InputError(concat("labels of shape ", shapeText(given), " do not fit ", shapeText(source.tensor), " as ",
                                source.axes.text(), ": they need the same shape, without its channels"));
    }
    return labels;
}

Part readColours(const Samples& samples, const Part& source) try {
    Part colours = read(samples, source.kind(), {});
    colours.spacing = source.spacing;
    return colours;
} catch (const InputError& error) {
    throw InputError(concat("color: ", error.what()));
}

void applyOptions(const SourceOptions& options, Part& part) {
    if (options.depthScale && !options.intrinsics) throw InputError("a depth scale needs intrinsics");
    if (options.allowMinusInfinity && !options.trap) throw InputError("allowing minus infinity needs the trap");
    part.index = options.index;
    part.range = options.range;
    part.colormap = options.colormap;
    part.spacing = options.spacing;
    if (options.intrinsics) part.depth = {*options.intrinsics, options.depthScale};
    if (options.alpha != Alpha::automatic && part.kind() != Kind::points) {
        part.alpha = options.alpha != Alpha::opaque && (part.channels() == 2 || part.channels() >= 4);
        part.premultiplied = part.alpha && options.alpha == Alpha::premultiplied;
    }
    if (options.labels) {
        if (part.depth || part.kind() == Kind::points) throw InputError("labels need an image or a volume");
        part.labels = std::make_shared<Part>(readLabels(*options.labels, part));
    }
    if (options.color) part.colours = std::make_shared<Part>(readColours(*options.color, part));
    if (part.depth || part.labels || part.colours || part.spacing != std::array<double, 3>{1, 1, 1})
        part.guessed = false;
}

/// Three arrays as the rows of one cloud.
Part readCoordinates(const Samples& samples, const SourceOptions& options) {
    if (!options.y || !options.z) throw InputError("points as separate arrays need x, y and z");
    if (options.kind.value_or(Kind::points) != Kind::points || options.layout || !options.axes.empty())
        throw InputError("x, y and z are points, and take no other kind, no layout and no axes");
    if (options.trap) throw InputError("the trap checks one array, and not points as separate arrays");
    const std::vector<Tensor> pieces{tensorIn(samples), withStrides(*options.y), withStrides(*options.z)};
    const Tensor& x = pieces.front();
    for (const Tensor& piece : pieces) {
        validate(piece);
        if (piece.shape != x.shape || piece.type != x.type || piece.memory != x.memory)
            throw InputError("the x, y and z of points have one shape, one type and one memory");
    }
    Part part{packedTensor(x.data, x.type, {3, elementCount(x)}, x.memory), nullptr, Axes::parse("cp")};
    if (elementCount(x) > 0) part.pieces = pieces;
    return part;
}

/// The first attachment that only one kind of source takes decides.
std::optional<Kind> kindOf(const SourceOptions& options) {
    // With intrinsics, the points are made of an image.
    if (options.intrinsics && options.kind != Kind::volume) return Kind::image;
    std::optional<Kind> kind = options.kind;
    for (const Attachment& attachment : layerAttachments) {
        const std::vector<Tensor>& given = options.*optionFor(attachment);
        for (const Tensor& tensor : given) kind = kind ? kind : kindThatTakes(attachment, tensor);
        if (!kind && given.size() > 1 && attachment.member != &Part::heat && attachment.member != &Part::transform)
            kind = Kind::image;
    }
    return kind;
}

PartPtr readReference(const Samples& samples, const Part& source) {
    const Tensor given = tensorIn(samples);
    cuscope::validate(given);
    const Part reference = attachmentOf(given, nullptr);
    // The caller's memory may be pinned, and a GPU would then read it after the call has returned.
    const bool isUploaded = given.memory == Memory::host && source.tensor.memory == Memory::device;
    return std::make_shared<Part>(isUploaded ? packedCopy(reference, nullptr) : reference);
}

void readAttachments(const SourceOptions& options, Frame& frame) {
    Part& part = frame.part;
    Details details{.normalized = options.normalized,
                    .names = options.names,
                    .together = options.together,
                    .tolerance = options.tolerance};
    if (options.tolerance) cuscope::validate(*options.tolerance);
    if (options.reference) part.reference = readReference(*options.reference, part);
    try {
        details.boxFormat = viewer::choiceOf<BoxFormat>(options.boxFormat, boxFormatNames);
    } catch (const InputError& error) {
        throw InputError(concat("the format of boxes: ", error.what()));
    }
    for (const auto& [key, setting] : options.style) details.style.set(key, setting);
    for (const auto& [axis, texts] : options.ticks) addTicks(details, part, axis, texts);

    for (const Attachment& attachment : layerAttachments) {
        std::vector<Part> given;
        for (const Tensor& tensor : options.*optionFor(attachment)) given.push_back({.tensor = tensor, .plain = true});
        if (given.empty() || !hasPlaceFor(part, attachment)) continue;
        attach(part, attachment, std::move(given), details);
        // The caller's memory may be pinned, and a GPU would then read it after the call has returned.
        PartPtr& attached = part.*attachment.member;
        if (attached->tensor.memory == Memory::host && part.tensor.memory == Memory::device &&
            packedBytes(attached->tensor) <= mostUploadedBytes)
            attached = std::make_shared<Part>(packedCopy(*attached, nullptr));
    }
    if (details == detailsOf(part)) return;
    frame.detailsText = jsonTextOf(details);
    if (std::ssize(frame.detailsText) > mostUploadedBytes)
        throw InputError(concat("the names and the ticks of a call take at most ", mostUploadedBytes, " bytes"));
    part.details = std::make_shared<Details>(std::move(details));
}

}  // namespace

std::vector<Tensor> SourceOptions::*optionFor(const Attachment& attachment) {
    using O = SourceOptions;
    constexpr std::array<std::vector<Tensor> O::*, layerAttachments.size()> inOrder{
        &O::boxes, &O::classes, &O::scores, &O::keypoints, &O::edges, &O::heat,
        &O::masks, &O::vectors, &O::lines,  &O::values,    &O::faces, &O::transform};
    return inOrder.at(std::ranges::find(layerAttachments, attachment.member, &Attachment::member) -
                      layerAttachments.begin());
}

Part packedCopy(Part part, cudaStream_t stream) {
    if (elementCount(part.tensor) == 0) return part;
    const std::shared_ptr<void> storage = engineFor(part.tensor.memory).allocate(packedBytes(part.tensor));
    char* out = static_cast<char*>(storage.get());
    for (const Tensor& piece : part.pieces.empty() ? std::vector{part.tensor} : std::exchange(part.pieces, {})) {
        pack(piece, out, stream);
        out += packedBytes(piece);
    }
    part.tensor = packedTensor(storage.get(), part.tensor.type, part.tensor.shape, part.tensor.memory);
    part.storage = storage;
    return part;
}

Frame readFrame(std::string_view name, const Samples& samples, const SourceOptions& options, std::string_view key) {
    Frame frame{std::string(name), std::string(key),
                options.y || options.z ? readCoordinates(samples, options)
                : options.axes.empty() ? readAsSuggested(samples, kindOf(options), options)
                                       : readNamed(samples, options)};
    applyOptions(options, frame.part);
    readAttachments(options, frame);
    frame.askedStep = options.step;
    if (options.trap) frame.offence = options.allowMinusInfinity ? Offence::nanOrPlusInfinity : Offence::nonFinite;
    validate(frame);
    return frame;
}

const Tensor* firstOnDevice(const Frame& frame) {
    const auto isThere = [](const Part* part) {
        return part != nullptr && part->tensor.memory == Memory::device && elementCount(part->tensor) > 0;
    };
    if (isThere(&frame.part)) return &frame.part.tensor;
    for (const auto& [name, member] : attachments) {
        if (isThere((frame.part.*member).get())) return &(frame.part.*member)->tensor;
    }
    return nullptr;
}

Stamp stampNow(const Frame& frame, std::int64_t call, int rank) {
    const std::chrono::duration<double> time = std::chrono::system_clock::now().time_since_epoch();
    return {frame.askedStep.value_or(call), time.count(), rank, call};
}

void markAskedFor(Frame& frame) {
    const auto details = std::make_shared<Details>(detailsOf(frame.part));
    details->isAskedFor = true;
    frame.part.details = details;
    frame.detailsText = jsonTextOf(*details);
}

}  // namespace cuscope::live
