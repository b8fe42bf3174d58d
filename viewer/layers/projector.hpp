#pragma once

#include <cuscope/texture3d.hpp>

#include <optional>

#include "kernels/src/volume_engine.hpp"
#include "viewer/layers/scene.hpp"

namespace cuscope::viewer {

enum class Pace {
    whole,       ///< Give the finished picture, however long it takes.
    interactive  ///< On the CPU, give a coarse picture at once, and work on the fine one a little at each call.
};

/// Casts the rays of one pane. It keeps the volume's texture and the last picture, and remakes each only on a change.
class Projector {
public:
    /// Replaces the pane's volume with its picture.
    void project(Scene& scene, ScenePane& pane, Pace pace, cudaStream_t stream);

private:
    /// All that the texture depends on, and then all that the picture does.
    struct Voxels {
        std::shared_ptr<const void> storage;
        const void* first = nullptr;
        bool forRadiographs = false;
        bool hounsfield = false;
        friend bool operator==(const Voxels&, const Voxels&) = default;
    };
    struct Shot {
        Extent size;
        Mode mode{};
        Orbit orbit;
        Radiography radiography;
        Range range;
        Colormap colormap{};
        float gamma = 0;
        friend bool operator==(const Shot&, const Shot&) = default;
    };

    void prepareTexture(const Scene& scene, const ScenePane& pane, cudaStream_t stream);
    void castSome(const RayShader& shader, Extent size, Pace pace);
    void publish(Extent size, bool coloured, const Scene& scene, cudaStream_t stream);

    Voxels voxels_;
    std::optional<Texture3D> texture_;
    std::optional<Shot> shot_;
    std::shared_ptr<void> pixels_;  ///< Being cast.
    std::int64_t rowsDone_ = 0;
    Array picture_;
    std::shared_ptr<const Content> radiograph_;
    std::uint64_t version_ = 0;
};

}  // namespace cuscope::viewer
