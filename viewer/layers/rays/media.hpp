#pragma once

#include "kernels/src/media_shader.hpp"
#include "viewer/layers/rays/ray_caster.hpp"
#include "viewer/layers/top/top_layers.hpp"

namespace cuscope::viewer {

/// Gives a MediaShader one volume, its labels and its heat. It keeps their textures until they change.
class Media {
public:
    /// How rays reach the volume.
    struct Viewpoint {
        RayCamera camera;
        glm::dmat4 toTexels;  ///< From the camera's world to the volume's texels, counted from its corner.
    };

    /// Both throw an InputError if the shader is full.
    void addVolume(MediaShader& shader, const Subject& subject, const Display& display, const Viewpoint& viewpoint,
                   cudaStream_t stream);
    void addOverlays(MediaShader& shader, const Subject& subject, const TopLayers& tops, const Viewpoint& viewpoint,
                     cudaStream_t stream);

private:
    /// The texture of the voxels that begin at an address of a part.
    using Texture = SlowMemo<std::pair<PartPtr, const void*>, Texture3D>;

    /// Null while the texture is being made.
    static Medium* add(MediaShader& shader, Texture& texture, const PartPtr& owner, const View& voxels,
                       const Subject& subject, const Viewpoint& viewpoint, cudaStream_t stream);

    Texture volume_{preparingVolume};
    Texture labels_{preparingVolume};
    Texture heat_{preparingVolume};
};

/// From the mean to all but the brightest thousandth: air and the bulk fall away, and metal does not dim the rest.
Range solidRangeOf(const Frame& frame, std::int64_t channel);

}  // namespace cuscope::viewer
