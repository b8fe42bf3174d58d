#include "kernels/src/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace cuscope {

void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work) {
    std::atomic<std::int64_t> next = 0;
    const auto drain = [&] {
        for (std::int64_t begin = 0; (begin = next.fetch_add(grain)) < count;) {
            work(begin, std::min(begin + grain, count));
        }
    };
    static const std::int64_t cores = std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::future<void>> helpers;
    for (std::int64_t i = 1; i < cores && i * grain < count; ++i)
        helpers.push_back(std::async(std::launch::async, drain));
    drain();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace cuscope
