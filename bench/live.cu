// What `show` costs the program that calls it. It starts the viewer unless one is listening.
#include <cuscope/device_buffer.hpp>
#include <cuscope/show.hpp>
#include <cuscope/stream.hpp>

#include <cstdio>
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

}  // namespace

int main() try {
    const Array picture = makePicture(Type::f32, size4k, 3);
    const Stream stream;
    const auto showPicture = [&] { show("benchmark", picture.view, stream); };
    showPicture();
    if (!flush()) throw std::runtime_error("no viewer took a frame");
    std::this_thread::sleep_for(1s);

    Report report;
    const auto microsecondsAfter = [&](const auto& pause) {
        std::vector<double> calls;
        for (int i = 0; i < 150; ++i) {
            pause();
            calls.push_back(secondsOf(showPicture));
        }
        return 1e6 * median(calls);
    };
    const double warm = microsecondsAfter([&] { stream.synchronize(); });
    const double slept = microsecondsAfter([] { std::this_thread::sleep_for(10ms); });
    report.push_back({"show of a 4K float3 image, warm: after the last has run", warm, "us", 40});
    report.push_back({"the same on a core that has slept for 10 ms", slept, "us"});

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
    report.push_back({"lost by a GPU-bound loop that shows it 100 times a second", 100 * median(losses), "%", 5});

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
    print(report);
} catch (const std::exception& error) {
    std::fprintf(stderr, "cuscope_bench_live: %s\n", error.what());
    return 1;
}
