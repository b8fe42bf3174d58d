#pragma once

#include <cuscope/convert.hpp>
#include <cuscope/points.hpp>
#include <glm/glm.hpp>

#include <functional>
#include <vector>

namespace cuscope::viewer {

/// What a layer gives GL to draw in place of painted pixels. Kernels write it into a mapped texture and vertex buffer.
struct Geometry {
    enum class Primitive {
        picture,         ///< The texture is the size of the pane, and clear where nothing is.
        colouredPoints,  ///< Each is a ColoredPoint.
        texturedPoints,  ///< Each is a TexturedPoint.
        triangles,       ///< Each is three lit ColoredPoints.
        surface          ///< A square lattice of positions and normals, under the texture.
    };

    Primitive primitive = Primitive::picture;
    std::optional<Memory> memory;  ///< Where its kernels run. Unset: where the back end prefers.
    std::int64_t vertices = 0;
    Extent textureSize;

    /// Writes all of both. It need not be called again for points while `version` stays the same.
    std::function<void(const Target& texture, void* vertices, cudaStream_t)> fill;
    std::uint64_t version = 0;

    glm::mat4 toClip{1};
    glm::vec3 eye{0};
    glm::vec3 shift{0};  ///< Added to the vertices, but not to the lines.
    int pointSize = 1;
    float eyeDome = 0;

    /// Pairs of ends. They lie under all else.
    std::vector<ColoredPoint> lines;
};

}  // namespace cuscope::viewer
