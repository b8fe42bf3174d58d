// The stand-in's texture and surface objects. They can be made, asked about and destroyed, and sample nothing.
#include "tests/interop/stand_in_parts.hpp"

using namespace cuscope::test;

namespace {

struct Object {
    cudaResourceDesc resource;
    cudaTextureDesc texture;
    cudaResourceViewDesc view;
};

Object* objectOf(unsigned long long handle) { return reinterpret_cast<Object*>(handle); }

cudaError_t createObject(const char* call, unsigned long long* handle, const Object& wanted) {
    Object* object = nullptr;
    const cudaError_t status = acquire(call, &object, [&] { return new Object(wanted); });
    *handle = reinterpret_cast<unsigned long long>(object);
    return status;
}

cudaError_t destroyObject(const char* call, unsigned long long handle) {
    expect(!standIn().busy, "destroyed an object that a kernel is using");
    return destroy(call, objectOf(handle));
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* texture, const cudaResourceViewDesc* view) {
    return createObject(__func__, handle, {*resource, *texture, view != nullptr ? *view : cudaResourceViewDesc{}});
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    return createObject(__func__, handle, {*resource});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return destroyObject(__func__, handle); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return destroyObject(__func__, handle); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* desc, cudaTextureObject_t handle) {
    return attempt(__func__, [&] { *desc = objectOf(handle)->resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* desc, cudaTextureObject_t handle) {
    return attempt(__func__, [&] { *desc = objectOf(handle)->texture; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* desc, cudaTextureObject_t handle) {
    return attempt(__func__, [&] { *desc = objectOf(handle)->view; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* desc, cudaSurfaceObject_t handle) {
    return attempt(__func__, [&] { *desc = objectOf(handle)->resource; });
}

// Only a texture's alignments and limits are asked for.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
    const bool alignment = attribute == cudaDevAttrTextureAlignment || attribute == cudaDevAttrTexturePitchAlignment;
    return attempt(__func__, [&] { *value = alignment ? 4 : 65536; });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc*, int) {
    return attempt(__func__, [&] { *texels = 65536; });
}
