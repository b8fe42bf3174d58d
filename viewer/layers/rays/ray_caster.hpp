#pragma once

#include "viewer/layers/rays/ray_picture.hpp"

namespace cuscope::viewer {

constexpr std::string_view preparingVolume = "Preparing the volume";

/// Casts a pane's rays. It keeps the volume's texture and the last picture, and remakes each only on a change.
class RayCaster {
public:
    /// The display colours the modes `volume` and `iso`. True if there is a new picture.
    bool cast(const Subject& subject, const Display& display, Pace pace, cudaStream_t stream);

    /// Pixels in the modes `volume` and `iso`, and else floats.
    const Array& picture() const { return picture_; }
    bool isWaiting() const { return texture_ == nullptr; }  ///< For the texture. There is then no picture.
    bool isUnfinished() const { return !isWaiting() && rays_.isUnfinished(); }

    /// Of the last cast, in millimetres from the volume's centre, and the way from there to the frame's texels.
    RayCamera camera(const Subject& subject) const;
    glm::dmat4 toTexels(const Frame& frame) const;

private:
    /// All that the texture depends on, and then all that the picture does.
    struct Voxels {
        FramePtr frame;
        const void* first = nullptr;
        AxisOrder order;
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
        bool logarithmic = false;

        friend bool operator==(const Shot&, const Shot&) = default;
    };

    void prepareTexture(const Subject& subject, cudaStream_t stream);

    Voxels voxels_;
    SlowMemo<Voxels, Texture3D> textures_{preparingVolume};
    const Texture3D* texture_ = nullptr;
    std::optional<Shot> shot_;
    RayPicture rays_;
    Array picture_;
};

/// In the patient's frame. The eye starts in front, and turns about the head-to-foot axis.
RayCamera patientCamera(const Orbit& orbit, float diagonal);

/// Rays take one channel: the chosen one, or else the first.
inline std::int64_t rayChannelOf(const Reading& reading) { return reading.channels.empty() ? 0 : reading.channels[0]; }

constexpr bool isShaded(Mode mode) { return mode == Mode::volume || mode == Mode::iso; }

}  // namespace cuscope::viewer
