#include "tests/interop/stand_in_runtime.hpp"

#include <algorithm>
#include <cstring>

#include "interop/src/gl.hpp"
#include "tests/interop/stand_in_parts.hpp"

// After the GL loader, whose header stands in for the system's.
#include <cuda_gl_interop.h>

using namespace cuscope::test;

StandIn& cuscope::test::standIn() {
    static StandIn state;
    return state;
}

namespace {

class GlRegistration final : public cudaGraphicsResource {
public:
    GlRegistration(GLuint id, PFNGLISTEXTUREPROC exists) : id_(id), exists_(exists) {}
    ~GlRegistration() override { expect(exists_(id_) == GL_TRUE, "the GL object was deleted while it was registered"); }

private:
    GLuint id_;
    PFNGLISTEXTUREPROC exists_;
};

cudaError_t release(const void* handle) {
    expect(standIn().live.erase(handle) == 1, "released what was not held");
    return cudaSuccess;
}

void setMapped(bool mapped, int count, cudaGraphicsResource_t* resources) {
    standIn().calls.push_back((mapped ? "map " : "unmap ") + std::to_string(count));
    standIn().mapped += mapped ? count : -count;
    for (int i = 0; i < count; ++i) {
        expect(std::exchange(resources[i]->mapped, mapped) != mapped, "mapped or unmapped twice");
        expect(resources[i]->device == standIn().device, "mapped or unmapped on another device");
        mapped ? resources[i]->onMap() : resources[i]->onUnmap();
    }
}

template <class T>
cudaError_t mappedMemory(T** out, cudaGraphicsResource_t resource) {
    expect(resource->mapped, "asked for the memory of a resource that is not mapped");
    return attempt([&] { *out = reinterpret_cast<T*>(&resource->array); });
}

}  // namespace

cudaError_t cudaGetLastError() { return std::exchange(standIn().lastError, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t) { return "cudaErrorStandIn"; }
const char* cudaGetErrorString(cudaError_t) { return "the stand-in failed"; }

cudaError_t cudaGetDevice(int* device) {
    return attempt([&] { *device = standIn().device; });
}

cudaError_t cudaSetDevice(int device) {
    standIn().device = device;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, size_t bytes) {
    return acquire(data, [&] { return new char[bytes]{}; });
}

cudaError_t cudaFree(void* data) {
    release(data);
    delete[] static_cast<char*>(data);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned) { return cudaMalloc(data, bytes); }
cudaError_t cudaFreeHost(void* data) { return cudaFree(data); }

cudaError_t cudaHostRegister(void* data, size_t, unsigned) {
    return attempt([&] { standIn().live.insert(data); });
}
cudaError_t cudaHostUnregister(void* data) { return release(data); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
    return cudaMalloc(reinterpret_cast<void**>(stream), 1);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaFree(stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return attempt([] {});
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* c, cudaExtent extent, unsigned) {
    extent.depth = std::max<size_t>(extent.depth, 1);
    const size_t bytes = extent.width * extent.height * extent.depth * (c->x + c->y + c->z + c->w) / 8;
    return acquire(array, [&] { return new cudaArray{extent, std::vector<char>(bytes)}; });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    release(array);
    delete array;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t) {
    return attempt([&] { std::memcpy(to, from, bytes); });
}

// Between pitched memory and whole rows of an array.
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t) {
    const bool in = copy->dstArray != nullptr;
    auto& [whole, bytes] = *(in ? copy->dstArray : copy->srcArray);
    const cudaPitchedPtr& rows = in ? copy->srcPtr : copy->dstPtr;
    const cudaPos at = in ? copy->dstPos : copy->srcPos;
    const cudaExtent part = copy->extent;
    const size_t rowBytes = bytes.size() / (whole.height * whole.depth);
    if (part.width != whole.width || at.y + part.height > whole.height || at.z + part.depth > whole.depth ||
        rows.pitch < rowBytes || rows.ysize < part.height) {
        return fail(cudaErrorInvalidValue);
    }
    char* const first = bytes.data() + (at.z * whole.height + at.y) * rowBytes;
    const size_t sliceBytes = whole.height * rowBytes;
    return attempt([&] {
        for (size_t z = 0; z < part.depth; ++z) {
            for (size_t y = 0; y < part.height; ++y) {
                char* inArray = first + z * sliceBytes + y * rowBytes;
                char* inMemory = static_cast<char*>(rows.ptr) + (z * rows.ysize + y) * rows.pitch;
                std::memcpy(in ? inArray : inMemory, in ? inMemory : inArray, rowBytes);
            }
        }
    });
}

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned, cudaGLDeviceList) {
    if (standIn().graphicsDevice < 0) return fail(cudaErrorUnknown);
    return attempt([&] { *count = 1, *devices = standIn().graphicsDevice; });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource** out, GLuint id, GLenum, unsigned flags) {
    return registerObject<GlRegistration>(out, flags, id, cuscope::gl().IsTexture);
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** out, GLuint id, unsigned flags) {
    return registerObject<GlRegistration>(out, flags, id, cuscope::gl().IsBuffer);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    standIn().calls.emplace_back("unregister");
    expect(!resource->mapped, "unregistered while mapped");
    release(resource);
    delete resource;
    return cudaSuccess;
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
    standIn().mappedOn = stream;
    return attempt([&] { setMapped(true, count, resources); });
}

// A real unmap also reports the failure of earlier work in the stream.
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
    expect(stream == standIn().mappedOn, "unmapped on another stream");
    setMapped(false, count, resources);
    return attempt([] {});
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** data, size_t*, cudaGraphicsResource_t resource) {
    return mappedMemory(data, resource);
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource, unsigned,
                                                  unsigned) {
    return mappedMemory(array, resource);
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t* levels, cudaGraphicsResource_t resource) {
    return mappedMemory(levels, resource);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t levels, unsigned) {
    return attempt([&] { *array = reinterpret_cast<cudaArray_t>(const_cast<cudaMipmappedArray_t>(levels)); });
}
