// What makes a frame valid, whether a caller described it or a socket brought it.
#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"
#include "viewer/base/attachments.hpp"
#include "viewer/live/frame.hpp"

namespace cuscope::live {
namespace {

std::string shapeAndAxes(const Part& part) { return shapeText(part.tensor) + " as " + part.axes.text(); }

bool isBatch(const Part& part) {
    return std::ranges::any_of(part.axes.indexAxes(), [&](std::size_t axis) { return part.tensor.shape[axis] != 1; });
}

void validateTensor(const Part& part, Memory memory) {
    const Tensor& tensor = part.tensor;
    if (tensor.memory != memory) throw InputError("labels and colours must be in the same memory as their source");
    cuscope::validate(tensor);
    if (elementCount(tensor) == 0) {
        const bool isCloud = part.axes.names.size() == 2 && tensor.shape.size() == 2 && part.length("p") == 0;
        if (!isCloud)
            throw InputError(concat("an array of shape ", shapeText(tensor), " is empty: it holds no samples"));
    }
    cuscope::validate(part.axes, tensor, part.index);
}

void validateOptions(const Part& part) {
    const auto positive = [](double value) { return std::isfinite(value) && value > 0; };
    if (part.range && !positive(std::abs(part.range->hi - part.range->lo)))
        throw InputError("a range needs two finite ends that differ");
    if (!std::ranges::all_of(part.spacing, positive)) throw InputError("a spacing must be finite and above 0");
    if (part.alpha && (part.kind() == Kind::points || part.channels() == 1 || part.channels() == 3))
        throw InputError("alpha needs an image or a volume of two, four or more channels");
    if (!part.depth) return;

    const Intrinsics& i = part.depth->intrinsics;
    if (!(positive(std::abs(i.fx)) && positive(std::abs(i.fy)) && std::isfinite(i.cx) && std::isfinite(i.cy)))
        throw InputError("intrinsics must be finite, and fx and fy cannot be 0");
    if (!positive(part.depth->scale.value_or(1))) throw InputError("a depth scale must be above 0");
    if (part.kind() != Kind::image || part.channels() != 1 || isBatch(part) || isComplex(part.tensor.type))
        throw InputError("intrinsics need one depth image of shape (H, W), not " + shapeAndAxes(part));
}

void validateAttached(const Part& attached, const Part& source) {
    validateTensor(attached, source.tensor.memory);
    validateOptions(attached);
    if (isComplex(attached.tensor.type)) throw InputError("labels and colours cannot be complex");
    if (attached.kind() != source.kind() || attached.depth)
        throw InputError("labels and colours must be of their source's kind");
}

void validateLabels(const Part& labels, const Part& source) {
    if (source.depth || source.kind() == Kind::points) throw InputError("labels need an image or a volume");
    validateAttached(labels, source);
    const auto isShared = [&](std::string_view axis) { return labels.length(axis) == source.length(axis); };
    const auto fits = [&](const std::string& axis) { return labels.length(axis) == 1 || isShared(axis); };
    if (!std::ranges::all_of(labels.axes.names, fits) || !isShared("w") || !isShared("h") || !isShared("d") ||
        labels.channels() != 1)
        throw InputError(concat("the labels, ", shapeAndAxes(labels), ", do not fit ", shapeAndAxes(source),
                                source.boxes ? "; the ids of boxes are their classes" : ""));
}

void validateColours(const Part& colours, const Part& source) {
    if (!source.depth && source.kind() != Kind::points) throw InputError("colours need points, or a depth image");
    validateAttached(colours, source);
    if (isBatch(colours) || colours.channels() > 4 || colours.length("p") != source.length("p"))
        throw InputError(concat("color: the colours, ", shapeAndAxes(colours), ", do not fit ", shapeAndAxes(source)));
}

void validateReference(const Tensor& reference, const Part& source) {
    cuscope::validate(reference);
    if (source.depth) throw InputError("a reference cannot go with a depth image");
    if (reference.shape != source.tensor.shape)
        throw InputError(concat("the reference has the shape ", shapeText(reference), ", and its source ",
                                shapeText(source.tensor)));
    if (source.tensor.memory == Memory::host && reference.memory != Memory::host)
        throw InputError("the source is on the host, so its reference must be there too");
}

void validateMemory(const Attachment& attachment, const Tensor& tensor, Memory source) {
    if (tensor.memory == source || elementCount(tensor) == 0) return;
    if (source == Memory::host)
        throw InputError(concat("the source is on the host, so its ", attachment.name, " must be there too"));
    if (packedBytes(tensor) > mostUploadedBytes) {
        throw InputError(concat("the source is on a GPU, so its ", attachment.name,
                                " must be there too, unless it takes at most ", mostUploadedBytes, " bytes"));
    }
}

void validateShard(const Shard& shard, const Tensor& tensor) {
    bool fits = shard.whole.size() == tensor.shape.size() && shard.origin.size() == tensor.shape.size();
    for (std::size_t axis = 0; fits && axis < tensor.shape.size(); ++axis) {
        fits = shard.origin[axis] >= 0 && shard.whole[axis] >= tensor.shape[axis] &&
               shard.origin[axis] <= shard.whole[axis] - tensor.shape[axis];
    }
    if (!fits) throw InputError("a shard lies outside its whole");
}

}  // namespace

void validate(const Stamp& stamp) {
    for (const std::int64_t step : {stamp.step, stamp.call}) {
        if (step < 0 || step > viewer::highestStep)
            throw InputError(concat("a step is from 0 to 2^53 - 1, not ", step));
    }
    if (!std::isfinite(stamp.time)) throw InputError("a frame's time is not finite");
}

void validate(const Frame& frame) {
    const auto isText = [](const std::string& text) {
        return text.size() <= longestName && text.find('\0') == std::string::npos;
    };
    if (frame.name.empty() || !isText(frame.name))
        throw InputError(concat("a name has 1 to ", longestName, " bytes, none of them zero"));
    if (!isText(frame.key)) throw InputError(concat("a key has at most ", longestName, " bytes, none of them zero"));
    validate(Stamp{.step = frame.askedStep.value_or(0)});
    validate(frame.stamp);

    const Part& part = frame.part;
    validateTensor(part, part.tensor.memory);
    validateOptions(part);
    if (part.labels) validateLabels(*part.labels, part);
    if (part.colours) validateColours(*part.colours, part);
    if (part.reference) validateReference(part.reference->tensor, part);
    validateAttachments(part);
    for (const Attachment& attachment : layerAttachments) {
        if (const PartPtr& attached = part.*attachment.member)
            validateMemory(attachment, attached->tensor, part.tensor.memory);
    }
    if (part.shard) validateShard(*part.shard, part.tensor);
    if (frame.trappedAt && (*frame.trappedAt < 0 || *frame.trappedAt >= elementCount(part.tensor)))
        throw InputError("the trapped element is outside its frame");
}

}  // namespace cuscope::live
