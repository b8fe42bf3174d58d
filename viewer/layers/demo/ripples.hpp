#pragma once

#include <cuscope/convert.hpp>

#include <cmath>

#include "kernels/src/tone.hpp"

namespace cuscope::viewer {

/// The demo's maths: waves from two moving sources, over -1..1 in x and z.
struct Ripples {
    static constexpr int verticesAcross = 192;
    static constexpr int texelsAcross = 512;

    struct Vertex {
        float position[3];
        float normal[3];
    };

    float seconds;
    Palette palette;

    CUSCOPE_SHARED Vertex vertex(std::int64_t column, std::int64_t row) const {
        const float x = 2 * static_cast<float>(column) / (verticesAcross - 1) - 1;
        const float z = 2 * static_cast<float>(row) / (verticesAcross - 1) - 1;
        constexpr float step = 0.005f;
        const float dx = (height(x + step, z) - height(x - step, z)) / (2 * step);
        const float dz = (height(x, z + step) - height(x, z - step)) / (2 * step);
        return {{x, height(x, z), z}, {-dx, 1, -dz}};
    }

    /// A texel, coloured by height.
    CUSCOPE_SHARED Rgba8 operator()(std::int64_t column, std::int64_t row) const {
        const float x = (2 * static_cast<float>(column) + 1) / texelsAcross - 1;
        const float z = (2 * static_cast<float>(row) + 1) / texelsAcross - 1;
        return palette.at(128 + 1200 * height(x, z));
    }

private:
    CUSCOPE_SHARED float height(float x, float z) const {
        const float u = 0.4f * std::cos(0.25f * seconds);
        const float v = 0.4f * std::sin(0.25f * seconds);
        return wave(x - u, z - v) + wave(x + u, z + v);
    }

    CUSCOPE_SHARED float wave(float x, float z) const {
        const float distance = std::sqrt(x * x + z * z + 0.004f);
        return 0.09f * std::cos(17 * distance - 3 * seconds) / (1 + 2.5f * distance);
    }
};

struct RippleVertices {
    Ripples ripples;
    Ripples::Vertex* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t) const {
        out[y * Ripples::verticesAcross + x] = ripples.vertex(x, y);
    }
};

/// One kernel writes the vertices, and another the texture.
template <class Machine>
void fillRipples(const Ripples& ripples, void* vertices, const Target& texture, cudaStream_t stream) {
    Machine::forEach({Ripples::verticesAcross, Ripples::verticesAcross},
                     RippleVertices{ripples, static_cast<Ripples::Vertex*>(vertices)}, stream);
    Machine::shade(ripples, texture, {Ripples::texelsAcross, Ripples::texelsAcross}, stream);
}

void fillRipplesInCuda(const Ripples& ripples, void* vertices, const Target& texture, cudaStream_t stream);

}  // namespace cuscope::viewer
