// The order of D3D11CudaTexture's calls, what it owns, and what it refuses.
#include <cuscope/d3d11_cuda_texture.hpp>
#include <cuscope/error.hpp>
#include <cuscope/stream.hpp>

#include "tests/interop/fail_each_call.hpp"
#include "tests/interop/plain_d3d11.hpp"

namespace cuscope::test {
namespace {

TEST_CASE("a Direct3D texture registers, maps, works, unmaps, unregisters and lets go") {
    const FreshRuntime runtime;
    const auto [access, flags] = GENERATE(std::pair(Access::readWrite, "flags 0"), std::pair(Access::read, "flags 1"),
                                          std::pair(Access::overwrite, "flags 2"));
    const auto device = makeDevice();
    const Stream stream;
    {
        D3D11CudaTexture texture(device.Get(), {4, 4}, Format::rgba8, access);
        CHECK(texture.route() == Route::direct);
        texture.cudaProcess(note, stream);
    }
    CHECK(standIn().calls == Calls{"register 4", flags, "map 1", "work", "unmap 1", "unregister"});
    CHECK(standIn().mappedOn == stream);
    CHECK(referencesTo(device.Get()) == 1);
}

TEST_CASE("Direct3D textures map together, and are out of Direct3D's reach meanwhile") {
    const FreshRuntime runtime;
    const auto device = makeDevice();
    D3D11CudaTexture line(device.Get(), {4}, Format::r8, Access::readWrite);
    D3D11CudaTexture volume(device.Get(), {4, 4, 4}, Format::r8, Access::readWrite);
    standIn().calls.clear();

    char bytes[4]{};
    Mapping mapping(nullptr, line, volume);
    CHECK(mapping.array(line) != mapping.array(volume));
    CHECK_THROWS_WITH(line.cudaProcess(note), mentions("mapped already"));
    CHECK_THROWS_WITH(line.download(bytes), mentions("mapped already"));
    CHECK_THROWS_WITH(line.upload(View::packed(bytes, Type::u8, {4}, 1, Memory::host)), mentions("mapped already"));
    mapping.unmap();
    CHECK_THROWS_AS(line.cudaProcess([](auto...) { throw std::domain_error("mine"); }), std::domain_error);
    CHECK(standIn().calls == Calls{"map 2", "unmap 2", "map 1", "unmap 1"});
}

TEST_CASE("an assignment releases the old Direct3D texture, and leaves the other empty") {
    const FreshRuntime runtime;
    const auto device = makeDevice();
    D3D11CudaTexture first(device.Get(), {4}, Format::r8, Access::read);
    D3D11CudaTexture second(device.Get(), {5}, Format::r8, Access::read);
    const ComPtr<ID3D11Resource> old = first.resource();
    first = std::move(second);
    CHECK(referencesTo(old.Get()) == 1);
    CHECK(first.size() == Extent{5});
    CHECK_THROWS_WITH(second.resource(), mentions("moved from"));  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("the helper finds CUDA's adapter, and a device on another is refused") {
    const FreshRuntime runtime;
    standIn().device = standIn().graphicsDevice = 2;
    const auto device = makeDevice(findCudaAdapter().get());
    const auto share = [&] { return D3D11CudaTexture(device.Get(), {4}, Format::r8, Access::read); };
    CHECK(share().size() == Extent{4});

    const auto [graphicsDevice, words] =
        GENERATE(std::pair(1, "which is CUDA device 1, not 2"), std::pair(-1, "which is not a CUDA device"));
    standIn().graphicsDevice = graphicsDevice;
    CHECK_THROWS_AS(share(), MachineError);
    CHECK_THROWS_WITH(share(), mentions(words) && mentions("findCudaAdapter"));
    CHECK_THROWS_WITH(findCudaAdapter(), mentions("CUDA device 2 is none of the display adapters (\""));
}

TEST_CASE("a texture that CUDA cannot share is refused with the cause") {
    const FreshRuntime runtime;
    const auto device = makeDevice();
    const auto borrow = [&](D3D11_TEXTURE2D_DESC desc) {
        ComPtr<ID3D11Texture2D> texture;
        REQUIRE(SUCCEEDED(device->CreateTexture2D(&desc, nullptr, &texture)));
        D3D11CudaTexture::borrow(texture.Get(), Access::read);
    };
    CHECK_THROWS_WITH(borrow({4, 4, 1, 1, DXGI_FORMAT_R32G32B32_FLOAT, {1}}), mentions("DXGI_FORMAT_R32G32B32_FLOAT"));
    CHECK_THROWS_WITH(borrow({4, 4, 1, 1, DXGI_FORMAT_R10G10B10A2_UNORM, {1}}), mentions("_R10G10B10A2_UNORM"));
    CHECK_THROWS_WITH(borrow({4, 4, 1, 1, DXGI_FORMAT_R8G8B8A8_TYPELESS, {1}}), mentions("_R8G8B8A8_TYPELESS"));
    CHECK_THROWS_WITH(borrow({4, 4, 1, 1, DXGI_FORMAT_D32_FLOAT, {1}, {}, D3D11_BIND_DEPTH_STENCIL}),
                      mentions("_D32_FLOAT"));
    CHECK_THROWS_WITH(borrow({4, 4, 1, 3, DXGI_FORMAT_R8_UNORM, {1}}), mentions("texture array"));
    CHECK_THROWS_WITH(borrow({4, 4, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {4}, {}, D3D11_BIND_RENDER_TARGET}),
                      mentions("multisampled"));
    CHECK_THROWS_WITH(borrow({4, 4, 1, 1, DXGI_FORMAT_R8_UNORM, {1}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ}),
                      mentions("D3D11_USAGE_DEFAULT"));

    const D3D11_BUFFER_DESC desc{16, D3D11_USAGE_DEFAULT, D3D11_BIND_VERTEX_BUFFER};
    ComPtr<ID3D11Buffer> buffer;
    REQUIRE(SUCCEEDED(device->CreateBuffer(&desc, nullptr, &buffer)));
    CHECK_THROWS_WITH(D3D11CudaTexture::borrow(buffer.Get(), Access::read), mentions("a buffer"));
    CHECK_THROWS_WITH(D3D11CudaTexture::borrow(nullptr, Access::read), mentions("null"));
    CHECK(standIn().calls.empty());
}

TEST_CASE("a size or a view that does not suit a Direct3D texture is refused with the cause") {
    const FreshRuntime runtime;
    const auto device = makeDevice();
    const auto create = [&](int dimensions, Extent size) {
        return D3D11CudaTexture(device.Get(), dimensions, size, Format::rg32f, Access::read);
    };
    CHECK_THROWS_WITH(create(1, {4, 4}), mentions("a 1D texture cannot be 4x4"));
    CHECK_THROWS_WITH(create(2, {0, 4}), mentions("cannot be 0x4"));
    CHECK_THROWS_WITH(create(4, {4}), mentions("1 to 3 dimensions"));
    CHECK_THROWS_WITH(create(3, {1, 1, 2049}), mentions("limit of 2048"));
    CHECK_THROWS_AS(create(1, {(std::int64_t{1} << 32) + 4}), MachineError);
    CHECK_THROWS_WITH(D3D11CudaTexture(nullptr, {4}, Format::r8, Access::read), mentions("device is null"));

    D3D11CudaTexture texture = create(1, {4});
    const float samples[16]{};
    const auto upload = [&](Type type, Extent size, int channels, Memory memory = Memory::host) {
        texture.upload(View::packed(samples, type, size, channels, memory));
    };
    CHECK_THROWS_WITH(upload(Type::u32, {4}, 2), mentions("takes 4x1 of 2 x f32, and the view is 4x1 of 2 x u32"));
    CHECK_THROWS_WITH(upload(Type::f32, {4}, 3), mentions("3 x f32"));
    CHECK_THROWS_WITH(upload(Type::f32, {5}, 2), mentions("5x1"));
    CHECK_THROWS_WITH(upload(Type::f32, {4}, 2, Memory::device), mentions("may only read"));
    CHECK_THROWS_WITH(texture.upload(View::planar(samples, Type::f32, {4}, 2, Memory::host)), mentions("interleaved"));
    CHECK_THROWS_WITH(texture.download(nullptr), mentions("null"));
}

TEST_CASE("whichever CUDA call fails, no Direct3D object leaks and nothing stays mapped") {
    const auto device = makeDevice();
    const char bytes[16]{};
    FailEachCall step;
    step.run([&] {
        step([&] {
            const View texels = View::packed(bytes, Type::u8, {4, 4}, 1);
            D3D11CudaTexture(device.Get(), texels, Format::r8, Access::readWrite).cudaProcess(note);
        });
        CHECK(referencesTo(device.Get()) == 1);
    });
    CHECK(step.reported == Names{"cudaGetDevice", "cudaD3D11GetDevice", "cudaGraphicsD3D11RegisterResource",
                                 "cudaGraphicsResourceSetMapFlags", "cudaGraphicsMapResources",
                                 "cudaGraphicsSubResourceGetMappedArray", "cudaMemcpy3DAsync",
                                 "cudaGraphicsUnmapResources"});
    CHECK(step.absorbed == Names{"cudaGetDevice", "cudaGraphicsUnregisterResource"});
}

}  // namespace
}  // namespace cuscope::test
