// The built-in animated surface. Each frame one kernel writes its vertices and another its texture.
#include <glm/gtc/matrix_transform.hpp>

#include <cmath>
#include <numbers>

#include "kernels/src/cpu_machine.hpp"
#include "viewer/layers/demo/ripples.hpp"
#include "viewer/layers/kinds.hpp"

namespace cuscope::viewer {
namespace {

class DemoLayer final : public Layer {
public:
    bool prepare(const Drawing& drawing, std::optional<glm::dvec2>, cudaStream_t) override {
        if (!drawing.withGl) throw MachineError("the demo needs OpenGL, and a size that it allows");
        return false;
    }

    void paint(const Target&, Rect, Rgba8, cudaStream_t) const override {}
    const Geometry* geometry() const override { return &geometry_; }
    bool mapsValues() const override { return false; }

    void drag(PaneState& state, const Drag& drag) const override { state.orbit.turn(heights(drag.distance)); }
    void zoom(PaneState& state, double factor, std::optional<glm::dvec2>) const override { state.orbit.zoom(factor); }

    // It has no tensor to step through.
    void stepSlice(PaneState&, int, bool, std::optional<glm::dvec2>) const override {}
    bool stepMode(PaneState&, int) const override { return true; }

private:
    void frame() override {
        const PaneState& state = subject().state;
        const Colormap colormap = state.display.colormap.value_or(Colormap::grey);
        const auto palette = static_cast<std::size_t>(colormap == Colormap::grey ? Colormap::turbo : colormap);
        constexpr double period = 8 * std::numbers::pi;
        const Ripples ripples{static_cast<float>(std::fmod(state.seconds, period)), colormapTable()[palette].palette};

        geometry_ = {.primitive = Geometry::Primitive::surface,
                     .vertices = Ripples::verticesAcross * Ripples::verticesAcross,
                     .textureSize = {Ripples::texelsAcross, Ripples::texelsAcross}};
        geometry_.fill = [ripples](const Target& texture, void* vertices, cudaStream_t stream) {
#if CUSCOPE_HAS_CUDA
            if (texture.memory == Memory::device) return fillRipplesInCuda(ripples, vertices, texture, stream);
#endif
            fillRipples<CpuMachine>(ripples, vertices, texture, stream);
        };

        const auto [yaw, pitch, distance] = state.orbit;
        geometry_.eye =
            distance * glm::vec3(std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw));
        const float aspect = static_cast<float>(subject().size.x) / static_cast<float>(subject().size.y);
        geometry_.toClip = glm::perspective(glm::radians(40.f), aspect, 0.05f, 50.f) *
                           glm::lookAt(geometry_.eye, glm::vec3(0, -0.15f, 0), glm::vec3(0, 1, 0));
    }

    Geometry geometry_;
};

}  // namespace

const LayerKind demoLayer{"demo", [](const Subject& s) { return !s.frame; }, makeLayer<DemoLayer>};

}  // namespace cuscope::viewer
