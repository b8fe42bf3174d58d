// A whole frame at 1080p of a mesh whose vertices are new, from the kernel that moves them to a finished draw.
#include <fmt/format.h>
#include <cuscope/device_buffer.hpp>

#include <algorithm>

#include "bench/report.hpp"
#include "bench/viewer_frame.hpp"

namespace cuscope::bench {

void benchMeshes(Report& report) {
    constexpr int side = 2238;
    constexpr std::int64_t vertexCount = std::int64_t{side} * side;
    constexpr std::int64_t faceCount = 2 * std::int64_t{side - 1} * (side - 1);
    const viewer::Framebuffer framebuffer(size1080p);
    DeviceBuffer vertices(3 * sizeof(float) * vertexCount);
    DeviceBuffer faces(3 * sizeof(int) * faceCount);
    writeGridFaces(faces.data<int>(), side);
    SourceOptions options;
    options.faces = {{faces.data(), Type::i32, {faceCount, 3}}};

    for (const char* shading : {"smooth", "flat"}) {
        ViewerFrame frame({viewer::Backend::Kind::direct}, {viewer::Action("style", "mesh.shading", shading)});
        float phase = 0;
        const double time = medianTime(
            [&] {
                writeWave(vertices.data<float>(), side, phase += 0.1f);
                frame.show(frameOf(Tensor{vertices.data(), Type::f32, {vertexCount, 3}}, options));
                frame();
            },
            20);
        const std::vector<Rgba8> pixels = framebuffer.read();
        const auto isBright = [](Rgba8 pixel) { return (pixel & 0xffU) > 100; };
        if (std::ranges::count_if(pixels, isBright) < size1080p.count() / 20)
            throw std::runtime_error("the mesh was not drawn");
        report.push_back({fmt::format("10 M triangles that move, {}", shading), time, "us", 5000});
    }
}

}  // namespace cuscope::bench
