#include <algorithm>

#include "viewer/live/fields.hpp"
#include "viewer/live/version1.hpp"

namespace cuscope::live::version1 {
namespace {

enum Axis : std::size_t { x, y, z, channel, item };

template <std::size_t N>
std::string textIn(const std::array<char, N>& field) {
    return {field.begin(), std::find(field.begin(), field.end(), '\0')};
}

/// An axis of length 1 is padding, except for x, and y if the array `hasRows`.
Part decodeArray(const ArrayHeader& array, const FrameHeader& header, bool hasRows, const Payload& payload,
                 std::int64_t sizeLimit) {
    const Kind kind = enumerator(header.kind, Kind::points, "kind");
    const bool isCloud = kind == Kind::points;
    if (array.lengths[channel] > 4 || (isCloud && array.lengths[y] != 1) ||
        (kind != Kind::volume && array.lengths[z] != 1))
        throw InputError("an array has an impossible axis");

    Tensor tensor{nullptr, enumerator(array.type, Type::f64, "element type")};
    Axes axes{{}, kind};
    for (const Axis axis : {item, z, y, x, channel}) {
        if (array.lengths[axis] == 1 && axis != x && !(axis == y && hasRows && !isCloud)) continue;
        tensor.shape.push_back(array.lengths[axis]);
        tensor.strides.push_back(array.strides[axis]);
        axes.names.emplace_back(1, (isCloud ? "phdcn" : "whdcn")[axis]);
    }
    Part part = partIn(payload, array.offset, std::move(tensor), sizeLimit);
    part.axes = std::move(axes);
    part.alpha = usuallyHasAlpha(part.tensor, part.axes);
    part.spacing = header.spacing;
    return part;
}

}  // namespace

Frame frameOf(const FrameHeader& header, const Payload& payload, std::int64_t sizeLimit) {
    const bool hasRows = !textIn(header.reading).ends_with(" as W");
    Part part = decodeArray(header.samples, header, hasRows, payload, sizeLimit);
    if (header.labels.lengths[item] != 0)
        part.labels = std::make_shared<Part>(decodeArray(header.labels, header, hasRows, payload, sizeLimit));
    if (header.colours.lengths[item] != 0)
        part.colours = std::make_shared<Part>(decodeArray(header.colours, header, true, payload, sizeLimit));

    const Alpha alpha = enumerator(header.alpha, Alpha::opaque, "kind of alpha");
    if (alpha != Alpha::automatic && part.kind() != Kind::points) {
        part.alpha = alpha != Alpha::opaque && part.channels() % 2 == 0;
        part.premultiplied = part.alpha && alpha == Alpha::premultiplied;
    }
    if (header.colormap >= 0) part.colormap = enumerator(header.colormap, Colormap::diverging, "colour map");
    if (header.range != Range{0, 0}) part.range = header.range;
    if (header.intrinsics.fx != 0) part.depth = {header.intrinsics, std::nullopt};
    if (part.depth && header.depthScale != 0) part.depth->scale = header.depthScale;

    Frame frame{textIn(header.name), {}, std::move(part)};
    validate(frame);
    return frame;
}

}  // namespace cuscope::live::version1
