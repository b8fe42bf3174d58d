// Bytes that pass between CUDA and real Direct3D textures. CUDA is the stand-in, so device memory is host memory.
#include <cuscope/d3d11_cuda_texture.hpp>

#include "tests/interop/fresh_runtime.hpp"
#include "tests/interop/plain_d3d11.hpp"
#include "tests/interop/stand_in_parts.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

using Bytes = std::vector<char>;

/// No float made of these is a NaN or subnormal, which Direct3D need not keep.
Bytes randomBytes(std::int64_t count, unsigned seed = 1) {
    Bytes bytes = noise<char>(count, seed);
    for (char& byte : bytes) byte = static_cast<char>((byte & 0xbf) | 0x08);
    return bytes;
}

Bytes readWithCuda(D3D11CudaTexture& texture) {
    Bytes bytes;
    texture.cudaProcess([&](cudaArray_t array, cudaStream_t) { bytes = array->bytes; });
    return bytes;
}

Bytes downloaded(const D3D11CudaTexture& texture) {
    Bytes bytes(texture.size().count() * sizeOf(texture.format()));
    texture.download(bytes.data());
    return bytes;
}

struct Layout {
    Format format;
    DXGI_FORMAT dxgi;
    Type type;
    int channels;
};

constexpr Layout layouts[] = {
    {Format::r8, DXGI_FORMAT_R8_UNORM, Type::u8, 1},
    {Format::r8i, DXGI_FORMAT_R8_SINT, Type::i8, 1},
    {Format::r8ui, DXGI_FORMAT_R8_UINT, Type::u8, 1},
    {Format::r16, DXGI_FORMAT_R16_UNORM, Type::u16, 1},
    {Format::r16i, DXGI_FORMAT_R16_SINT, Type::i16, 1},
    {Format::r16ui, DXGI_FORMAT_R16_UINT, Type::u16, 1},
    {Format::r16f, DXGI_FORMAT_R16_FLOAT, Type::f16, 1},
    {Format::r32i, DXGI_FORMAT_R32_SINT, Type::i32, 1},
    {Format::r32ui, DXGI_FORMAT_R32_UINT, Type::u32, 1},
    {Format::r32f, DXGI_FORMAT_R32_FLOAT, Type::f32, 1},
    {Format::rg8, DXGI_FORMAT_R8G8_UNORM, Type::u8, 2},
    {Format::rg8i, DXGI_FORMAT_R8G8_SINT, Type::i8, 2},
    {Format::rg8ui, DXGI_FORMAT_R8G8_UINT, Type::u8, 2},
    {Format::rg16, DXGI_FORMAT_R16G16_UNORM, Type::u16, 2},
    {Format::rg16i, DXGI_FORMAT_R16G16_SINT, Type::i16, 2},
    {Format::rg16ui, DXGI_FORMAT_R16G16_UINT, Type::u16, 2},
    {Format::rg16f, DXGI_FORMAT_R16G16_FLOAT, Type::f16, 2},
    {Format::rg32i, DXGI_FORMAT_R32G32_SINT, Type::i32, 2},
    {Format::rg32ui, DXGI_FORMAT_R32G32_UINT, Type::u32, 2},
    {Format::rg32f, DXGI_FORMAT_R32G32_FLOAT, Type::f32, 2},
    {Format::rgba8, DXGI_FORMAT_R8G8B8A8_UNORM, Type::u8, 4},
    {Format::rgba8i, DXGI_FORMAT_R8G8B8A8_SINT, Type::i8, 4},
    {Format::rgba8ui, DXGI_FORMAT_R8G8B8A8_UINT, Type::u8, 4},
    {Format::rgba16, DXGI_FORMAT_R16G16B16A16_UNORM, Type::u16, 4},
    {Format::rgba16i, DXGI_FORMAT_R16G16B16A16_SINT, Type::i16, 4},
    {Format::rgba16ui, DXGI_FORMAT_R16G16B16A16_UINT, Type::u16, 4},
    {Format::rgba16f, DXGI_FORMAT_R16G16B16A16_FLOAT, Type::f16, 4},
    {Format::rgba32i, DXGI_FORMAT_R32G32B32A32_SINT, Type::i32, 4},
    {Format::rgba32ui, DXGI_FORMAT_R32G32B32A32_UINT, Type::u32, 4},
    {Format::rgba32f, DXGI_FORMAT_R32G32B32A32_FLOAT, Type::f32, 4},
};

TEST_CASE("every format in every dimension carries its bytes both ways, at odd sizes") {
    const FreshRuntime runtime;
    const auto device = makeDevice();
    const auto [size, dimensions, viewed] = GENERATE(std::tuple(Extent{37}, 1, D3D11_SRV_DIMENSION_TEXTURE1D),
                                                     std::tuple(Extent{37, 5}, 2, D3D11_SRV_DIMENSION_TEXTURE2D),
                                                     std::tuple(Extent{7, 5, 3}, 3, D3D11_SRV_DIMENSION_TEXTURE3D));
    for (const Layout& layout : layouts) {
        INFO(dimensions << "D, DXGI format " << layout.dxgi);
        const Bytes first = randomBytes(size.count() * layout.channels * sizeOf(layout.type));
        const View view = View::packed(first.data(), layout.type, size, layout.channels, Memory::host);
        D3D11CudaTexture texture(device.Get(), view, layout.format, Access::readWrite);

        const PackedTexels found = readWithD3D11(texture.resource());
        CHECK(found.dimensions == dimensions);
        CHECK(found.size == size);
        CHECK(found.format == layout.dxgi);
        CHECK(found.bytes == first);
        CHECK(readWithCuda(texture) == first);

        const Bytes second = randomBytes(std::ssize(first), 2);
        texture.cudaProcess([&](cudaArray_t array, cudaStream_t) { array->bytes = second; });
        CHECK(downloaded(texture) == second);

        D3D11_SHADER_RESOURCE_VIEW_DESC desc{};
        ComPtr<ID3D11Resource> under;
        texture.shaderResourceView()->GetDesc(&desc);
        texture.shaderResourceView()->GetResource(&under);
        CHECK(desc.Format == layout.dxgi);
        CHECK(desc.ViewDimension == viewed);
        CHECK(under.Get() == texture.resource());
    }
}

TEST_CASE("a host or device view of any pitch fills a texture") {
    const FreshRuntime runtime;
    const auto device = makeDevice();
    const Extent size = GENERATE(Extent{7}, Extent{7, 5}, Extent{7, 5, 3});
    const Memory memory = GENERATE(Memory::host, Memory::device);
    const Bytes block = randomBytes(4000);
    D3D11CudaTexture texture(device.Get(), size, Format::rgba8, Access::overwrite);

    // Padded; not a whole number of texels; slices that are not whole rows apart; backwards; broadcast; overlapping.
    for (const auto& [pitch, slicePitch] :
         {std::pair(40, 280), {31, 155}, {32, 171}, {-28, 200}, {28, -200}, {0, 28}, {28, 0}, {4, 8}}) {
        CAPTURE(size.y, size.z, memory, pitch, slicePitch);
        const char* first = block.data() + 2000;
        texture.upload({first, Type::u8, size, 4, {4, pitch, slicePitch, 1}, memory});
        Bytes expected;
        for (std::int64_t row = 0; row < size.y * size.z; ++row) {
            const char* start = first + row / size.y * slicePitch + row % size.y * pitch;
            expected.insert(expected.end(), start, start + 28);
        }
        CHECK(readWithD3D11(texture.resource()).bytes == expected);
    }
}

TEST_CASE("a texture may have more dimensions than its size shows") {
    const FreshRuntime runtime;
    const int dimensions = GENERATE(1, 2, 3);
    const D3D11CudaTexture texture(makeDevice().Get(), dimensions, {9}, Format::r8, Access::read);
    CHECK(readWithD3D11(texture.resource()).dimensions == dimensions);
    CHECK(texture.shape().dimensions == dimensions);
}

TEST_CASE("a texture of any dimension is borrowed with its size and contents") {
    const FreshRuntime runtime;
    const Extent size = GENERATE(Extent{7}, Extent{7, 5}, Extent{7, 5, 3});
    const ComPtr<ID3D11Resource> callers =
        D3D11CudaTexture(makeDevice().Get(), size, Format::rg16f, Access::read).resource();
    const Bytes bytes = randomBytes(4 * size.count());
    writeWithD3D11(callers.Get(), bytes);
    {
        auto texture = D3D11CudaTexture::borrow(callers.Get(), Access::read);
        CHECK(texture.size() == size);
        CHECK(texture.format() == Format::rg16f);
        CHECK(readWithCuda(texture) == bytes);
    }
    CHECK(referencesTo(callers.Get()) == 1);
}

TEST_CASE("level 0 of a BGRA, sRGB or signed-normalized render target is shared as its bytes lie") {
    const FreshRuntime runtime;
    const auto [dxgi, format] = GENERATE(std::pair(DXGI_FORMAT_B8G8R8A8_UNORM, Format::rgba8),
                                         std::pair(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, Format::rgba8),
                                         std::pair(DXGI_FORMAT_R16G16_SNORM, Format::rg16i));
    const D3D11_TEXTURE2D_DESC desc{7, 5, 3, 1, dxgi, {1, 0}, D3D11_USAGE_DEFAULT, D3D11_BIND_RENDER_TARGET};
    ComPtr<ID3D11Texture2D> callers;
    REQUIRE(SUCCEEDED(makeDevice()->CreateTexture2D(&desc, nullptr, &callers)));

    auto texture = D3D11CudaTexture::borrow(callers.Get(), Access::overwrite);
    CHECK(texture.format() == format);
    CHECK(texture.shaderResourceView() == nullptr);
    const Bytes bytes = randomBytes(7 * 5 * 4);
    texture.cudaProcess([&](cudaArray_t array, cudaStream_t) { array->bytes = bytes; });
    CHECK(downloaded(texture) == bytes);
}

}  // namespace
}  // namespace cuscope::test
