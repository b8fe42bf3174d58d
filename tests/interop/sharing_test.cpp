// Bytes that pass between CUDA and GL. GL's side is written and read with plain GL calls.
#include <cuscope/cuda_texture.hpp>
#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/error.hpp>
#include <cuscope/stream.hpp>

#include <array>

#include "interop/src/cuda_support.hpp"
#include "interop/src/format_table.hpp"
#include "interop/src/gl.hpp"
#include "tests/interop/route_under_test.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// No float made of these is a NaN or subnormal, which GL need not keep.
Bytes randomBytes(std::int64_t count, unsigned seed = 1) {
    Bytes bytes = noise<std::uint8_t>(count, seed);
    for (std::uint8_t& byte : bytes) byte = (byte & 0xbfU) | 0x08U;
    return bytes;
}

void copyArray(cudaArray_t array, Bytes& bytes, Extent size, cudaMemcpyKind direction, cudaStream_t stream) {
    cudaMemcpy3DParms copy{};
    const bool in = direction == cudaMemcpyHostToDevice;
    copy.extent = cudaExtentOf(size);
    (in ? copy.srcPtr : copy.dstPtr) = {bytes.data(), bytes.size() / (size.y * size.z), copy.extent.width,
                                        copy.extent.height};
    (in ? copy.dstArray : copy.srcArray) = array;
    copy.kind = direction;
    check(cudaMemcpy3DAsync(&copy, stream), "copy");
}

void write(CudaTexture& texture, Bytes bytes, cudaStream_t stream = nullptr) {
    texture.cudaProcess(
        [&](cudaArray_t array, cudaStream_t s) { copyArray(array, bytes, texture.size(), cudaMemcpyHostToDevice, s); },
        stream);
}

Bytes read(CudaTexture& texture) {
    Bytes bytes(texture.size().count() * sizeOf(texture.format()));
    texture.cudaProcess(
        [&](cudaArray_t array, cudaStream_t s) { copyArray(array, bytes, texture.size(), cudaMemcpyDeviceToHost, s); });
    return bytes;
}

Bytes readWithGl(const CudaTexture& texture, GLenum target = GL_TEXTURE_2D) {
    Bytes bytes(texture.size().count() * sizeOf(texture.format()));
    gl().BindTexture(target, texture.id());
    gl().PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl().GetTexImage(target, 0, rowOf(texture.format()).glLayout, rowOf(texture.format()).glType, bytes.data());
    return bytes;
}

Bytes readWithGl(const CudaVertexBuf& buffer) {
    Bytes bytes(buffer.size());
    gl().BindBuffer(GL_ARRAY_BUFFER, buffer.id());
    gl().GetBufferSubData(GL_ARRAY_BUFFER, 0, std::ssize(bytes), bytes.data());
    return bytes;
}

TextureHandle callersTexture(GLint internalFormat, const void* rgba = nullptr) {
    TextureHandle texture;
    gl().GenTextures(1, texture.out());
    gl().BindTexture(GL_TEXTURE_2D, texture.get());
    gl().TexImage2D(GL_TEXTURE_2D, 0, internalFormat, 5, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return texture;
}

TEST_CASE("every format of every kind carries its bytes both ways, at odd sizes") {
    const Route route = routeUnderTest();
    const auto [kind, target, depth] =
        GENERATE(std::tuple(TextureKind::flat, GL_TEXTURE_2D, 1), std::tuple(TextureKind::volume, GL_TEXTURE_3D, 3),
                 std::tuple(TextureKind::layered, GL_TEXTURE_2D_ARRAY, 3));
    const Stream stream;
    for (const FormatRow& row : formatTable()) {
        INFO("kind " << target << ", format " << row.glInternalFormat);
        CudaTexture texture(kind, {7, 5, depth}, row.format, Access::readWrite, route);
        CHECK(texture.route() == route);
        const Bytes bytes = randomBytes(texture.size().count() * sizeOf(row.format));
        write(texture, bytes, stream);
        CHECK(readWithGl(texture, target) == bytes);
        CHECK(read(texture) == bytes);
    }
    CHECK(gl().GetError() == GL_NO_ERROR);
}

TEST_CASE("a callback reads what GL drew") {
    const Route route = routeUnderTest();
    CudaTexture texture({3, 2}, Format::rgba8, GENERATE(Access::read, Access::readWrite), route);
    GLuint framebuffer = 0;
    gl().GenFramebuffers(1, &framebuffer);
    gl().BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl().FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.id(), 0);
    for (const int level : {51, 204}) {
        const float grey = static_cast<float>(level) / 255;
        gl().ClearColor(grey, grey, grey, grey);
        gl().Clear(GL_COLOR_BUFFER_BIT);
        CHECK(read(texture) == Bytes(24, level));
    }
    gl().DeleteFramebuffers(1, &framebuffer);
}

TEST_CASE("a partial write to a buffer keeps the rest of what GL put there") {
    CudaVertexBuf buffer(1001, Access::readWrite, routeUnderTest());
    Bytes bytes = randomBytes(1001);
    gl().BindBuffer(GL_ARRAY_BUFFER, buffer.id());
    gl().BufferSubData(GL_ARRAY_BUFFER, 0, 1001, bytes.data());

    std::fill_n(bytes.begin(), 10, 1);
    buffer.cudaProcess([&](void* data, std::size_t size, cudaStream_t stream) {
        CHECK(size == 1001);
        copyAndWait(data, bytes.data(), 10, stream);
    });
    CHECK(readWithGl(buffer) == bytes);
}

TEST_CASE("a texture and a buffer are mapped together") {
    CudaTexture texture({3, 3}, Format::r8, Access::overwrite, routeUnderTest());
    CudaVertexBuf buffer(9, Access::overwrite, routeUnderTest());
    Bytes bytes = randomBytes(9);
    {
        const Mapping mapping(nullptr, texture, buffer);
        copyArray(mapping.array(texture), bytes, {3, 3}, cudaMemcpyHostToDevice, nullptr);
        copyAndWait(mapping.data(buffer), bytes.data(), 9, nullptr);
    }
    CHECK(readWithGl(texture) == bytes);
    CHECK(readWithGl(buffer) == bytes);
}

TEST_CASE("a resize keeps the GL name, and a refused one keeps everything") {
    CudaTexture texture({4, 4}, Format::rg8, Access::overwrite, routeUnderTest());
    const unsigned id = texture.id();
    texture.resize({33, 9});
    const Bytes bytes = randomBytes(33 * 9 * 2);
    write(texture, bytes);
    CHECK_THROWS_WITH(texture.resize({1 << 20, 1}), mentions("larger than GL's limit"));
    CHECK_THROWS_AS(texture.resize({0, 1}), InputError);
    CHECK(texture.id() == id);
    CHECK(readWithGl(texture) == bytes);

    CudaVertexBuf buffer(4, Access::overwrite, routeUnderTest());
    buffer.resize(bytes.size());
    buffer.cudaProcess([&](void* data, std::size_t size, cudaStream_t s) { copyAndWait(data, bytes.data(), size, s); });
    CHECK(readWithGl(buffer) == bytes);
}

TEST_CASE("borrowed objects are read as they are, and outlive the borrower") {
    const Route route = routeUnderTest();
    const Bytes bytes = randomBytes(5 * 3 * 4);
    const TextureHandle own = callersTexture(GENERATE(GL_RGBA8, GL_RGBA), bytes.data());
    BufferHandle ownBuffer;
    gl().GenBuffers(1, ownBuffer.out());
    gl().BindBuffer(GL_ARRAY_BUFFER, ownBuffer.get());
    gl().BufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
    {
        CudaTexture texture = CudaTexture::borrow(own.get(), TextureKind::flat, Access::read, route);
        CHECK((texture.size() == Extent{5, 3} && texture.format() == Format::rgba8));
        CHECK(read(texture) == bytes);

        Bytes seen(bytes.size());
        CudaVertexBuf::borrow(ownBuffer.get(), Access::read, route)
            .cudaProcess(
                [&](void* data, std::size_t size, cudaStream_t s) { copyAndWait(seen.data(), data, size, s); });
        CHECK(seen == bytes);
    }
    CHECK(gl().IsTexture(own.get()) == GL_TRUE);
    CHECK(gl().IsBuffer(ownBuffer.get()) == GL_TRUE);
}

TEST_CASE("what cannot be borrowed is refused with its cause") {
    const Route route = routeUnderTest();
    const TextureHandle rgb = callersTexture(GL_RGB8);
    CHECK_THROWS_WITH(CudaTexture::borrow(rgb.get(), TextureKind::flat, Access::read, route),
                      mentions("1, 2 or 4 channels"));
    CHECK_THROWS_WITH(CudaTexture::borrow(rgb.get(), TextureKind::volume, Access::read, route),
                      mentions("another kind"));
    CHECK(gl().GetError() == GL_INVALID_OPERATION);
    CHECK_THROWS_WITH(CudaTexture::borrow(987654, TextureKind::flat, Access::read, route), mentions("not a texture"));
    CHECK_THROWS_WITH(CudaVertexBuf::borrow(987654, Access::read, route), mentions("not a buffer"));
}

TEST_CASE("the caller's bindings and pixel store are kept, and do not disturb the transfer") {
    const Route route = routeUnderTest();
    const TextureHandle own = callersTexture(GL_RGBA8);
    BufferHandle ownBuffer;
    gl().GenBuffers(1, ownBuffer.out());
    constexpr std::array targets{GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_COPY_READ_BUFFER,
                                 GL_COPY_WRITE_BUFFER, GL_ARRAY_BUFFER};
    constexpr std::array stores{GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_PACK_ROW_LENGTH};
    for (const GLenum target : targets) gl().BindBuffer(target, ownBuffer.get());
    for (const GLenum store : stores) gl().PixelStorei(store, 11);
    {
        CudaTexture texture({2, 2}, Format::r8, Access::readWrite, route);
        texture.resize({7, 3});
        write(texture, randomBytes(21));
        CHECK(read(texture) == randomBytes(21));
        CudaVertexBuf(16, Access::readWrite, route).cudaProcess([](auto...) {});
    }
    CHECK(glInteger(GL_TEXTURE_BINDING_2D) == static_cast<GLint>(own.get()));
    for (const GLenum binding : {GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_COPY_READ_BUFFER,
                                 GL_COPY_WRITE_BUFFER, GL_ARRAY_BUFFER_BINDING}) {
        CHECK(glInteger(binding) == static_cast<GLint>(ownBuffer.get()));
    }
    for (const GLenum store : stores) {
        CHECK(glInteger(store) == 11);
        gl().PixelStorei(store, 0);
    }
    CHECK(gl().GetError() == GL_NO_ERROR);
}

TEST_CASE("a resource works after its callback throws, after misuse, and after a move") {
    CudaTexture texture({2, 2}, Format::r8, Access::overwrite, routeUnderTest());
    CHECK_THROWS_AS(texture.cudaProcess([](auto...) { throw std::domain_error("mine"); }), std::domain_error);
    CHECK_THROWS_WITH(texture.cudaProcess([&](auto...) { write(texture, Bytes(4)); }), mentions("mapped already"));
    CHECK_THROWS_WITH(texture.cudaProcess([&](auto...) { texture.resize({3, 3}); }), mentions("while it is mapped"));
    CHECK_THROWS_WITH(Mapping(nullptr, texture, texture), mentions("mapped already"));
    CHECK_THROWS_WITH(Mapping(nullptr, std::vector<SharedResource*>{&texture, nullptr}), mentions("is null"));

    CudaTexture moved = std::move(texture);
    write(moved, randomBytes(4));
    CHECK(readWithGl(moved) == randomBytes(4));
    static_assert(!std::is_copy_constructible_v<CudaTexture> && std::is_nothrow_move_assignable_v<CudaVertexBuf>);
}

}  // namespace
}  // namespace cuscope::test
