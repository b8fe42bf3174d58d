// The viewer's half of frame_codec.hpp.
#include "kernels/src/engine.hpp"
#include "kernels/src/tone.hpp"
#include "viewer/base/details.hpp"
#include "viewer/live/fields.hpp"
#include "viewer/live/frame_codec.hpp"

namespace cuscope::live {
namespace {

Part decodePart(std::string_view description, const Payload& payload, std::int64_t sizeLimit) {
    const FieldReader fields(description);
    const Type type = enumerator(fields.value<std::int32_t>(Tag::type).value_or(-1), Type::c128, "element type");
    Part part = partIn(payload, fields.value<std::int64_t>(Tag::offset).value_or(0),
                       {nullptr, type, fields.integers(Tag::shape), fields.integers(Tag::strides)}, sizeLimit);
    part.axes = axesOf(fields.text(Tag::axes),
                       enumerator(fields.value<std::int32_t>(Tag::kind).value_or(0), Kind::points, "kind"));
    part.index = fields.integers(Tag::index);

    const std::uint32_t flags = fields.value<std::uint32_t>(Tag::flags).value_or(0);
    part.guessed = (flags & 1) != 0;
    part.alpha = (flags & 2) != 0;
    part.premultiplied = part.alpha && (flags & 4) != 0;
    part.range = fields.value<Range>(Tag::range);
    part.spacing = fields.value<std::array<double, 3>>(Tag::spacing).value_or(part.spacing);
    if (const auto colormap = fields.value<std::int32_t>(Tag::colormap))
        part.colormap = enumerator(*colormap, static_cast<Colormap>(colormapTable().size() - 1), "colour map");
    if (const auto intrinsics = fields.value<Intrinsics>(Tag::intrinsics))
        part.depth = {*intrinsics, fields.value<float>(Tag::depthScale)};
    if (fields.find(Tag::whole)) part.shard = {fields.integers(Tag::whole), fields.integers(Tag::origin)};
    return part;
}

std::string textIn(const Payload& payload, std::int64_t offset, std::int64_t bytes) {
    if (bytes < 1 || bytes > mostUploadedBytes) throw InputError("a frame's details are empty, or too long");
    const Tensor text = partIn(payload, offset, {nullptr, Type::u8, {bytes}, {1}}, bytes).tensor;
    const Array copy =
        engineFor(text.memory).probe(View::packed(text.data, Type::u8, {bytes}, 1, text.memory), payload.stream);
    return {static_cast<const char*>(copy.view.data), static_cast<std::size_t>(bytes)};
}

}  // namespace

Axes axesOf(std::string_view text, Kind kind) {
    Axes axes = Axes::parse(text);
    // Without p there is a single point, and without d a single slice.
    const bool fits =
        axes.kind == Kind::image ? kind != Kind::points || (!axes.find("w") && !axes.find("h")) : kind == axes.kind;
    if (!fits) throw InputError("an array's axes contradict its kind");
    axes.kind = kind;
    return axes;
}

void checkLimit(std::int64_t bytes, std::int64_t sizeLimit) {
    if (bytes > sizeLimit)
        throw MachineError(concat("it is larger than the viewer's --size-limit of ", sizeLimit, " bytes"));
}

Part partIn(const Payload& payload, std::int64_t offset, Tensor tensor, std::int64_t sizeLimit) {
    constexpr const char* outside = "an array reaches outside its frame";
    if (offset < 0 || offset > payload.bytes) throw InputError(outside);
    tensor.data = static_cast<const char*>(payload.data.get()) + offset;
    tensor.memory = payload.memory;
    cuscope::validate(tensor);
    const ByteSpan span = byteSpan(tensor);
    if (offset + span.offset < 0 || offset + span.offset + span.size > payload.bytes) throw InputError(outside);
    checkLimit(packedBytes(tensor), sizeLimit);

    // Nothing has checked the strides that reach no element.
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        if (tensor.shape[axis] <= 1 || span.size == 0) tensor.strides[axis] = 0;
    }
    return {std::move(tensor), payload.data};
}

Frame frameOf(std::string_view description, const Payload& payload, std::int64_t sizeLimit) {
    const FieldReader fields(description);
    Frame frame{std::string(fields.text(Tag::name)),
                std::string(fields.text(Tag::key)),
                decodePart(fields.text(Tag::samples), payload, sizeLimit),
                {fields.value<std::int64_t>(Tag::step).value_or(0), fields.value<double>(Tag::time).value_or(0),
                 fields.value<std::int32_t>(Tag::rank).value_or(0)}};
    frame.stamp.call = fields.value<std::int64_t>(Tag::call).value_or(frame.stamp.step);
    frame.isSummarized = fields.find(Tag::summarized).has_value();
    frame.isOnDemand = fields.find(Tag::onDemand).has_value();
    frame.trappedAt = fields.value<std::int64_t>(Tag::trappedAt);
    for (std::size_t i = 0; i < attachments.size(); ++i) {
        if (const auto attached = fields.find(tagOfAttachment(i)))
            frame.part.*attachments[i].member = std::make_shared<Part>(decodePart(*attached, payload, sizeLimit));
    }
    if (const auto place = fields.value<std::array<std::int64_t, 2>>(Tag::details)) {
        frame.detailsText = textIn(payload, (*place)[0], (*place)[1]);
        frame.part.details = parseDetails(frame.detailsText);
    }
    validate(frame);
    return frame;
}

}  // namespace cuscope::live
