#pragma once

#include "viewer/base/memo.hpp"
#include "viewer/layers/slice.hpp"

namespace cuscope::viewer {

/// A line or a rectangle between two texels, measured anew for each frame.
class SliceMeasurer {
public:
    void prepare(const Subject& subject, cudaStream_t stream);
    void annotate(const Subject& subject, std::span<const Slice> slices, Overlay& overlay) const;

private:
    std::array<Index, 2> ends_;
    Memo<std::tuple<FramePtr, Tool, std::array<Index, 2>, std::vector<std::int64_t>>, Measured> results_;
    const Measured* measured_ = nullptr;
};

/// The element that a spot stands for in a subject. Axes that the spot says nothing of are where the reading has them.
Index elementOf(const Spot& spot, const Subject& subject);

/// Draws a measurement between two pixels, with the first of its figures beside it.
void drawMeasurement(Overlay& overlay, Tool tool, glm::dvec2 from, glm::dvec2 to, const Measured& measured, double em,
                     Rect clip);

}  // namespace cuscope::viewer
