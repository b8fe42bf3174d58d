#include "viewer/layers/label_legend.hpp"

#include <fmt/format.h>

#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

std::string sizeOf(std::int64_t count, const Frame& frame) {
    const bool isVolume = frame.kind() == Kind::volume;
    const char* ending = count == 1 ? "" : "s";
    if (frame.kind() == Kind::points) return fmt::format("{} point{}", count, ending);
    if (unitOf(frame).empty()) return fmt::format("{} {}{}", count, isVolume ? "voxel" : "texel", ending);
    const glm::dmat3 edges = voxelsToWorld(frame);
    const double each = isVolume ? std::abs(glm::determinant(edges)) : glm::length(glm::cross(edges[0], edges[1]));
    return fmt::format("{:.7g} mm{}", static_cast<double>(count) * each, isVolume ? "\u00b3" : "\u00b2");
}

}  // namespace

void LabelLegend::prepare(const Subject& subject, cudaStream_t stream) {
    rows_.clear();
    if (!subject.labels || subject.em == 0 || subject.frame->isEmpty()) return counts_.reset();
    const View ids = subject.reading.viewOf(subject.labels->ids).channel(0);
    for (const auto& [id, count] :
         counts_.get({subject.labels->part, ids.data}, [&] { return countLabels(ids, stream); })) {
        rows_.push_back({id != 0 ? subject.labels->colourOf(id) : 0,
                         id != 0 ? subject.labels->nameOf(id) : "labels that are not listed",
                         sizeOf(count, *subject.frame)});
    }
}

}  // namespace cuscope::viewer
