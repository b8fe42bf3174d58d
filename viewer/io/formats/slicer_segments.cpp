#include "viewer/io/formats/slicer_segments.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "interop/src/element.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/segment_ids.hpp"

namespace cuscope::io {
namespace {

struct Segment {
    std::string_view name;
    std::vector<double> colour;
    std::int64_t layer = 0;

    /// Before Slicer 4.11 there was none: each segment had a layer to itself, and was what is above 0 there.
    std::optional<std::int64_t> value;

    std::int64_t id = 0;
};

std::vector<Segment> segmentsOf(const HeaderFields& keys) {
    std::vector<Segment> segments;
    for (std::int64_t number = 0;; ++number) {
        const auto valueOf = [&](std::string_view key) { return keys[fmt::format("Segment{}_{}", number, key)]; };
        const auto value = parseNumber<std::int64_t>(valueOf("LabelValue"));
        if (valueOf("Name").empty() && valueOf("ID").empty() && !value) return segments;
        segments.push_back({valueOf("Name"), parseNumbers(valueOf("Color")),
                            parseNumber<std::int64_t>(valueOf("Layer")).value_or(value ? 0 : number), value});
    }
}

void nameSegment(Part& part, const Segment& segment, std::int64_t id) {
    if (!segment.name.empty()) part.labelNames.emplace(id, segment.name);
    const std::vector<double>& rgb = segment.colour;
    if (rgb.size() >= 3) part.labelColours.emplace(id, labelColour(rgb[0], rgb[1], rgb[2]));
}

/// Up to four layers are channels, and more are the axis `t`. That is time if no segment is in a further layer.
std::optional<std::size_t> layerAxisOf(const Part& part, const std::vector<Segment>& segments) {
    if (segments.empty()) return std::nullopt;
    if (part.channels() > 1) return part.axes.find("c");
    const bool layered = std::ranges::any_of(segments, [](const Segment& segment) { return segment.layer > 0; });
    return layered ? part.axes.find("t") : std::nullopt;
}

/// A segment keeps its value as its id, unless an earlier one has it. Then it gets the lowest that is free.
int giveIds(std::vector<Segment>& segments) {
    std::set<std::int64_t> taken;
    for (Segment& segment : segments) {
        const std::int64_t value = segment.value.value_or(0);
        if (value > 0 && value <= SegmentIds::highestId && taken.insert(value).second) segment.id = value;
    }
    std::int64_t next = 1;
    for (Segment& segment : segments) {
        for (; segment.id == 0; ++next) segment.id = taken.insert(next).second ? next : 0;
    }
    if (*taken.rbegin() > SegmentIds::highestId) throw InputError("it has over 65,535 segments");
    return static_cast<int>(*taken.rbegin());
}

Part merged(const Part& layers, std::size_t axis, std::vector<Segment> segments, const ReadOptions& options) {
    const int highest = giveIds(segments);
    std::map<std::pair<std::int64_t, double>, int> ids;  // By layer and value. The value 0 stands for any above it.
    for (const Segment& segment : segments) {
        ids.emplace(std::pair(segment.layer, static_cast<double>(segment.value.value_or(0))), segment.id);
    }
    const auto idOf = [&](std::int64_t layer, double value) {
        auto found = ids.find({layer, value});
        if (found == ids.end() || found->first.second != value) found = value > 0 ? ids.find({layer, 0}) : ids.end();
        return found == ids.end() ? 0 : found->second;
    };

    std::vector<std::int64_t> shape = layers.tensor.shape;
    const std::int64_t count = shape[axis];
    std::int64_t run = 1;  // How many texels of a layer follow each other.
    for (std::size_t inner = axis + 1; inner < shape.size(); ++inner) run *= shape[inner];
    const std::int64_t texels = elementCount(layers.tensor) / count;
    const Type type = layers.tensor.type;
    bool unlisted = false;
    const SegmentIds painted(texels, highest, options, [&](SegmentIds& into) {
        const auto* sample = static_cast<const std::byte*>(layers.tensor.data);
        const int size = sizeOf(type);
        for (std::int64_t first = 0; first < texels; first += run) {
            for (std::int64_t layer = 0; layer < count; ++layer) {
                for (std::int64_t i = 0; i < run; ++i, sample += size) {
                    const double value = loadDouble(type, sample);
                    const int id = value == 0 ? 0 : idOf(layer, value);
                    if (id != 0) into.paint(first + i, id);
                    unlisted = unlisted || (id == 0 && value > 0);
                }
            }
        }
    });

    Part part = layers;
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    part.axes.names.erase(part.axes.names.begin() + static_cast<std::ptrdiff_t>(axis));
    part.tensor = packedTensor(painted.samples().get(), painted.type(), std::move(shape), Memory::host);
    part.storage = painted.samples();
    for (const Segment& segment : segments) nameSegment(part, segment, segment.id);
    addNote(part, painted.note());
    if (unlisted) addNote(part, "values that belong to none of its segments are left out");
    return part;
}

}  // namespace

Part withSlicerSegments(Part part, const HeaderFields& keys, const ReadOptions& options) {
    const std::vector<Segment> segments = segmentsOf(keys);
    const std::optional<std::size_t> layers = layerAxisOf(part, segments);
    if (options.asLabels && layers) return merged(part, *layers, segments, options);
    for (const Segment& segment : segments) {
        if (segment.layer == 0) nameSegment(part, segment, segment.value.value_or(1));
    }
    return part;
}

}  // namespace cuscope::io
