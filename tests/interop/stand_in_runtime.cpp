#include "tests/interop/stand_in_runtime.hpp"

#include <cstring>

#include "interop/src/gl.hpp"

// After the GL loader, whose header stands in for the system's.
#include <cuda_gl_interop.h>

// The names here are CUDA's.
// NOLINTBEGIN(readability-identifier-naming)
struct cudaArray {
    std::vector<char> bytes;
};

struct cudaGraphicsResource {
    GLuint id;
    bool isTexture;
    int device;
    bool mapped = false;
    cudaArray array;
};
// NOLINTEND(readability-identifier-naming)

cuscope::test::StandIn& cuscope::test::standIn() {
    static StandIn state;
    return state;
}

namespace {

using cuscope::test::standIn;

void expect(bool holds, const char* fault) {
    if (!holds) standIn().faults.emplace_back(fault);
}

cudaError_t fail(cudaError_t error) { return standIn().lastError = error; }

template <class Work>
cudaError_t attempt(const Work& work) {
    if (standIn().callsUntilFailure-- == 0) return fail(cudaErrorUnknown);
    work();
    return cudaSuccess;
}

template <class T, class Make>
cudaError_t acquire(T** out, const Make& make) {
    return attempt([&] { standIn().live.insert(*out = make()); });
}

cudaError_t release(const void* handle) {
    expect(standIn().live.erase(handle) == 1, "released what was not held");
    return cudaSuccess;
}

cudaError_t registerObject(cudaGraphicsResource** out, GLuint id, bool isTexture, unsigned flags) {
    if (standIn().refuseRegistration) return fail(cudaErrorOperatingSystem);
    return acquire(out, [&] {
        standIn().calls.push_back("register " + std::to_string(flags));
        return new cudaGraphicsResource{id, isTexture, standIn().device};
    });
}

void setMapped(bool mapped, int count, cudaGraphicsResource_t* resources) {
    standIn().calls.push_back((mapped ? "map " : "unmap ") + std::to_string(count));
    standIn().mapped += mapped ? count : -count;
    for (int i = 0; i < count; ++i) {
        expect(std::exchange(resources[i]->mapped, mapped) != mapped, "mapped or unmapped twice");
        expect(resources[i]->device == standIn().device, "mapped or unmapped on another device");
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
    const size_t texels = extent.width * extent.height * std::max<size_t>(extent.depth, 1);
    return acquire(array, [&] { return new cudaArray{std::vector<char>(texels * (c->x + c->y + c->z + c->w) / 8)}; });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    release(array);
    delete array;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t) {
    return attempt([&] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
    const bool in = copy->dstArray != nullptr;
    std::vector<char>& array = (in ? copy->dstArray : copy->srcArray)->bytes;
    const cudaPitchedPtr& rows = in ? copy->srcPtr : copy->dstPtr;
    if (rows.pitch * copy->extent.height * copy->extent.depth != array.size()) return fail(cudaErrorInvalidValue);
    return cudaMemcpyAsync(in ? array.data() : rows.ptr, in ? rows.ptr : array.data(), array.size(), copy->kind,
                           stream);
}

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned, cudaGLDeviceList) {
    if (standIn().glDevice < 0) return fail(cudaErrorUnknown);
    return attempt([&] { *count = 1, *devices = standIn().glDevice; });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource** out, GLuint id, GLenum, unsigned flags) {
    return registerObject(out, id, true, flags);
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** out, GLuint id, unsigned flags) {
    return registerObject(out, id, false, flags);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    standIn().calls.emplace_back("unregister");
    expect(!resource->mapped, "unregistered while mapped");
    const auto exists = resource->isTexture ? cuscope::gl().IsTexture : cuscope::gl().IsBuffer;
    expect(exists(resource->id) == GL_TRUE, "the GL object was deleted while it was registered");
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
