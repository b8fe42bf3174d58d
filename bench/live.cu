// What `show` costs the program that calls it. It starts the viewer unless one is listening.
#include <cuscope/device_buffer.hpp>
#include <cuscope/show.hpp>
#include <cuscope/stream.hpp>

#include <cmath>
#include <cstdio>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "bench/picture.hpp"
#include "bench/report.hpp"

namespace {

using namespace cuscope;
using namespace cuscope::bench;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Keeps every multiprocessor busy with arithmetic.
__global__ void churn(float* sink, int rounds) {
    float value = threadIdx.x;
    for (int i = 0; i < rounds; ++i) value = value * 0.999f + 1;
    if (value < 0) *sink = value;
}

struct Interruptions {
    int count;
    unsigned long long nanoseconds;
};

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/// Runs for a second. Its clock jumps whenever the GPU is given to another context.
__global__ void watchClock(Interruptions* out) {
    Interruptions seen{};
    for (unsigned long long last = nanoseconds(), end = last + 1'000'000'000, now; last < end; last = now) {
        now = nanoseconds();
        if (now - last > 20'000) seen = {seen.count + 1, seen.nanoseconds + (now - last)};
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) *out = seen;
}

template <class Work>
double secondsOf(const Work& work) {
    const Clock::time_point start = Clock::now();
    work();
    return std::chrono::duration<double>(Clock::now() - start).count();
}

double freeMebibytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    cudaMemGetInfo(&free, &total);
    return static_cast<double>(free >> 20);
}

/// The bf16 outputs of ResNet-50's 53 convolutions at batch 128, with channels last: 2.8 GB. They share one buffer.
std::vector<Tensor> resNetOutputs(const void* data) {
    std::vector<Tensor> outputs;
    const auto add = [&](std::int64_t channels, std::int64_t side) {
        const std::int64_t texel = 2 * channels;
        outputs.push_back(
            {data, Type::bf16, {128, channels, side, side}, {texel * side * side, 2, texel * side, texel}});
    };
    add(64, 112);
    std::int64_t channels = 64;
    std::int64_t side = 56;
    for (const int blocks : {3, 4, 6, 3}) {
        for (int block = 0; block < blocks; ++block) {
            add(channels, block == 0 && side < 56 ? 2 * side : side);
            add(channels, side);
            for (int copy = 0; copy < (block == 0 ? 2 : 1); ++copy) add(4 * channels, side);
        }
        channels *= 2;
        side /= 2;
    }
    return outputs;
}

/// Each layer is a kernel of `rounds`, and the host runs up to two steps ahead of the GPU.
void measureLayers(int rounds, double freeAtStart, const Stream& stream, Report& report) {
    const DeviceBuffer buffer(std::int64_t{2} * 128 * 64 * 112 * 112);
    cudaMemsetAsync(buffer.data(), 0, std::int64_t{2} * 128 * 64 * 112 * 112, stream);
    const std::vector<Tensor> outputs = resNetOutputs(buffer.data());
    std::vector<double> calls;
    const auto loop = [&](int steps, bool shows) {
        return secondsOf([&] {
            for (int step = 0; step < steps; ++step) {
                for (std::size_t layer = 0; layer < outputs.size(); ++layer) {
                    churn<<<4096, 256, 0, stream>>>(nullptr, rounds);
                    const std::string name = "conv" + std::to_string(layer);
                    if (shows) calls.push_back(secondsOf([&] { show(name, outputs[layer], stream); }));
                }
                if (step % 2 == 1) stream.synchronize();
            }
        });
    };
    const double alone = loop(90, false);
    const auto loss = [&] { return 100 * (1 - alone / loop(90, true)); };
    report.push_back({"lost by a step of 34 ms that shows 53 layers, 2.8 GB, in the first 3 s", loss(), "%"});
    loop(180, true);
    report.push_back({"  from 9 s to 12 s", loss(), "%"});
    report.push_back({"  each call takes", 1e6 * median(calls), "us"});

    // A peak may last only a moment.
    const std::future<double> running = std::async(std::launch::async, loop, 120, true);
    double leastFree = HUGE_VAL;
    while (running.wait_for(1ms) == std::future_status::timeout) leastFree = std::min(leastFree, freeMebibytes());
    report.push_back({"  from 12 s to 16 s, the viewer and the channel take up to",
                      freeAtStart - static_cast<double>(buffer.size() >> 20) - leastFree, "MiB"});
}

}  // namespace

int main() try {
    const Array picture = makePicture(Type::f32, size4k, 3);
    const Stream stream;
    const DeviceBuffer copy(12 * size4k.count());
    const double freeAtStart = freeMebibytes();
    const auto showPicture = [&] { show("benchmark", picture.view, stream); };
    showPicture();
    if (!flush()) throw std::runtime_error("no viewer took a frame");
    std::this_thread::sleep_for(1s);

    Report report;
    const auto microsecondsAfter = [&](const auto& pause, const auto& call) {
        std::vector<double> calls;
        for (int i = 0; i < 150; ++i) {
            pause();
            calls.push_back(secondsOf(call));
        }
        return 1e6 * median(calls);
    };
    const auto copyPicture = [&] {
        cudaMemcpyAsync(copy.data(), picture.view.data, copy.size(), cudaMemcpyDefault, stream);
    };
    const auto sleep = [] { std::this_thread::sleep_for(10ms); };
    const double warm = microsecondsAfter([&] { stream.synchronize(); }, showPicture);
    report.push_back({"show of a 4K float3 image, warm: after the last has run", warm, "us", 40});
    report.push_back({"the same on a core that has slept for 10 ms", microsecondsAfter(sleep, showPicture), "us", 60});
    report.push_back({"  there a bare cudaMemcpyAsync takes", microsecondsAfter(sleep, copyPicture), "us"});

    // A step of 10 ms is ten kernels, and the host runs ahead of the GPU, as in a training loop.
    int rounds = 10'000;
    const auto loop = [&](int steps, bool shows) {
        return secondsOf([&] {
            for (int step = 0; step < steps; ++step) {
                for (int i = 0; i < 10; ++i) churn<<<4096, 256, 0, stream>>>(nullptr, rounds);
                if (shows) showPicture();
                if (step % 4 == 3) stream.synchronize();
            }
        });
    };
    for (int i = 0; i < 2; ++i) rounds = static_cast<int>(rounds * 0.2 / loop(20, false));
    std::vector<double> losses;
    for (int i = 0; i < 3; ++i) {
        flush();
        const double alone = loop(100, false);
        losses.push_back(1 - alone / loop(100, true));
    }
    report.push_back({"lost by a GPU-bound loop that shows it 100 times a second", 100 * median(losses), "%", 1});

    // The blocks leave a little room for the frames' copies.
    int multiprocessors = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    for (const int blocks : {1, 7 * multiprocessors}) {
        const Stream aside;
        const DeviceBuffer result(sizeof(Interruptions));
        watchClock<<<blocks, 256, 0, aside>>>(result.data<Interruptions>());
        for (; cudaStreamQuery(aside) == cudaErrorNotReady; std::this_thread::sleep_for(10ms)) showPicture();
        Interruptions seen{};
        result.download(&seen, sizeof seen, aside);
        report.push_back(
            {blocks == 1 ? "a kernel of one block is interrupted" : "a kernel that fills the GPU is interrupted",
             static_cast<double>(seen.count), "/s"});
        report.push_back({"  each time for", 1e-3 * static_cast<double>(seen.nanoseconds) / seen.count, "us"});
    }
    measureLayers(rounds * 34 / 53, freeAtStart, stream, report);
    print(report);
} catch (const std::exception& error) {
    std::fprintf(stderr, "cuscope_bench_live: %s\n", error.what());
    return 1;
}
