#pragma once

#include "viewer/base/memo.hpp"
#include "viewer/layers/layer.hpp"

namespace cuscope::viewer {

/// The labels of the item that is shown, each with its area, its volume or its number of points.
class LabelLegend {
public:
    void prepare(const Subject& subject, cudaStream_t stream);
    void addTo(Overlay& overlay) const { std::ranges::copy(rows_, std::back_inserter(overlay.legend)); }

private:
    Memo<std::pair<PartPtr, const void*>, std::map<std::int64_t, std::int64_t>> counts_;
    std::vector<LegendRow> rows_;
};

}  // namespace cuscope::viewer
