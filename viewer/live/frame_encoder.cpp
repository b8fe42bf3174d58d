// The program's half of frame_codec.hpp.
#include <algorithm>

#include "viewer/live/fields.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/lane.hpp"

namespace cuscope::live {
namespace {

constexpr std::int64_t tensorAlignment = 256;

/// Where a tensor goes among a frame's bytes.
struct Placement {
    std::int64_t start;
    ByteSpan span;
    bool isOneRun;
};

/// Calls `visit` with the tag, the part and the placement of each tensor. Gives the bytes of them all, which
/// the details follow.
template <class Visit>
std::int64_t layOut(const Frame& frame, const Visit& visit) {
    std::int64_t end = 0;
    const auto place = [&](Tag tag, const Part* part) {
        if (part == nullptr) return;
        const ByteSpan span = byteSpan(part->tensor);
        const std::int64_t packed = packedBytes(part->tensor);
        const Placement placement{(end + tensorAlignment - 1) / tensorAlignment * tensorAlignment,
                                  span.size <= packed ? span : ByteSpan{0, packed}, span.size <= packed};
        visit(tag, *part, placement);
        end = placement.start + placement.span.size;
    };
    place(Tag::samples, &frame.part);
    for (std::size_t i = 0; i < attachments.size(); ++i)
        place(tagOfAttachment(i), (frame.part.*attachments[i].member).get());
    return end;
}

void describeTensor(const Tensor& tensor, const Placement& placement, FieldWriter& fields) {
    std::array<std::int64_t, highestRank> strides{};
    std::int64_t packedStride = sizeOf(tensor.type);
    for (std::size_t axis = tensor.shape.size(); axis-- > 0; packedStride *= tensor.shape[axis]) {
        if (tensor.shape[axis] <= 1) continue;
        strides[axis] = placement.isOneRun && placement.span.size > 0 ? tensor.strides[axis] : packedStride;
    }
    fields.value(Tag::type, static_cast<std::int32_t>(tensor.type));
    fields.value(Tag::offset, placement.start - placement.span.offset);
    fields.values(Tag::shape, tensor.shape);
    fields.values(Tag::strides, std::span(strides).first(tensor.shape.size()));
}

void describeReading(const Part& part, FieldWriter& fields) {
    fields.values(Tag::axes, part.axes.text());
    fields.value(Tag::kind, static_cast<std::int32_t>(part.kind()));
    fields.value(Tag::flags, (part.guessed ? 1U : 0U) | (part.alpha ? 2U : 0U) | (part.premultiplied ? 4U : 0U));
    fields.value(Tag::spacing, part.spacing);
    if (!part.index.empty()) fields.values(Tag::index, part.index);
    if (part.range) fields.value(Tag::range, *part.range);
    if (part.colormap) fields.value(Tag::colormap, static_cast<std::int32_t>(*part.colormap));
    if (part.depth) fields.value(Tag::intrinsics, part.depth->intrinsics);
    if (part.depth && part.depth->scale) fields.value(Tag::depthScale, *part.depth->scale);
    if (part.shard) fields.values(Tag::whole, part.shard->whole);
    if (part.shard) fields.values(Tag::origin, part.shard->origin);
}

void describePart(Tag tag, const Part& part, const Placement& placement, FieldWriter& fields) {
    fields.group(tag, [&] {
        describeTensor(part.tensor, placement, fields);
        describeReading(part, fields);
    });
}

void describeCall(const Frame& frame, const Stamp& stamp, bool isSummarized, FieldWriter& fields) {
    fields.values(Tag::name, frame.name);
    if (!frame.key.empty()) fields.values(Tag::key, frame.key);
    fields.value(Tag::step, stamp.step);
    fields.value(Tag::call, stamp.call);
    fields.value(Tag::time, stamp.time);
    fields.value<std::int32_t>(Tag::rank, stamp.rank);
    if (isSummarized) fields.group(Tag::summarized, [] {});
    if (frame.isOnDemand) fields.group(Tag::onDemand, [] {});
}

}  // namespace

std::int64_t frameBytes(const Frame& frame) {
    return layOut(frame, [](Tag, const Part&, const Placement&) {}) + std::ssize(frame.detailsText);
}

std::size_t describe(const Frame& frame, const Stamp& stamp, std::span<char> out, bool isSummarized) {
    FieldWriter fields(out);
    describeCall(frame, stamp, isSummarized, fields);
    const std::int64_t end =
        layOut(frame, [&](Tag tag, const Part& part, const Placement& at) { describePart(tag, part, at, fields); });
    if (!frame.detailsText.empty())
        fields.value(Tag::details, std::array<std::int64_t, 2>{end, std::ssize(frame.detailsText)});
    return fields.size();
}

std::size_t describeCatch(const Frame& frame, const Stamp& stamp, std::span<char> out) {
    FieldWriter fields(out);
    describeCall(frame, stamp, true, fields);
    describePart(Tag::samples, frame.part, {0, {0, packedBytes(frame.part.tensor)}, false}, fields);
    return fields.size();
}

void copyFrame(const Frame& frame, void* to, Lane& lane) {
    char* bytes = static_cast<char*>(to);
    const std::int64_t end = layOut(frame, [&](Tag, const Part& part, const Placement& placement) {
        char* start = bytes + placement.start;
        for (const Tensor& piece : part.pieces) {
            const std::int64_t size = packedBytes(piece);
            if (isInCOrder(piece)) {
                lane.copy(start, piece.data, size);
            } else {
                lane.pack(start, piece);
            }
            start += size;
        }
        if (!placement.isOneRun) return lane.pack(start, part.tensor);
        if (placement.span.size > 0 && part.pieces.empty())
            lane.copy(start, static_cast<const char*>(part.tensor.data) + placement.span.offset, placement.span.size);
    });
    if (!frame.detailsText.empty()) lane.copy(bytes + end, frame.detailsText.data(), std::ssize(frame.detailsText));
}

}  // namespace cuscope::live
