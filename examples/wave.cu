// Drops fall into a pond, which is watched live as a mesh. With an argument, it stops after that many frames.
#include <cuscope/device_buffer.hpp>
#include <cuscope/show.hpp>
#include <cuscope/stream.hpp>

#include <chrono>
#include <string>
#include <thread>

constexpr int side = 512;
constexpr int vertexCount = side * side;
constexpr int faceCount = 2 * (side - 1) * (side - 1);

// Each kernel has a block for each row of the grid, and a thread for each column.

__global__ void build(float3* vertices, float* speeds, int3* faces) {
    const int column = threadIdx.x;
    const int row = blockIdx.x;
    const int i = row * side + column;
    vertices[i] = {2.f * column / (side - 1) - 1, 2.f * row / (side - 1) - 1, 0};
    speeds[i] = 0;
    if (column == side - 1 || row == side - 1) return;
    int3* cell = faces + 2 * (row * (side - 1) + column);
    cell[0] = {i, i + 1, i + side};
    cell[1] = {i + 1, i + side + 1, i + side};
}

__global__ void drop(float3* vertices, float x, float y) {
    float3& vertex = vertices[blockIdx.x * side + threadIdx.x];
    const float squared = 200 * ((vertex.x - x) * (vertex.x - x) + (vertex.y - y) * (vertex.y - y));
    vertex.z += 0.2f * (1 - squared) * expf(-squared);
}

__global__ void accelerate(const float3* vertices, float* speeds) {
    const auto height = [&](int dx, int dy) {
        const auto within = [](int position) { return position < 0 ? 0 : position < side ? position : side - 1; };
        return vertices[within(blockIdx.x + dy) * side + within(threadIdx.x + dx)].z;
    };
    float& speed = speeds[blockIdx.x * side + threadIdx.x];
    speed = 0.998f * speed + 0.25f * (height(-1, 0) + height(1, 0) + height(0, -1) + height(0, 1) - 4 * height(0, 0));
}

__global__ void move(float3* vertices, const float* speeds) {
    vertices[blockIdx.x * side + threadIdx.x].z += speeds[blockIdx.x * side + threadIdx.x];
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the terminate handler prints the message.
    using cuscope::Type;
    const cuscope::Stream stream;
    cuscope::DeviceBuffer vertices(vertexCount * sizeof(float3));
    cuscope::DeviceBuffer speeds(vertexCount * sizeof(float));
    cuscope::DeviceBuffer faces(faceCount * sizeof(int3));
    build<<<side, side, 0, stream>>>(vertices.data<float3>(), speeds.data<float>(), faces.data<int3>());

    cuscope::SourceOptions options;
    options.faces = {{faces.data(), Type::i32, {faceCount, 3}}};
    options.values = {{speeds.data(), Type::f32, {vertexCount}}};
    options.range = {-0.002, 0.002};
    options.colormap = cuscope::Colormap::diverging;
    for (int frame = 0; argc < 2 || frame < std::stoi(argv[1]); ++frame) {
        if (frame % 40 == 0)
            drop<<<side, side, 0, stream>>>(vertices.data<float3>(), 0.6f * sinf(frame), 0.6f * cosf(3.f * frame));
        for (int step = 0; step < 3; ++step) {
            accelerate<<<side, side, 0, stream>>>(vertices.data<float3>(), speeds.data<float>());
            move<<<side, side, 0, stream>>>(vertices.data<float3>(), speeds.data<float>());
        }
        cuscope::show("pond", cuscope::Tensor{vertices.data(), Type::f32, {vertexCount, 3}}, stream, options);
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
    }
}
