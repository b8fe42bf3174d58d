#pragma once

#include <cuscope/mapping.hpp>

#include "interop/src/cuda_support.hpp"

namespace cuscope::detail {

/// Joins an object of a graphics API to CUDA. A subclass owns the object. This is all that a Mapping knows of it.
class Link {
public:
    explicit Link(Access access) : access_(access), device_(currentDevice()) {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    virtual ~Link();

    virtual Route route() const { return Route::direct; }
    Access access() const { return access_; }
    int device() const { return device_; }

    /// Null unless the route is `direct`.
    cudaGraphicsResource_t registration() const { return registration_.get(); }

    /// Throws if CUDA has the object now, or cannot have it.
    void requireIdle() const;
    void setMapped(bool mapped) { mapped_ = mapped; }

    /// What `staged` does in place of mapping and unmapping.
    virtual void stageIn(cudaStream_t) {}
    virtual void stageOut(cudaStream_t) {}

    /// The mapped `cudaArray_t` or device pointer.
    virtual void* mappedMemory() const = 0;

protected:
    using Registration = CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>;

    void hold(Registration registration) noexcept { registration_ = std::move(registration); }
    bool mapped() const { return mapped_; }
    virtual bool connected() const { return registration() != nullptr; }

    /// Level 0 of a registered texture that has no layers.
    cudaArray_t mappedArray() const;

private:
    Access access_;
    int device_;
    bool mapped_ = false;
    Registration registration_;
};

/// What the link of a SharedTexture is besides.
class Texels {
public:
    virtual ~Texels() = default;
    virtual ArrayShape shape() const = 0;
    virtual Format format() const = 0;
};

}  // namespace cuscope::detail
