#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/error.hpp>
#include <cuscope/mapping.hpp>
#include <cuscope/shared_texture.hpp>

#include <algorithm>

#include "interop/src/link.hpp"
#include "interop/src/object_state.hpp"
#include "interop/src/release_after.hpp"

namespace cuscope {

struct Mapping::State {
    State(cudaStream_t onStream, int device) : stream(onStream), scope(device) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        for (detail::Link* link : links) link->setMapped(false);
    }

    cudaStream_t stream;
    DeviceScope scope;
    std::vector<detail::Link*> links;
    std::vector<cudaGraphicsResource_t> registrations;
    std::vector<std::shared_ptr<detail::ObjectState>> objects;
};

Mapping::Mapping(cudaStream_t stream, const std::vector<SharedResource*>& resources) {
    if (resources.empty()) return;
    if (std::ranges::count(resources, nullptr) != 0) throw InputError("a resource to be mapped is null");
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
    auto& direct = state->registrations;
    const auto count = static_cast<int>(direct.size());
    const cudaError_t status =
        count > 0 ? cudaGraphicsUnmapResources(count, direct.data(), state->stream) : cudaSuccess;
    // The objects end even if that failed.
    for (const auto& object : state->objects) {
        object->unmapped = true;
        releaseAfter(state->stream, object);
    }
    check(status, "unmap shared resources");
    for (detail::Link* link : state->links) link->stageOut(state->stream);
}

detail::Link& Mapping::linkOf(const SharedResource& resource) const {
    detail::Link& link = resource.link();
    if (!state_ || std::ranges::count(state_->links, &link) == 0) {
        throw InputError("the resource is not part of this mapping");
    }
    return link;
}

cudaArray_t Mapping::array(const SharedTexture& texture) const {
    return static_cast<cudaArray_t>(linkOf(texture).mappedMemory());
}

void* Mapping::data(const CudaVertexBuf& buffer) const { return linkOf(buffer).mappedMemory(); }

TextureObject Mapping::texture(const SharedTexture& texture, const Sampling& sampling,
                               const std::optional<ResourceView>& view) {
    const auto object = makeTextureOver(array(texture), texture.shape(), texture.format(), sampling, view);
    return TextureObject(state_->objects.emplace_back(object));
}

SurfaceObject Mapping::surface(const SharedTexture& texture) {
    const auto object = makeSurfaceOver(array(texture));
    return SurfaceObject(state_->objects.emplace_back(object));
}

}  // namespace cuscope
