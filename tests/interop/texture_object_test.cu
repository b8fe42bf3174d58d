#include <cuscope/cuda_texture.hpp>
#include <cuscope/texture_object.hpp>

#include <numeric>

#include "interop/src/format_table.hpp"
#include "interop/src/gl_texture.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/in_kernel.cuh"
#include "tests/support/pixels.hpp"
#include "tests/support/volumes.hpp"

namespace cuscope::test {
namespace {

enum class Call { fetch, one, two, three, layer, lod };

template <class T>
struct Fetch {
    cudaTextureObject_t texture;
    Call call;
    Vec3 at;

    __device__ T operator()() const {
        switch (call) {
            case Call::fetch: return tex1Dfetch<T>(texture, static_cast<int>(at.x));
            case Call::one: return tex1D<T>(texture, at.x);
            case Call::two: return tex2D<T>(texture, at.x, at.y);
            case Call::three: return tex3D<T>(texture, at.x, at.y, at.z);
            case Call::layer: return tex2DLayered<T>(texture, at.x, at.y, static_cast<int>(at.z));
            default: return tex2DLod<T>(texture, at.x, at.y, at.z);
        }
    }
};

template <class T = float>
T fetch(const TextureObject& texture, Call call, Vec3 at) {
    return inKernel<T>(Fetch<T>{texture.get(), call, at});
}

struct Doubling {
    cudaSurfaceObject_t surface;
    __device__ float operator()() const {
        const float old = surf2Dread<float>(surface, 4, 0);
        surf2Dwrite(2 * old, surface, 4, 0);
        return old;
    }
};

/// Texel i of level n holds 100 n + i.
CudaArray counting(const ArrayShape& shape) {
    CudaArray array(shape, Format::r32f);
    for (int level = 0; level < shape.levels; ++level) {
        std::vector<float> texels(array.size(level).count());
        std::iota(texels.begin(), texels.end(), 100.f * static_cast<float>(level));
        array.upload(View::packed(texels.data(), Type::f32, array.size(level), 1, Memory::host), level);
    }
    return array;
}

ArrayShape shapeOf(Extent size, int dimensions, bool layered, int levels) {
    ArrayShape shape(size, dimensions);
    shape.layered = layered;
    shape.levels = levels;
    return shape;
}

TEST_CASE("every shape of array takes host and device views of any pitch, and gives them back") {
    const ArrayShape shape =
        GENERATE(ArrayShape({13}), ArrayShape({13, 5}), ArrayShape({13, 5, 3}), shapeOf({13, 1, 3}, 1, true, 1),
                 shapeOf({13, 5, 3}, 2, true, 2), shapeOf({13, 5, 6}, 3, false, 3), shapeOf({13}, 1, false, 4));
    const Format format = GENERATE(Format::r8, Format::rg16f, Format::rgba32ui);
    const FormatRow& row = rowOf(format);
    CudaArray array(shape, format);
    const int level = shape.levels - 1;
    const Extent size = array.size(level);
    CAPTURE(size.x, size.y, size.z, row.channels);

    const std::vector<std::uint32_t> bytes = noise(20000);
    const View pitched = View::pitched(bytes.data(), row.type, size, row.channels, 244, Memory::host);
    View gapped = pitched;
    gapped.strides.z += 12;
    for (const View& host : {pitched, gapped, pitched.flipped()}) {
        const Array device = placed(host);
        for (const View& source : {host, device.view}) {
            array.upload(source, level);
            std::vector<char> back(packedBytes(host));
            array.download(back.data(), level);
            CHECK(std::memcmp(back.data(), cpuEngine().probe(host, nullptr).view.data, back.size()) == 0);
        }
    }
}

TEST_CASE("each address mode reads its texel beyond the edge, on its own axis") {
    const auto [mode, before, after] =
        GENERATE(std::tuple(AddressMode::clamp, 0.f, 3.f), std::tuple(AddressMode::border, 9.f, 9.f),
                 std::tuple(AddressMode::wrap, 2.f, 1.f), std::tuple(AddressMode::mirror, 1.f, 2.f));
    const int axis = GENERATE(0, 1, 2);
    Sampling sampling{.normalizedCoordinates = true};
    sampling.address[axis] = mode;
    sampling.border[0] = mode == AddressMode::border ? 9 : 0;
    const TextureObject texture(counting(Extent{4, 4, 4}), sampling);  // It alone keeps the array now.
    const float stride = mode == AddressMode::border ? 1 : static_cast<float>(1 << 2 * axis);
    CHECK(fetch(texture, Call::three, Vec3{-5, -5, -5}.with(axis, -1.5f / 4)) == before * stride);
    CHECK(fetch(texture, Call::three, Vec3{-5, -5, -5}.with(axis, 5.5f / 4)) == after * stride);
}

TEST_CASE("filters, normalized reads and sRGB give their values, and the descriptors say so") {
    CHECK(fetch(TextureObject(counting(Extent{4}), {.filter = Filter::linear}), Call::one, {1.75f}) == 1.25f);

    CudaArray array(ArrayShape({1, 1}, 2), Format::rgba8);
    const Rgba8 texel = rgba8(51, 188, 0, 188);
    array.upload(View::packed(&texel, Type::u8, {}, 4, Memory::host));
    CHECK(fetch<uchar4>(TextureObject(array, {}), Call::two, {}).y == 188);
    CHECK(fetch<float4>(TextureObject(array, {.normalizedReads = true}), Call::two, {}).x == Approx(0.2));
    const TextureObject srgb(array, {.normalizedReads = true, .srgb = true});
    CHECK(fetch<float4>(srgb, Call::two, {}).y == Approx(0.5029).margin(0.003));
    CHECK(fetch<float4>(srgb, Call::two, {}).w == Approx(188 / 255.0));
    CHECK(srgb.resourceDesc().res.array.array == array.get());
    CHECK((srgb.textureDesc().sRGB == 1 && srgb.textureDesc().readMode == cudaReadModeNormalizedFloat));
    CHECK(srgb.resourceViewDesc().format == cudaResViewFormatNone);
}

TEST_CASE("a resource view picks another format, some levels or some layers") {
    const TextureObject bits(counting(Extent{4, 4}), {}, ResourceView{Format::r32ui});
    CHECK(fetch<unsigned>(bits, Call::two, {1, 0}) == 0x3f800000U);
    CHECK(bits.resourceViewDesc().format == cudaResViewFormatUnsignedInt1);

    const CudaArray mipmapped = counting(shapeOf({8, 8}, 2, false, 4));
    const Sampling blending{.mipmapFilter = Filter::linear, .normalizedCoordinates = true};
    CHECK(fetch(TextureObject(mipmapped, blending), Call::lod, {0, 0, 1.5f}) == 150);
    const TextureObject middle(mipmapped, blending, ResourceView{.firstLevel = 1, .levels = 2});
    CHECK(fetch(middle, Call::lod, {0, 0, 0}) == 100);
    CHECK(fetch(middle, Call::lod, {0, 0, 9}) == 200);

    const TextureObject upper(counting(shapeOf({2, 2, 5}, 2, true, 1)), {}, ResourceView{.firstLayer = 2});
    CHECK(fetch(upper, Call::layer, {1, 0, 1}) == 13);
    CHECK(upper.resourceViewDesc().lastLayer == 4);
}

TEST_CASE("linear and pitched memory are read in place, and kept alive") {
    std::vector<float> texels(64 * 3);
    std::iota(texels.begin(), texels.end(), 0.f);
    Array memory = placed(View::packed(texels.data(), Type::f32, {64, 3}, 1, Memory::host));
    const View view = memory.view;
    CHECK_THROWS_WITH(TextureObject::linear(view.crop(1, 0, 8, 1), memory.storage),
                      mentions("pointer must be aligned"));
    CHECK_THROWS_WITH(TextureObject::linear(view, memory.storage, {.filter = Filter::linear}),
                      mentions("cannot be filtered"));
    CHECK_THROWS_WITH(TextureObject::pitched(View::packed(view.data, Type::f32, {7, 3}, 1), memory.storage, {}),
                      mentions("pitch must be aligned"));
    CHECK_THROWS_WITH(TextureObject::pitched(View::packed(view.data, Type::f32, {8, 3}, 3), memory.storage, {}),
                      mentions("1, 2 or 4 channels"));

    const TextureObject linear = TextureObject::linear(view, memory.storage);
    const TextureObject pitched =
        TextureObject::pitched(view.crop(0, 0, 5, 3), memory.storage, {.filter = Filter::linear});
    const std::weak_ptr<const void> storage = std::exchange(memory.storage, nullptr);
    CHECK_FALSE(storage.expired());
    CHECK(fetch(linear, Call::fetch, {130}) == 130);
    CHECK(fetch(pitched, Call::two, {99, 2}) == 4 + 96);
}

TEST_CASE("what CUDA would reject or silently change is refused by its rule") {
    const CudaArray floats(Extent{4, 4}, Format::r32f);
    const CudaArray integers(Extent{4, 4}, Format::r16ui);
    CHECK_THROWS_WITH(TextureObject(floats, {{AddressMode::clamp, AddressMode::wrap}}),
                      mentions("wrap and mirror need normalized"));
    CHECK_THROWS_WITH(TextureObject(integers, {.filter = Filter::linear}), mentions("float result"));
    CHECK_THROWS_WITH(TextureObject(floats, {.normalizedReads = true}), mentions("8 or 16 bits"));
    CHECK_THROWS_WITH(TextureObject(integers, {.normalizedReads = true, .srgb = true}), mentions("sRGB needs"));
    CHECK_THROWS_WITH(TextureObject(floats, {.border = {1}}), mentions("border address mode"));
    CHECK_THROWS_WITH(TextureObject(counting(shapeOf({4, 4}, 2, false, 2)), {}),
                      mentions("mipmapped array needs normalized"));
    CHECK_THROWS_WITH(TextureObject(floats, {}, ResourceView{Format::rgba8}), mentions("channel count and width"));
    CHECK_THROWS_WITH(TextureObject(floats, {}, ResourceView{.firstLayer = 1}), mentions("layers must lie within"));
    CHECK_THROWS_WITH(CudaArray(shapeOf({4, 4}, 2, false, 4), Format::r8), mentions("1 to 3 levels"));
    CHECK_THROWS_WITH(floats.download(nullptr), mentions("is null"));
    CHECK_THROWS_WITH(CudaArray(ArrayShape({4, 4}, 1), Format::r8), mentions("1D array cannot be 4x4"));
    CHECK_THROWS_WITH(CudaArray(Extent{4}, Format::r8).upload(View::packed("abcde", Type::u8, {5}, 1, Memory::host)),
                      mentions("the view is 5x1"));
}

TEST_CASE("a surface writes a level of an array") {
    const CudaArray array = counting(shapeOf({4, 4}, 2, false, 2));
    const SurfaceObject surface(array, 1);
    CHECK(inKernel<float>(Doubling{surface.get()}) == 101);
    std::vector<float> texels(4);
    array.download(texels.data(), 1);
    CHECK(texels == std::vector<float>{100, 202, 102, 103});
    CHECK(surface.resourceDesc().resType == cudaResourceTypeArray);
}

TEST_CASE("objects work on a mapped texture, and end with the mapping") {
    CudaTexture shared({2, 1}, Format::r32f, Access::readWrite, backend().route());
    std::vector<float> texels{10, 30};
    GlTexture(TextureKind::flat, shared.id()).upload(texels.data());

    Mapping mapping(nullptr, shared);
    const TextureObject texture = mapping.texture(shared, {.filter = Filter::linear});
    const SurfaceObject surface = mapping.surface(shared);
    CHECK(fetch(texture, Call::two, {1, 0}) == 20);
    CHECK(inKernel<float>(Doubling{surface.get()}) == 30);
    mapping.unmap();

    CHECK_THROWS_WITH(texture.get(), mentions("no longer mapped"));
    CHECK_THROWS_WITH(surface.get(), mentions("no longer mapped"));
    GlTexture(TextureKind::flat, shared.id()).download(texels.data());
    CHECK(texels[1] == 60);
}

TEST_CASE("a Texture3D borrows a handle, with its size and edges") {
    const CudaArray array = counting(Extent{4, 2, 2});
    const TextureObject texture(array,
                                {{AddressMode::wrap, AddressMode::border}, {}, Filter::linear, Filter::point, true});
    CHECK(fetch(texture, Call::three, {0.5f, -2, 0.5f}) == 0);
    CHECK(texture.textureDesc().borderColor[0] == 0);
    CHECK(texture.textureDesc().addressMode[2] == cudaAddressModeClamp);
    {
        const Texture3D volume = Texture3D::borrow(texture.get(), {2, 1, 1});
        CHECK(volume.size() == Extent{4, 2, 2});
        CHECK((volume.sampler().edges[0] == Edge::wrap && volume.sampler().edges[1] == Edge::zero));
        CHECK(length(read(volume, {0.5f, 0.5f, 0.5f}).worldGradient - Vec3{0.5f, 4, 8}) < 1e-4);
    }
    CHECK(fetch(texture, Call::three, {0.5f, 0.5f, 0.5f}) == 7.5f);
    CHECK_THROWS_WITH(Texture3D::borrow(TextureObject(array, {}).get()), mentions("linear filtering"));
}

}  // namespace
}  // namespace cuscope::test
