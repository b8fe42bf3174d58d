#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "interop/src/host_stage.hpp"
#include "interop/src/link.hpp"

namespace cuscope::detail {

/// Joins a GL object to CUDA, by either route.
class GlLink : public Link {
public:
    GlLink(Access access, Route route) : Link(access), route_(route) {}

    Route route() const final { return route_; }
    void stageIn(cudaStream_t stream) final;
    void stageOut(cudaStream_t stream) final;

protected:
    /// A subclass calls these once its GL object exists, and before that object goes.
    void connect();
    void disconnect() noexcept;
    bool connected() const final { return Link::connected() || stage_; }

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

    Route route_;
    std::unique_ptr<HostStage> stage_;
};

/// Owns the GlTexture or GlBuffer. A subclass has what CUDA does differently for each, and the twin for `staged`.
template <class Object>
class GlLinkTo : public GlLink {
public:
    GlLinkTo(Object object, Access access, Route route) : GlLink(access, route), object_(std::move(object)) {}

    const Object& object() const { return object_; }

    template <class Size>
    void resize(Size size) {
        if (size == object_.size() && connected()) return;
        object_.checkResize(size);
        reconnectAround([&] { object_.resize(size); });
    }

private:
    std::size_t bytes() const final { return object_.bytes(); }
    void uploadToGl(const HostStage& stage) final { object_.upload(stage.glPointer(), stage.glBuffer()); }
    void downloadFromGl(const HostStage& stage) final { object_.download(stage.glPointer(), stage.glBuffer()); }

    Object object_;
};

}  // namespace cuscope::detail
