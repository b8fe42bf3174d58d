// What is left when a CUDA call fails.
#include <cuscope/cuda_texture.hpp>
#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/device_buffer.hpp>
#include <cuscope/stream.hpp>

#include <array>

#include "interop/src/gl.hpp"
#include "tests/interop/fail_each_call.hpp"
#include "tests/interop/route_under_test.hpp"

namespace cuscope::test {
namespace {

void useSharedResources(FailEachCall& step, TextureKind kind, Route route) {
    const std::int64_t depth = kind == TextureKind::flat ? 1 : 2;
    const Stream stream = step([] { return Stream(); });
    CudaTexture texture = step([&] { return CudaTexture(kind, {4, 4, depth}, Format::r8, Access::readWrite, route); });
    CudaVertexBuf buffer = step([&] { return CudaVertexBuf(64, Access::readWrite, route); });
    CudaVertexBuf staged = step([] { return CudaVertexBuf(64, Access::read, Route::staged); });

    standIn().device = 1;  // The caller turns to another GPU.
    step([&] { texture.resize({5, 5, depth}); });
    step([&] { buffer.resize(32); });
    step([&] { texture.cudaProcess(note, stream); });
    step([&] { buffer.cudaProcess(note, stream); });
    standIn().device = 0;

    step([&] {
        Mapping mapping(stream, texture, staged, buffer);
        mapping.data(buffer);
        mapping.texture(texture, {});
        mapping.surface(texture);
        standIn().busy = true;
        mapping.unmap();
    });
    step([&] { stream.synchronize(); });
}

void useArray(FailEachCall& step, int levels) {
    ArrayShape shape(Extent{4, 4});
    shape.levels = levels;
    const int level = levels - 1;
    std::array<char, 16> bytes{};
    CudaArray array = step([&] { return CudaArray(shape, Format::r8); });
    step([&] { array.upload(View::packed(bytes.data(), Type::u8, array.size(level), 1, Memory::host), level); });
    step([&] { array.download(bytes.data(), level); });

    const auto texture = step([&] { return TextureObject(array, {.normalizedCoordinates = true}, ResourceView{}); });
    const auto surface = step([&] { return SurfaceObject(array, level); });
    step([&] { texture.resourceDesc(); });
    step([&] { texture.textureDesc(); });
    step([&] { texture.resourceViewDesc(); });
    step([&] { surface.resourceDesc(); });
}

void useLinearMemory(FailEachCall& step) {
    std::array<char, 16> bytes{};
    const auto buffer = step([&] { return std::make_shared<DeviceBuffer>(bytes.size()); });
    step([&] { buffer->upload(bytes.data(), bytes.size()); });
    step([&] { buffer->download(bytes.data(), bytes.size()); });
    const View texels = View::packed(buffer->data(), Type::u8, {4, 4}, 1);
    step([&] { TextureObject::linear(texels, buffer); });
    step([&] { TextureObject::pitched(texels, buffer, {}); });
}

/// GL cannot list its objects, but it numbers them from 1, and these tests make a few thousand.
int countGlObjects() {
    int count = 0;
    for (GLuint name = 1; name < 50000; ++name) count += gl().IsTexture(name) + gl().IsBuffer(name);
    return count;
}

TEST_CASE("whichever CUDA call fails, nothing leaks, nothing stays mapped, and a second try works") {
    routeUnderTest();
    const int glObjects = countGlObjects();
    FailEachCall step;
    for (const TextureKind kind : {TextureKind::flat, TextureKind::volume, TextureKind::layered}) {
        for (const Route route : {Route::automatic, Route::direct, Route::staged}) {
            CAPTURE(kind, route);
            step.run([&] { useSharedResources(step, kind, route); });
        }
    }
    for (const int levels : {1, 2}) step.run([&] { useArray(step, levels); });
    step.run([&] { useLinearMemory(step); });
    CHECK(countGlObjects() == glObjects);

    // Between them, these lists have every call that the stand-in has, but for those of Direct3D and of errors.
    // clang-format off
    Names reported{
        "cudaGetDevice", "cudaSetDevice", "cudaDeviceGetAttribute", "cudaDeviceGetTexture1DLinearMaxWidth",
        "cudaStreamCreateWithFlags", "cudaStreamSynchronize", "cudaMemcpyAsync", "cudaMemcpy3DAsync",
        "cudaMalloc", "cudaMalloc3DArray", "cudaMallocMipmappedArray", "cudaGetMipmappedArrayLevel",
        "cudaCreateTextureObject", "cudaCreateSurfaceObject", "cudaGetTextureObjectResourceDesc",
        "cudaGetTextureObjectTextureDesc", "cudaGetTextureObjectResourceViewDesc", "cudaGetSurfaceObjectResourceDesc",
        "cudaGLGetDevices", "cudaGraphicsGLRegisterImage", "cudaGraphicsGLRegisterBuffer",
        "cudaGraphicsMapResources", "cudaGraphicsUnmapResources", "cudaGraphicsResourceGetMappedPointer",
        "cudaGraphicsSubResourceGetMappedArray", "cudaGraphicsResourceGetMappedMipmappedArray"};
    Names absorbed{
        // In a destructor.
        "cudaSetDevice", "cudaStreamDestroy", "cudaEventDestroy", "cudaFree", "cudaFreeArray", "cudaFreeMipmappedArray",
        "cudaDestroyTextureObject", "cudaDestroySurfaceObject", "cudaGraphicsUnregisterResource",
        // The automatic route becomes the staged one.
        "cudaGLGetDevices", "cudaGraphicsGLRegisterImage", "cudaGraphicsGLRegisterBuffer",
        // A wait for the stream does the work of an event.
        "cudaGetDevice", "cudaEventCreateWithFlags", "cudaEventRecord", "cudaEventQuery"};
    // clang-format on
    if (gl().ARB_buffer_storage != 0) {
        absorbed.insert({"cudaHostRegister", "cudaHostUnregister"});
    } else {
        reported.insert("cudaHostAlloc");
        absorbed.insert("cudaFreeHost");
    }
    CHECK(step.reported == reported);
    CHECK(step.absorbed == absorbed);
}

TEST_CASE("objects end with their mapping even if the unmap fails") {
    routeUnderTest();
    const FreshRuntime runtime;
    CudaTexture texture({4, 4}, Format::r8, Access::readWrite);
    Mapping mapping(nullptr, texture);
    const SurfaceObject surface = mapping.surface(texture);
    standIn().callsUntilFailure = 0;
    CHECK_THROWS_AS(mapping.unmap(), CudaError);
    CHECK_THROWS_WITH(surface.get(), mentions("no longer mapped"));
}

}  // namespace
}  // namespace cuscope::test
