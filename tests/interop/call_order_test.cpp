#include <cuscope/cuda_texture.hpp>
#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/error.hpp>
#include <cuscope/offscreen_context.hpp>
#include <cuscope/stream.hpp>

#include <future>

#include "interop/src/gl.hpp"
#include "tests/interop/fresh_runtime.hpp"
#include "tests/interop/route_under_test.hpp"

namespace cuscope::test {

Route routeUnderTest() {
    static const OffscreenContext context;
    return Route::staged;
}

namespace {

struct FreshGlRuntime : FreshRuntime {
    FreshGlRuntime() { routeUnderTest(); }
};

TEST_CASE("each class registers, maps, works, unmaps, unregisters and then deletes") {
    const FreshGlRuntime runtime;
    const auto [access, flags] =
        GENERATE(std::pair(Access::readWrite, 0), std::pair(Access::read, 1), std::pair(Access::overwrite, 2));
    const Stream stream;
    unsigned id = 0;
    SECTION("a texture, which also takes surface stores") {
        {
            CudaTexture texture({4, 4}, Format::rgba8, access);
            id = texture.id();
            texture.cudaProcess(note, stream);
        }
        CHECK(standIn().calls ==
              Calls{"register " + std::to_string(flags + 4), "map 1", "work", "unmap 1", "unregister"});
        CHECK(gl().IsTexture(id) == GL_FALSE);
    }
    SECTION("a buffer") {
        {
            CudaVertexBuf buffer(64, access);
            id = buffer.id();
            buffer.cudaProcess(note, stream);
        }
        CHECK(standIn().calls == Calls{"register " + std::to_string(flags), "map 1", "work", "unmap 1", "unregister"});
        CHECK(gl().IsBuffer(id) == GL_FALSE);
    }
    CHECK(standIn().mappedOn == stream);
}

TEST_CASE("a callback that throws is followed by an unmap") {
    const FreshGlRuntime runtime;
    CudaTexture texture({4, 4}, Format::r8, Access::read);
    CudaVertexBuf buffer(4, Access::read);
    standIn().calls.clear();
    const auto fail = [](auto...) { throw std::domain_error("mine"); };
    CHECK_THROWS_AS(texture.cudaProcess(fail), std::domain_error);
    CHECK_THROWS_AS(buffer.cudaProcess(fail), std::domain_error);
    CHECK(standIn().calls == Calls{"map 1", "unmap 1", "map 1", "unmap 1"});
}

TEST_CASE("several resources take one map and one unmap, whatever their routes") {
    const FreshGlRuntime runtime;
    CudaTexture texture({4, 4}, Format::r8, Access::read);
    CudaVertexBuf buffer(4, Access::read);
    CudaVertexBuf staged(4, Access::read, Route::staged);
    standIn().calls.clear();
    Mapping mapping(nullptr, texture, staged, buffer);
    mapping.unmap();
    CHECK_THROWS_WITH(mapping.array(texture), mentions("not part of this mapping"));
    CHECK(standIn().calls == Calls{"map 2", "unmap 2"});
}

TEST_CASE("a resize registers anew, and an assignment releases the old resource once") {
    const FreshGlRuntime runtime;
    CudaVertexBuf buffer(4, Access::readWrite);
    buffer.resize(4);
    buffer.resize(8);
    buffer = CudaVertexBuf(4, Access::read);
    CHECK(standIn().calls == Calls{"register 0", "unregister", "register 0", "register 1", "unregister"});
}

TEST_CASE("where sharing fails the route is staged, unless direct was asked for") {
    const FreshGlRuntime runtime;
    SECTION("registration is refused") { standIn().refuseRegistration = true; }
    SECTION("GL is on another GPU") { standIn().graphicsDevice = 1; }
    SECTION("GL is on no CUDA device") { standIn().graphicsDevice = -1; }
    CHECK(CudaTexture({4, 4}, Format::r8, Access::read).route() == Route::staged);
    CHECK(CudaVertexBuf(4, Access::read).route() == Route::staged);
    CHECK_THROWS_AS(CudaTexture({4, 4}, Format::r8, Access::read, Route::direct), MachineError);
}

TEST_CASE("work runs on the resource's device, and the caller's is current again after") {
    const FreshGlRuntime runtime;
    standIn().device = standIn().graphicsDevice = 2;
    CHECK(cudaDeviceOfGl() == 2);
    CudaTexture texture({4, 4}, Format::r8, Access::read);
    standIn().device = 5;
    texture.resize({5, 5});
    texture.cudaProcess([](auto...) { CHECK(standIn().device == 2); });
    CHECK(standIn().device == 5);
    CHECK_THROWS(texture.cudaProcess([](auto...) { throw std::domain_error("mine"); }));
    CHECK(standIn().device == 5);
}

TEST_CASE("an object of a mapping is kept while its stream is busy, and goes with the texture at the latest") {
    const FreshGlRuntime runtime;
    CudaTexture texture({4, 4}, Format::r8, Access::readWrite);
    const auto frame = [&] {
        Mapping mapping(nullptr, texture);
        standIn().busy = true;
        return reinterpret_cast<const void*>(mapping.surface(texture).get());
    };
    const void* first = frame();
    frame();
    CHECK(standIn().live.contains(first));
    standIn().busy = false;
}

TEST_CASE("with no current GL context the error says so") {
    const FreshGlRuntime runtime;
    auto elsewhere = std::async(std::launch::async, [] { const CudaVertexBuf buffer(4, Access::read); });
    CHECK_THROWS_WITH(elsewhere.get(), mentions("no OpenGL context is current"));
}

}  // namespace
}  // namespace cuscope::test
