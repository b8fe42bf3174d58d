#include "viewer/sources/labels.hpp"

#include <fmt/format.h>

#include "viewer/base/details.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/prepare.hpp"
#include "viewer/sources/probe.hpp"
#include "viewer/sources/regrid.hpp"

namespace cuscope::viewer {
namespace {

bool needsRegridding(const Part& ids, const Part& scan) {
    const auto isOneGrid = [](const Part& part) {
        return part.orientation && part.view().size.count() * part.channels() == elementCount(part.tensor);
    };
    const bool isSeries = scan.orientation && scan.kind() == Kind::volume;
    if (!isOneGrid(ids) || !(isOneGrid(scan) || isSeries)) return false;
    try {
        alignedTo(scan, ids, Fit::repeating);
        return false;
    } catch (const InputError&) {
        return true;
    }
}

/// A cloud's labels may be stored as a row, as a column, or in the shape of its depth image.
Part asRow(Part ids, const Part& points) {
    if (const Tensor row = collapsed(ids.tensor); row.shape == std::vector{points.length("p")})
        return {.tensor = row, .axes = Axes::parse("w")};
    return ids;
}

}  // namespace

std::int64_t Labels::idAt(const Index& element, cudaStream_t stream) const {
    const Array id =
        engineFor(ids.memory).probe(View::packed(addressOf(ids, element), ids.type, {}, 1, ids.memory), stream);
    return loadLabel(ids.type, id.view.data);
}

Rgba8 Labels::colourOf(std::int64_t id) const {
    const auto own = part->labelColours.find(id);
    return own != part->labelColours.end() ? own->second | 0xff000000U : labelColour(id);
}

LabelStyle Labels::styled(LabelStyle style) const {
    style.colours = static_cast<const LabelColour*>(colours.get());
    style.colourCount = static_cast<int>(part->labelColours.size());
    return style;
}

std::string Labels::nameOf(std::int64_t id) const {
    const std::string number =
        ids.type == Type::u64 ? fmt::to_string(static_cast<std::uint64_t>(id)) : fmt::to_string(id);
    const auto& names = details && details->names.contains(id) ? details->names : part->labelNames;
    const auto named = names.find(id);
    return named != names.end() ? fmt::format("{} ({})", named->second, number) : "label " + number;
}

std::string whyNotLabels(const Part& part, cudaStream_t stream) {
    const Tensor& ids = part.tensor;
    if (part.channels() != 1) return fmt::format("labels have one channel, and these have {}", part.channels());
    if (isComplex(ids.type) || elementCount(ids) == 0) return "labels are whole numbers, unlike " + describeShape(ids);
    const std::optional<std::int64_t> odd = isFloat(ids.type) ? find(ids, Oddity::notWhole, 0, stream) : std::nullopt;
    if (!odd) return {};
    return "labels are whole numbers, and one of these is " + Probe(ids, unravel(*odd, ids.shape), {}, stream).text();
}

Labels placeLabels(const std::shared_ptr<const Part>& part, const Part& frame, cudaStream_t stream) {
    const Memory memory = frame.tensor.memory;
    if (part->tensor.memory != memory) throw MachineError("the labels and the source do not both fit the GPU");
    Labels labels{part, {}, part->orientation.has_value() != frame.orientation.has_value()};
    labels.details = frame.details;
    try {
        if (needsRegridding(*part, frame))
            labels.part = std::make_shared<Part>(movedTo(memory, regridded(onHost(*part, stream), frame), stream));
        labels.ids =
            alignedTo(frame, frame.kind() == Kind::points ? asRow(*part, frame) : *labels.part, Fit::repeating);
    } catch (const InputError& error) {
        throw InputError(fmt::format("the labels do not fit: {}", error.what()));
    }
    std::vector<LabelColour> colours;
    for (const auto& [id, colour] : part->labelColours) colours.push_back({id, colour | 0xff000000U});
    labels.colours = copyTo(memory, std::as_bytes(std::span(colours)), stream);
    return labels;
}

}  // namespace cuscope::viewer
