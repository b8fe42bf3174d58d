#include "interop/src/gl_link.hpp"

#include <cuda_gl_interop.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <vector>

#include "interop/src/text.hpp"

namespace cuscope {
namespace {

std::vector<int> cudaDevicesOfGl() {
    std::array<int, 16> devices{};
    unsigned count = 0;
    if (!succeeded(cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll))) return {};
    return {devices.begin(), devices.begin() + std::min<std::size_t>(count, devices.size())};
}

unsigned registerFlagsFor(Access access) {
    if (access == Access::read) return cudaGraphicsRegisterFlagsReadOnly;
    return access == Access::overwrite ? cudaGraphicsRegisterFlagsWriteDiscard : cudaGraphicsRegisterFlagsNone;
}

}  // namespace

std::optional<int> cudaDeviceOfGl() {
    requireGlContext();
    const std::vector<int> devices = cudaDevicesOfGl();
    return devices.empty() ? std::nullopt : std::optional(devices.front());
}

namespace detail {

void GlLink::connectDirectly() {
    const std::vector<int> devices = cudaDevicesOfGl();
    if (std::find(devices.begin(), devices.end(), device()) == devices.end()) {
        throw MachineError(
            concat("GL draws on \"", glText(GL_RENDERER), "\", which cannot share memory with CUDA device ", device()));
    }
    cudaGraphicsResource_t resource = nullptr;
    check(registerWithCuda(&resource, registerFlagsFor(access())), "register a GL object with CUDA");
    hold(Registration(resource));
}

void GlLink::connect() {
    if (route_ != Route::staged) {
        try {
            connectDirectly();
            route_ = Route::direct;
            return;
        } catch (const MachineError&) {
            if (route_ == Route::direct) throw;
        }
    }
    route_ = Route::staged;
    allocateTwin();
    stage_ = std::make_unique<HostStage>(bytes());
}

void GlLink::disconnect() noexcept {
    hold({});
    stage_.reset();
    freeTwin();
}

void GlLink::reconnectAround(const std::function<void()>& respecify) {
    if (mapped()) throw InputError("a resource cannot be resized while it is mapped");
    const DeviceScope scope(device());
    disconnect();
    respecify();
    connect();
}

void GlLink::stageIn(cudaStream_t stream) {
    if (!stage_ || access() == Access::overwrite) return;
    downloadFromGl(*stage_);
    stage_->fenceGl();
    stage_->waitForGl();
    check(copyTwin(stage_->data(), cudaMemcpyHostToDevice, stream), "stage a GL object to the GPU");
}

void GlLink::stageOut(cudaStream_t stream) {
    if (!stage_) return;
    const bool written = access() != Access::read;
    stage_->waitForGl();
    if (written) check(copyTwin(stage_->data(), cudaMemcpyDeviceToHost, stream), "stage a GL object from the GPU");
    // A reader waits too, or the next mapping could refill the stage and the twin under it.
    check(cudaStreamSynchronize(stream), "finish the work on a staged GL object");
    if (!written) return;
    uploadToGl(*stage_);
    stage_->fenceGl();
}

}  // namespace detail
}  // namespace cuscope
