#include <cuscope/cuda_texture.hpp>

#include "interop/src/mapping_state.hpp"
#include "interop/src/object_state.hpp"

namespace cuscope {
namespace {

std::function<void()> retirementOf(const std::shared_ptr<detail::ObjectState>& object, cudaStream_t stream) {
    return [object, stream] {
        object->unmapped = true;
        releaseAfter(stream, object);
    };
}

}  // namespace

TextureObject Mapping::texture(const CudaTexture& texture, const Sampling& sampling,
                               const std::optional<ResourceView>& view) {
    ArrayShape shape(texture.size(), texture.kind() == TextureKind::volume ? 3 : 2);
    shape.layered = texture.kind() == TextureKind::layered;
    const auto object = makeTextureOver(array(texture), shape, texture.format(), sampling, view);
    state_->afterUnmap.push_back(retirementOf(object, state_->stream));
    return TextureObject(object);
}

SurfaceObject Mapping::surface(const CudaTexture& texture) {
    const auto object = makeSurfaceOver(array(texture));
    state_->afterUnmap.push_back(retirementOf(object, state_->stream));
    return SurfaceObject(object);
}

}  // namespace cuscope
