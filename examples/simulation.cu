// A Gray-Scott reaction and diffusion, watched live. With an argument, it stops after that many frames.
#include <cuscope/device_buffer.hpp>
#include <cuscope/show.hpp>
#include <cuscope/stream.hpp>

#include <string>
#include <utility>

constexpr int side = 1024;

__global__ void seed(float2* cells) {
    const bool spot = sinf(0.031f * threadIdx.x + cosf(0.02f * blockIdx.x)) * sinf(0.043f * blockIdx.x) > 0.95f;
    cells[blockIdx.x * side + threadIdx.x] = {spot ? 0.5f : 1, spot ? 0.25f : 0};
}

__global__ void react(const float2* cells, float2* next) {
    const auto at = [&](int dx, int dy) {
        return cells[(blockIdx.x + side + dy) % side * side + (threadIdx.x + side + dx) % side];
    };
    const auto [u, v] = at(0, 0);
    const float spreadU = at(-1, 0).x + at(1, 0).x + at(0, -1).x + at(0, 1).x - 4 * u;
    const float spreadV = at(-1, 0).y + at(1, 0).y + at(0, -1).y + at(0, 1).y - 4 * v;
    const float feed = 0.02f + 0.04f * blockIdx.x / side;
    const float kill = 0.054f + 0.01f * threadIdx.x / side;
    next[blockIdx.x * side + threadIdx.x] = {u + 0.2f * spreadU - u * v * v + feed * (1 - u),
                                             v + 0.1f * spreadV + u * v * v - (feed + kill) * v};
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the terminate handler prints the message.
    const cuscope::Stream stream;
    cuscope::DeviceBuffer cells(side * side * sizeof(float2));
    cuscope::DeviceBuffer next(cells.size());
    cuscope::SourceOptions options;
    options.range = {0, 0.45};
    options.colormap = cuscope::Colormap::turbo;

    seed<<<side, side, 0, stream>>>(cells.data<float2>());
    for (int frame = 0; argc < 2 || frame < std::stoi(argv[1]); ++frame) {
        for (int step = 0; step < 100; ++step) {
            react<<<side, side, 0, stream>>>(cells.data<float2>(), next.data<float2>());
            std::swap(cells, next);
        }
        const auto both = cuscope::View::packed(cells.data(), cuscope::Type::f32, {side, side}, 2);
        cuscope::show("v", both.channel(1), stream, options);
    }
}
