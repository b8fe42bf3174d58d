#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/sampler3d.hpp>
#include <cuscope/view.hpp>

#include <array>
#include <memory>

namespace cuscope {

struct VolumeOptions {
    Vec3 spacing{1, 1, 1};        ///< Millimetres between voxel centres.
    Vec3 center;                  ///< Where the middle of the volume is, in millimetres.
    std::array<Edge, 3> edges{};  ///< For x, y and z.

    /// Maps each voxel to attenuation per millimetre, max(0, 0.02 * (1 + HU / 1000)), before any interpolation.
    bool hounsfield = false;
};

/// A volume of floats, ready to be sampled where its source was: on the device or on the host.
/// Keep it until its kernels have finished.
class Texture3D {
public:
    /// Copies a view of one channel, of any type and strides, with at most 16384 voxels along each axis. On the device
    /// that happens in stream order: keep the view's memory until then, and order any other stream that samples the
    /// volume after this one.
    explicit Texture3D(const View& voxels, const VolumeOptions& options = {}, cudaStream_t stream = nullptr);

    /// Uses the caller's `cudaTextureObject_t`, which gives the size and the edges. It must read a 3D array as floats,
    /// with linear filtering, normalized coordinates and no border but zero. It must outlive the result. Its voxels
    /// are measured in stream order: borrow it again after they change. A build without CUDA does not have this.
    static Texture3D borrow(unsigned long long texture, Vec3 spacing = {1, 1, 1}, Vec3 center = {},
                            cudaStream_t stream = nullptr);

    Texture3D(Texture3D&&) noexcept;
    Texture3D& operator=(Texture3D&&) noexcept;
    ~Texture3D();

    Extent size() const;
    Vec3 spacing() const;
    Vec3 center() const;
    Memory memory() const;

    /// It and its copies are valid until the volume is destroyed or assigned to.
    const Sampler3D& sampler() const;

private:
    friend struct detail::Volume;
    explicit Texture3D(std::unique_ptr<detail::Volume> volume);
    std::unique_ptr<detail::Volume> volume_;
};

}  // namespace cuscope
