#include "viewer/layers/label_legend.hpp"

#include <fmt/format.h>

#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

std::string sizeOf(std::int64_t count, const Frame& frame) {
    const bool isVolume = frame.kind() == Kind::volume;
    if (frame.kind() == Kind::points) return fmt::format("{} points", count);
    if (unitOf(frame).empty()) return fmt::format("{} {}", count, isVolume ? "voxels" : "texels");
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
         counts_.get({subject.labels->part, ids.data}, [&] { return countLabels(ids, stream); }))
        rows_.push_back({subject.labels->colourOf(id), subject.labels->nameOf(id), sizeOf(count, *subject.frame)});
}

}  // namespace cuscope::viewer
