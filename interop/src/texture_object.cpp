#include <cuscope/error.hpp>
#include <cuscope/texture_object.hpp>

#include <algorithm>

#include "interop/src/array_storage.hpp"
#include "interop/src/object_state.hpp"
#include "interop/src/sampling_rules.hpp"
#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope {
namespace {

using State = std::shared_ptr<detail::ObjectState>;

cudaTextureDesc textureDescOf(const Sampling& sampling, int levels) {
    constexpr cudaTextureAddressMode modes[] = {cudaAddressModeClamp, cudaAddressModeBorder, cudaAddressModeWrap,
                                                cudaAddressModeMirror};
    const auto filter = [](Filter f) { return f == Filter::linear ? cudaFilterModeLinear : cudaFilterModePoint; };
    cudaTextureDesc desc{};
    for (int axis = 0; axis < 3; ++axis) desc.addressMode[axis] = modes[static_cast<int>(sampling.address[axis])];
    std::copy(sampling.border.begin(), sampling.border.end(), desc.borderColor);
    desc.filterMode = filter(sampling.filter);
    desc.mipmapFilterMode = filter(sampling.mipmapFilter);
    desc.maxMipmapLevelClamp = static_cast<float>(levels - 1);
    desc.normalizedCoords = sampling.normalizedCoordinates ? 1 : 0;
    desc.readMode = sampling.normalizedReads ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    desc.sRGB = sampling.srgb ? 1 : 0;
    return desc;
}

/// CUDA lists its view formats by type, each with 1, 2 and 4 channels.
cudaResourceViewFormat viewFormatOf(const FormatRow& format) {
    constexpr std::array types{Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::f16, Type::f32};
    static_assert(cudaResViewFormatFloat4 - cudaResViewFormatUnsignedChar1 + 1 == 3 * types.size());
    const auto type = std::find(types.begin(), types.end(), format.type) - types.begin();
    return static_cast<cudaResourceViewFormat>(cudaResViewFormatUnsignedChar1 + 3 * type + format.channels / 2);
}

State create(const cudaResourceDesc& resource, const cudaTextureDesc& texture, const cudaResourceViewDesc* view) {
    State state = std::make_shared<detail::ObjectState>();
    check(cudaCreateTextureObject(state->texture.out(), &resource, &texture, view), "create a texture object");
    std::copy_n(texture.borderColor, 4, state->border.begin());
    state->hasView = view != nullptr;
    return state;
}

State createOverArray(const cudaResourceDesc& resource, const ArrayShape& shape, Format format,
                      const Sampling& sampling, const std::optional<ResourceView>& wanted) {
    const ResourceView view = checkResourceView(wanted.value_or(ResourceView{}), shape, format);
    const FormatRow& seen = rowOf(view.format.value_or(format));
    checkSampling(sampling, seen, shape.dimensions, shape.levels > 1);

    const cudaExtent extent = allocationExtentOf(shape);
    cudaResourceViewDesc desc{viewFormatOf(seen), extent.width, extent.height, extent.depth};
    desc.firstMipmapLevel = view.firstLevel;
    desc.lastMipmapLevel = view.firstLevel + view.levels - 1;
    desc.firstLayer = view.firstLayer;
    desc.lastLayer = view.firstLayer + view.layers - 1;
    return create(resource, textureDescOf(sampling, view.levels), wanted ? &desc : nullptr);
}

cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource{cudaResourceTypeArray};
    resource.res.array.array = array;
    return resource;
}

std::int64_t limit(cudaDeviceAttr attribute) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, attribute, currentDevice()), "inspect the GPU");
    return value;
}

void requireMultiple(std::int64_t bytes, cudaDeviceAttr alignment, const char* what) {
    if (bytes % limit(alignment) != 0)
        throw InputError(concat("a texture's ", what, " must be aligned to ", limit(alignment), " bytes"));
}

/// The rules that linear and pitched memory share.
State createOverMemory(const cudaResourceDesc& resource, const View& texels, std::shared_ptr<const void> owner,
                       const Sampling& sampling) {
    if (texels.memory != Memory::device) throw InputError("a texture reads device memory");
    if (owner.use_count() == 0) throw InputError("a texture over memory needs the memory's owner");
    requireMultiple(reinterpret_cast<std::intptr_t>(texels.data), cudaDevAttrTextureAlignment, "pointer");
    checkSampling(sampling, formatOf(texels), resource.resType == cudaResourceTypeLinear ? 0 : 2, false);
    State state = create(resource, textureDescOf(sampling, 1), nullptr);
    state->memory = std::move(owner);
    return state;
}

const detail::ObjectState& live(const State& state) {
    if (!state) throw InputError("the object has been moved from");
    if (state->unmapped) throw InputError("the object's texture is no longer mapped");
    return *state;
}

}  // namespace

State makeTextureOver(cudaArray_t array, const ArrayShape& shape, Format format, const Sampling& sampling,
                      const std::optional<ResourceView>& view) {
    return createOverArray(resourceOf(array), shape, format, sampling, view);
}

State makeSurfaceOver(cudaArray_t array) {
    const cudaResourceDesc resource = resourceOf(array);
    State state = std::make_shared<detail::ObjectState>();
    check(cudaCreateSurfaceObject(state->surface.out(), &resource), "create a surface object");
    return state;
}

TextureObject::TextureObject(const CudaArray& array, const Sampling& sampling,
                             const std::optional<ResourceView>& view) {
    cudaResourceDesc resource = resourceOf(array.get());
    if (array.storage_->mipmapped) {
        resource.resType = cudaResourceTypeMipmappedArray;
        resource.res.mipmap.mipmap = array.storage_->mipmapped.get();
    }
    state_ = createOverArray(resource, array.shape(), array.format(), sampling, view);
    state_->memory = array.storage_;
}

TextureObject TextureObject::linear(const View& texels, std::shared_ptr<const void> owner, const Sampling& sampling) {
    validate(texels);
    if (!isPacked(texels)) throw InputError("a texture over linear memory needs packed texels");
    const cudaChannelFormatDesc channels = channelDescOf(formatOf(texels).format);
    std::size_t most = 0;
    check(cudaDeviceGetTexture1DLinearMaxWidth(&most, &channels, currentDevice()), "inspect the GPU");
    if (static_cast<std::size_t>(texels.size.count()) > most) {
        throw InputError(concat("a texture over linear memory has at most ", most, " texels"));
    }
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {const_cast<void*>(texels.data), channels, static_cast<std::size_t>(packedBytes(texels))};
    return TextureObject(createOverMemory(resource, texels, std::move(owner), sampling));
}

TextureObject TextureObject::pitched(const View& texels, std::shared_ptr<const void> owner, const Sampling& sampling) {
    validate(texels);
    if (!hasPackedRows(texels) || texels.size.z != 1 || texels.strides.y < packedBytes(texels) / texels.size.y) {
        throw InputError("a texture over pitched memory needs one slice of packed rows, in ascending order");
    }
    requireMultiple(texels.strides.y, cudaDevAttrTexturePitchAlignment, "pitch");
    const Extent most{limit(cudaDevAttrMaxTexture2DLinearWidth), limit(cudaDevAttrMaxTexture2DLinearHeight)};
    if (texels.size.x > most.x || texels.size.y > most.y ||
        texels.strides.y > limit(cudaDevAttrMaxTexture2DLinearPitch)) {
        throw InputError(concat("a texture over pitched memory is at most ", most, ", with a pitch of ",
                                limit(cudaDevAttrMaxTexture2DLinearPitch)));
    }
    const cudaExtent extent = cudaExtentOf(texels.size);
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {const_cast<void*>(texels.data), channelDescOf(formatOf(texels).format), extent.width,
                            extent.height, static_cast<std::size_t>(texels.strides.y)};
    return TextureObject(createOverMemory(resource, texels, std::move(owner), sampling));
}

cudaTextureObject_t TextureObject::get() const { return live(state_).texture.get(); }

cudaResourceDesc TextureObject::resourceDesc() const {
    cudaResourceDesc desc{};
    check(cudaGetTextureObjectResourceDesc(&desc, get()), "inspect a texture object");
    return desc;
}

cudaTextureDesc TextureObject::textureDesc() const {
    cudaTextureDesc desc{};
    check(cudaGetTextureObjectTextureDesc(&desc, get()), "inspect a texture object");
    // The driver can give stray bits for a border of zero.
    std::copy_n(state_->border.begin(), 4, desc.borderColor);
    return desc;
}

cudaResourceViewDesc TextureObject::resourceViewDesc() const {
    cudaResourceViewDesc desc{};
    if (live(state_).hasView) check(cudaGetTextureObjectResourceViewDesc(&desc, get()), "inspect a texture object");
    return desc;
}

SurfaceObject::SurfaceObject(const CudaArray& array, int level) : state_(makeSurfaceOver(array.get(level))) {
    state_->memory = array.storage_;
}

cudaSurfaceObject_t SurfaceObject::get() const { return live(state_).surface.get(); }

cudaResourceDesc SurfaceObject::resourceDesc() const {
    cudaResourceDesc desc{};
    check(cudaGetSurfaceObjectResourceDesc(&desc, get()), "inspect a surface object");
    return desc;
}

}  // namespace cuscope
