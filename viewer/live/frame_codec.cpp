#include "viewer/live/frame_codec.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"
#include "viewer/live/lane.hpp"

namespace cuscope::live {
namespace {

constexpr std::int64_t partAlignment = 256;
constexpr std::size_t channelAxis = 3;
constexpr std::size_t itemAxis = 4;

template <class Enum>
Enum enumerator(std::int64_t value, Enum last, const char* what) {
    if (value < 0 || value > static_cast<std::int64_t>(last))
        throw InputError(concat("there is no ", what, ' ', value));
    return static_cast<Enum>(value);
}

template <std::size_t N>
std::string textIn(const std::array<char, N>& field) {
    return {field.begin(), std::find(field.begin(), field.end(), '\0')};
}

Part partOf(const View& v, std::int64_t items, std::int64_t itemStride) {
    Part part{static_cast<std::int64_t>(v.type),
              0,
              {v.size.x, v.size.y, v.size.z, v.channels, items},
              {v.strides.x, v.strides.y, v.strides.z, v.strides.channel, itemStride}};
    for (std::size_t axis = 0; axis < part.lengths.size(); ++axis) {
        if (part.lengths[axis] <= 1) part.strides[axis] = 0;
    }
    return part;
}

Part partOf(const TensorReading& array) { return partOf(array.view, array.items, array.itemStride); }

ByteSpan spanOf(const TensorReading& array) { return byteSpan(array.view, array.items, array.itemStride); }

bool isOneRun(const TensorReading& array) { return spanOf(array).size <= array.items * packedBytes(array.view); }

/// Puts an array after the bytes that the header has so far.
Part append(const TensorReading& array, FrameHeader& header) {
    const View& view = array.view;
    const std::int64_t start = (header.bytes + partAlignment - 1) / partAlignment * partAlignment;
    const bool oneRun = isOneRun(array);
    const ByteSpan span = oneRun ? spanOf(array) : ByteSpan{0, array.items * packedBytes(view)};
    Part part =
        oneRun ? partOf(array)
               : partOf(View::packed(nullptr, view.type, view.size, view.channels), array.items, packedBytes(view));
    part.offset = start - span.offset;
    header.bytes = start + span.size;
    return part;
}

void copyPart(const TensorReading& array, const Part& part, void* to, Lane& lane) {
    char* first = static_cast<char*>(to) + part.offset;
    if (!isOneRun(array)) return lane.pack(first, array);
    if (const ByteSpan span = spanOf(array); span.size > 0)
        lane.copy(first + span.offset, static_cast<const char*>(array.view.data) + span.offset, span.size);
}

void checkLimit(double bytes, std::int64_t sizeLimit) {
    if (bytes > static_cast<double>(sizeLimit))
        throw MachineError(concat("it is larger than the viewer's --size-limit of ", sizeLimit, " bytes"));
}

/// In doubles, which cannot overflow here and are exact up to any size that passes.
void checkPart(const Part& part, std::int64_t bytes, std::int64_t sizeLimit) {
    const int element = sizeOf(enumerator(part.type, Type::f64, "element type"));
    double packed = element;
    auto lowest = static_cast<double>(part.offset);
    double end = lowest + element;
    for (std::size_t axis = 0; axis < part.lengths.size(); ++axis) {
        const std::int64_t length = part.lengths[axis];
        if (length < (axis == 0 ? 0 : 1) || (axis == channelAxis && length > 4) ||
            (length <= 1 && part.strides[axis] != 0))
            throw InputError("an array has an impossible axis");
        const double reach = static_cast<double>(length - 1) * static_cast<double>(part.strides[axis]);
        (reach < 0 ? lowest : end) += reach;
        packed *= static_cast<double>(std::max<std::int64_t>(length, 1));
    }
    checkLimit(packed, sizeLimit);
    if (part.lengths[0] == 0) end = static_cast<double>(part.offset);
    if (part.offset < 0 || part.offset > bytes || lowest < 0 || end > static_cast<double>(bytes))
        throw InputError("an array reaches outside its frame");
}

TensorReading arrayOf(const Part& part, Kind kind, const void* data, Memory memory) {
    const auto& [x, y, z, channels, items] = part.lengths;
    const auto& s = part.strides;
    const View view{static_cast<const char*>(data) + part.offset,
                    static_cast<Type>(part.type),
                    {x, y, z},
                    static_cast<int>(channels),
                    {s[0], s[1], s[2], s[channelAxis]},
                    memory};
    return {kind, view, items, s[itemAxis]};
}

bool isPresent(const Part& part) { return part.lengths[itemAxis] != 0; }

}  // namespace

FrameHeader headerOf(const Frame& frame) {
    const SourceOptions& options = frame.options;
    FrameHeader header{.kind = static_cast<std::int32_t>(frame.samples.kind),
                       .alpha = static_cast<std::int32_t>(options.alpha),
                       .colormap = options.colormap ? static_cast<std::int32_t>(*options.colormap) : -1,
                       .depthScale = options.depthScale.value_or(0),
                       .intrinsics = options.intrinsics.value_or(Intrinsics{}),
                       .range = options.range.value_or(Range{0, 0}),
                       .spacing = options.spacing};
    frame.name.copy(header.name.data(), header.name.size() - 1);
    frame.samples.text.copy(header.reading.data(), header.reading.size() - 1);
    header.samples = append(frame.samples, header);
    if (frame.labels) header.labels = append(*frame.labels, header);
    if (frame.colours) header.colours = append(*frame.colours, header);
    return header;
}

void copyFrame(const Frame& frame, const FrameHeader& header, void* to, Lane& lane) {
    copyPart(frame.samples, header.samples, to, lane);
    if (frame.labels) copyPart(*frame.labels, header.labels, to, lane);
    if (frame.colours) copyPart(*frame.colours, header.colours, to, lane);
}

void checkSizes(const FrameHeader& header, std::int64_t sizeLimit) {
    if (header.bytes < 0) throw InputError("a frame has a negative size");
    checkLimit(static_cast<double>(header.bytes), sizeLimit);
    checkPart(header.samples, header.bytes, sizeLimit);
    if (isPresent(header.labels)) checkPart(header.labels, header.bytes, sizeLimit);
    if (isPresent(header.colours)) checkPart(header.colours, header.bytes, sizeLimit);
}

Frame frameOf(const FrameHeader& header, const void* data, Memory memory) {
    const Kind kind = enumerator(header.kind, Kind::points, "kind");
    Frame frame{textIn(header.name), arrayOf(header.samples, kind, data, memory)};
    frame.samples.text = textIn(header.reading);
    if (isPresent(header.labels)) frame.labels = arrayOf(header.labels, kind, data, memory);
    if (isPresent(header.colours)) frame.colours = arrayOf(header.colours, kind, data, memory);

    SourceOptions& options = frame.options;
    options.alpha = enumerator(header.alpha, Alpha::opaque, "kind of alpha");
    options.spacing = header.spacing;
    if (header.colormap >= 0) options.colormap = enumerator(header.colormap, Colormap::diverging, "colour map");
    if (header.range != Range{0, 0}) options.range = header.range;
    if (header.intrinsics.fx != 0) options.intrinsics = header.intrinsics;
    if (header.depthScale != 0) options.depthScale = header.depthScale;
    validate(frame);
    return frame;
}

}  // namespace cuscope::live
