#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/error.hpp>
#include <cuscope/mapping.hpp>
#include <cuscope/shared_texture.hpp>

#include <algorithm>

#include "interop/src/mapping_state.hpp"

namespace cuscope {

Mapping::Mapping(cudaStream_t stream, const std::vector<SharedResource*>& resources) {
    if (resources.empty()) return;
    const int device = resources.front()->link().device();
    state_ = std::make_unique<State>(stream, device);

    for (const SharedResource* resource : resources) {
        detail::Link& link = resource->link();
        link.requireIdle();
        if (link.device() != device) throw InputError("resources of different CUDA devices cannot be mapped together");
        state_->links.push_back(&link);
        link.setMapped(true);
        if (link.registration() != nullptr) state_->registrations.push_back(link.registration());
    }
    // The one step that must be undone comes last.
    for (detail::Link* link : state_->links) link->stageIn(stream);
    if (auto& direct = state_->registrations; !direct.empty()) {
        check(cudaGraphicsMapResources(static_cast<int>(direct.size()), direct.data(), stream), "map shared resources");
    }
}

Mapping::~Mapping() {
    try {
        unmap();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): one that is in flight matters more.
    }
}

void Mapping::unmap() {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state) return;
    if (auto& direct = state->registrations; !direct.empty()) {
        check(cudaGraphicsUnmapResources(static_cast<int>(direct.size()), direct.data(), state->stream),
              "unmap shared resources");
    }
    for (const std::function<void()>& step : state->afterUnmap) step();
    for (detail::Link* link : state->links) link->stageOut(state->stream);
}

detail::Link& Mapping::linkOf(const SharedResource& resource) const {
    detail::Link& link = resource.link();
    if (!state_ || std::count(state_->links.begin(), state_->links.end(), &link) == 0) {
        throw InputError("the resource is not part of this mapping");
    }
    return link;
}

cudaArray_t Mapping::array(const SharedTexture& texture) const {
    return static_cast<cudaArray_t>(linkOf(texture).mappedMemory());
}

void* Mapping::data(const CudaVertexBuf& buffer) const { return linkOf(buffer).mappedMemory(); }

}  // namespace cuscope
