#pragma once

#include <memory>

#include "interop/src/gl_buffer.hpp"
#include "viewer/gl/canvas.hpp"
#include "viewer/gl/gl_objects.hpp"
#include "viewer/layers/view_state.hpp"

namespace cuscope::viewer {

/// The built-in animated source. Each frame one kernel writes its vertices and another its texture.
class Demo {
public:
    explicit Demo(const Backend& backend);

    void fill(const ViewState& state, cudaStream_t stream);

    /// Into the current viewport, which has this size and has been cleared.
    void draw(const Orbit& orbit, Extent size);

private:
    std::unique_ptr<Canvas> surface_;
    GlBuffer indices_;
    VertexArray vertexArray_;
    Program program_;
};

}  // namespace cuscope::viewer
