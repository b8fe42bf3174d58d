// The viewer inside a program's own loop, drawing its memory with no copy. With an argument, it saves the picture
// under that name after a second, and stops.
#include <cuscope/device_buffer.hpp>
#include <cuscope/stream.hpp>
#include <cuscope/viewer.hpp>

#include <chrono>

constexpr int side = 128;

__global__ void gyroid(float* voxels, float time) {
    const float3 p{0.1f * threadIdx.x + time, 0.1f * blockIdx.x, 0.1f * blockIdx.y};
    voxels[(blockIdx.y * side + blockIdx.x) * side + threadIdx.x] =
        sinf(p.x) * cosf(p.y) + sinf(p.y) * cosf(p.z) + sinf(p.z) * cosf(p.x);
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the terminate handler prints the message.
    cuscope::Viewer viewer = cuscope::Viewer::windowed();
    const cuscope::Stream stream;
    const cuscope::DeviceBuffer voxels(side * side * side * sizeof(float));
    const auto view = cuscope::View::packed(voxels.data(), cuscope::Type::f32, {side, side, side}, 1);

    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<float> time{};
    gyroid<<<dim3(side, side), side, 0, stream>>>(voxels.data<float>(), 0);
    viewer.set("gyroid", view, stream);
    viewer.press("m m m m");  // The isosurface.
    do {
        time = std::chrono::steady_clock::now() - start;
        gyroid<<<dim3(side, side), side, 0, stream>>>(voxels.data<float>(), time.count());
        viewer.set("gyroid", view, stream);
    } while (viewer.draw() && (argc < 2 || time.count() < 1));
    if (argc > 1) viewer.snapshot().savePng(argv[1]);
}
