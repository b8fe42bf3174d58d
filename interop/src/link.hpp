#pragma once

#include <cuscope/mapping.hpp>

#include <functional>
#include <optional>

#include "interop/src/cuda_support.hpp"
#include "interop/src/host_stage.hpp"

namespace cuscope::detail {

/// Joins a GL object to CUDA, by either route. A subclass owns the object and, for `staged`, its twin on the device.
class Link {
public:
    Link(Access access, Route route);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    virtual ~Link() = default;

    Route route() const { return route_; }
    int device() const { return device_; }

    /// Null unless the route is `direct`.
    cudaGraphicsResource_t registration() const { return registration_.get(); }

    /// Throws if the link cannot be mapped or resized now.
    void requireIdle() const;
    void setMapped(bool mapped) { mapped_ = mapped; }

    /// What `staged` does in place of mapping and unmapping.
    void stageIn(cudaStream_t stream);
    void stageOut(cudaStream_t stream);

    /// The mapped `cudaArray_t` or device pointer.
    virtual void* mappedMemory() const = 0;

protected:
    /// A subclass calls these once its GL object exists, and before that object goes.
    void connect();
    void disconnect() noexcept;
    bool connected() const { return registration_ || stage_; }

    /// Runs `respecify`, which gives the GL object new storage, while CUDA has no hold on it.
    void reconnectAround(const std::function<void()>& respecify);

private:
    virtual std::size_t bytes() const = 0;
    virtual cudaError_t registerWithCuda(cudaGraphicsResource_t* resource, unsigned flags) = 0;
    virtual void allocateTwin() = 0;
    virtual void freeTwin() noexcept = 0;
    virtual cudaError_t copyTwin(void* host, cudaMemcpyKind direction, cudaStream_t stream) = 0;
    virtual void uploadToGl(const HostStage& stage) = 0;
    virtual void downloadFromGl(const HostStage& stage) = 0;

    void connectDirectly();

    Access access_;
    Route route_;
    int device_;
    bool mapped_ = false;
    CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration_;
    std::optional<HostStage> stage_;
};

}  // namespace cuscope::detail
