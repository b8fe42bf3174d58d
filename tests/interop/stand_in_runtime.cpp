#include "tests/interop/stand_in_runtime.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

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

cudaError_t allocate(const char* call, void** data, size_t bytes) {
    return acquire(call, data, [&] { return new char[bytes]{}; });
}

cudaError_t deallocate(const char* call, void* data) {
    const cudaError_t status = release(call, data);
    delete[] static_cast<char*>(data);
    return status;
}

cudaArray* newArray(const cudaChannelFormatDesc& c, cudaExtent extent) {
    for (size_t* side : {&extent.width, &extent.height, &extent.depth}) *side = std::max<size_t>(*side, 1);
    const size_t bytes = extent.width * extent.height * extent.depth * (c.x + c.y + c.z + c.w) / 8;
    return new cudaArray{extent, std::vector<char>(bytes)};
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
cudaError_t giveMapped(const char* call, cudaGraphicsResource_t resource, T* out, std::type_identity_t<T> memory) {
    expect(resource->mapped, "asked for the memory of a resource that is not mapped");
    return attempt(call, [&] { *out = memory; });
}

}  // namespace

cudaError_t cudaGetLastError() { return std::exchange(standIn().lastError, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t) { return "cudaErrorStandIn"; }
const char* cudaGetErrorString(cudaError_t) { return "the stand-in failed"; }

cudaError_t cudaGetDevice(int* device) {
    return attempt(__func__, [&] { *device = standIn().device; });
}

cudaError_t cudaSetDevice(int device) {
    return attempt(__func__, [&] { standIn().device = device; });
}

cudaError_t cudaMalloc(void** data, size_t bytes) { return allocate(__func__, data, bytes); }
cudaError_t cudaFree(void* data) { return deallocate(__func__, data); }

cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned) { return allocate(__func__, data, bytes); }
cudaError_t cudaFreeHost(void* data) { return deallocate(__func__, data); }

cudaError_t cudaHostRegister(void* data, size_t, unsigned) {
    return attempt(__func__, [&] { standIn().live.insert(data); });
}
cudaError_t cudaHostUnregister(void* data) { return release(__func__, data); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
    return allocate(__func__, reinterpret_cast<void**>(stream), 1);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return deallocate(__func__, stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t) {
    standIn().busy = false;
    return report(__func__);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
    return allocate(__func__, reinterpret_cast<void**>(event), 1);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return deallocate(__func__, event); }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return report(__func__); }

// Not being ready is no failure, so it does not become the last error.
cudaError_t cudaEventQuery(cudaEvent_t) { return standIn().busy ? cudaErrorNotReady : report(__func__); }

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, cudaExtent extent, unsigned) {
    return acquire(__func__, array, [&] { return newArray(*channels, extent); });
}
cudaError_t cudaFreeArray(cudaArray_t array) { return destroy(__func__, array); }

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* channels,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
    return acquire(__func__, array, [&] {
        auto* made = new cudaMipmappedArray;
        for (unsigned level = 0; level < levels; ++level) {
            const size_t depth = (flags & cudaArrayLayered) != 0 ? extent.depth : extent.depth >> level;
            made->levels.push_back(newArray(*channels, {extent.width >> level, extent.height >> level, depth}));
        }
        return made;
    });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
    for (const cudaArray* level : array->levels) delete level;
    return destroy(__func__, array);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmapped, unsigned level) {
    return attempt(__func__, [&] { *array = mipmapped->levels.at(level); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t) {
    return attempt(__func__, [&] { std::memcpy(to, from, bytes); });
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
    return attempt(__func__, [&] {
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
    return attempt(__func__, [&] { *count = 1, *devices = standIn().graphicsDevice; });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource** out, GLuint id, GLenum, unsigned flags) {
    return registerObject<GlRegistration>(__func__, out, flags, id, cuscope::gl().IsTexture);
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** out, GLuint id, unsigned flags) {
    return registerObject<GlRegistration>(__func__, out, flags, id, cuscope::gl().IsBuffer);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    standIn().calls.emplace_back("unregister");
    expect(!resource->mapped, "unregistered while mapped");
    return destroy(__func__, resource);
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
    standIn().mappedOn = stream;
    return attempt(__func__, [&] { setMapped(true, count, resources); });
}

// A real unmap also reports the failure of earlier work in the stream.
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
    expect(stream == standIn().mappedOn, "unmapped on another stream");
    setMapped(false, count, resources);
    return report(__func__);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** data, size_t*, cudaGraphicsResource_t resource) {
    return giveMapped(__func__, resource, data, &resource->array);
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource, unsigned,
                                                  unsigned) {
    return giveMapped(__func__, resource, array, &resource->array);
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t* levels, cudaGraphicsResource_t resource) {
    return giveMapped(__func__, resource, levels, &resource->mipmapped);
}
