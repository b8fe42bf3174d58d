#include <cuscope/shared_texture.hpp>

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

TextureObject Mapping::texture(const SharedTexture& texture, const Sampling& sampling,
                               const std::optional<ResourceView>& view) {
    const auto object = makeTextureOver(array(texture), texture.shape(), texture.format(), sampling, view);
    state_->afterUnmap.push_back(retirementOf(object, state_->stream));
    return TextureObject(object);
}

SurfaceObject Mapping::surface(const SharedTexture& texture) {
    const auto object = makeSurfaceOver(array(texture));
    state_->afterUnmap.push_back(retirementOf(object, state_->stream));
    return SurfaceObject(object);
}

}  // namespace cuscope
