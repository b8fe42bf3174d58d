#pragma once

#include <cuscope/cuda_array.hpp>

#include <array>
#include <memory>
#include <optional>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming)
struct cudaResourceDesc;
struct cudaResourceViewDesc;
struct cudaTextureDesc;
// NOLINTEND(readability-identifier-naming)

namespace cuscope {

/// What a coordinate outside the texture reads.
enum class AddressMode { clamp, border, wrap, mirror };

enum class Filter { point, linear };

/// How a kernel's fetches read a texture. By default they clamp, and take the nearest texel as it is stored.
struct Sampling {
    std::array<AddressMode, 3> address{};  ///< For x, y and z.
    std::array<float, 4> border{};         ///< RGBA.
    Filter filter = Filter::point;
    Filter mipmapFilter = Filter::point;
    bool normalizedCoordinates = false;
    bool normalizedReads = false;  ///< Integers read as floats in 0..1, or in -1..1 if they are signed.
    bool srgb = false;             ///< Colours are decoded to linear light.
};

/// Another way to see an array. A count of 0 takes all that remain.
struct ResourceView {
    std::optional<Format> format;  ///< Of the same channel count and width as the array's.
    int firstLevel = 0;
    int levels = 0;
    int firstLayer = 0;
    int layers = 0;
};

namespace detail {
struct ObjectState;
}

/// A `cudaTextureObject_t` that shares the ownership of its memory. Keep it until its kernels have finished.
/// A combination that CUDA rejects or silently changes is an InputError that names the rule.
class TextureObject {
public:
    TextureObject(const CudaArray& array, const Sampling& sampling, const std::optional<ResourceView>& view = {});

    /// Over device memory that `owner` keeps alive, with the type and channels of the texels' view.
    /// `linear` takes one packed run, for `tex1Dfetch`; `pitched` takes rows, for `tex2D`.
    static TextureObject linear(const View& texels, std::shared_ptr<const void> owner, const Sampling& sampling = {});
    static TextureObject pitched(const View& texels, std::shared_ptr<const void> owner, const Sampling& sampling);

    TextureObject(TextureObject&&) noexcept = default;
    TextureObject& operator=(TextureObject&&) noexcept = default;

    /// Throws if the object came from a Mapping that has ended.
    unsigned long long get() const;

    /// As CUDA reports them: include its header to call these. With no resource view, that descriptor is all zero.
    cudaResourceDesc resourceDesc() const;
    cudaTextureDesc textureDesc() const;
    cudaResourceViewDesc resourceViewDesc() const;

private:
    friend class Mapping;
    explicit TextureObject(std::shared_ptr<detail::ObjectState> state) : state_(std::move(state)) {}
    std::shared_ptr<detail::ObjectState> state_;
};

/// A `cudaSurfaceObject_t` that shares the ownership of its array. Keep it until its kernels have finished.
class SurfaceObject {
public:
    explicit SurfaceObject(const CudaArray& array, int level = 0);
    SurfaceObject(SurfaceObject&&) noexcept = default;
    SurfaceObject& operator=(SurfaceObject&&) noexcept = default;

    /// Throws if the object came from a Mapping that has ended.
    unsigned long long get() const;
    cudaResourceDesc resourceDesc() const;

private:
    friend class Mapping;
    explicit SurfaceObject(std::shared_ptr<detail::ObjectState> state) : state_(std::move(state)) {}
    std::shared_ptr<detail::ObjectState> state_;
};

}  // namespace cuscope
