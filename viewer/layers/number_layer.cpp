// A scalar, as its digits.
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

class NumberLayer final : public Layer {
public:
    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const override {
        paintBackground(target, region, background, stream);
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        const Subject& s = subject();
        // A complex number is given whole.
        const Tensor& tensor = s.probed.size() == 1 ? s.probed.front().second : s.frame->tensor;
        const std::string digits = Probe(tensor, s.reading.position, {}, stream).text();
        overlay.labels.push_back({glm::dvec2(s.size.x, s.size.y) / 2.0,
                                  {0.5, 0.5},
                                  {{digits}},
                                  styleOfNumber(digits, static_cast<double>(s.size.x), s.em)});
        if (cursor) describeTexel(overlay, s, s.reading.position, stream);
    }

    bool mapsValues() const override { return false; }

private:
    void frame() override { shade(subject().fitted, "samples"); }
};

/// Only an overlay can show digits, so an output keeps its one pixel.
bool isNumber(const Subject& s) {
    return s.em > 0 && s.frame->plain && s.frame->view().size.count() * s.frame->channels() == 1 &&
           s.reading.tiled.empty();
}

}  // namespace

const LayerKind numberLayer{"number", isNumber, makeLayer<NumberLayer>};

}  // namespace cuscope::viewer
