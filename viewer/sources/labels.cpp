#include "viewer/sources/labels.hpp"

#include <fmt/format.h>

#include "viewer/sources/alignment.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {

std::string Labels::nameOf(std::int64_t id) const {
    const std::string number =
        ids.type == Type::u64 ? fmt::to_string(static_cast<std::uint64_t>(id)) : fmt::to_string(id);
    const auto named = part->labelNames.find(id);
    return named != part->labelNames.end() ? fmt::format("{} ({})", named->second, number) : "label " + number;
}

std::string whyNotLabels(const Part& part, cudaStream_t stream) {
    const Tensor& ids = part.tensor;
    if (part.channels() != 1) return fmt::format("labels have one channel, and these have {}", part.channels());
    if (isComplex(ids.type) || elementCount(ids) == 0) return "labels are whole numbers, unlike " + describeShape(ids);
    const std::optional<std::int64_t> odd = isFloat(ids.type) ? find(ids, Oddity::notWhole, 0, stream) : std::nullopt;
    if (!odd) return {};
    return "labels are whole numbers, and one of these is " + Probe(ids, unravel(*odd, ids.shape), {}, stream).text();
}

Labels placeLabels(std::shared_ptr<const Part> part, const Part& frame) {
    if (part->tensor.memory != frame.tensor.memory)
        throw MachineError("the labels and the source do not both fit the GPU");
    try {
        const Tensor ids = alignedTo(frame, *part, Fit::repeating);
        const bool mayBeMirrored = part->orientation.has_value() != frame.orientation.has_value();
        return {std::move(part), ids, mayBeMirrored};
    } catch (const InputError& error) {
        throw InputError(fmt::format("the labels do not fit: {}", error.what()));
    }
}

}  // namespace cuscope::viewer
