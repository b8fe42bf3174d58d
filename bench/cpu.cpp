#include <cuscope/convert.hpp>

#include <algorithm>
#include <cstdint>
#include <random>

#include "bench/report.hpp"

namespace cuscope::bench {

void benchCpu(Report& report) {
    constexpr Extent photo{6000, 4000};
    constexpr Extent fitted{1620, 1080};
    std::vector<std::uint8_t> samples(3 * photo.count());
    std::generate(samples.begin(), samples.end(), std::minstd_rand());
    const View view = View::packed(samples.data(), Type::u8, photo, 3, Memory::host);

    std::vector<std::uint32_t> pixels(fitted.count());
    const Target target(pixels.data(), fitted, Memory::host);
    const double time = medianTime([&] { resample(view, target, {0, 0, 1080.0 / 4000}, {0, 255}); }, 5);
    report.push_back({"cpu: 24-megapixel u8x3 fitted to 1080p", time / 1000, "ms"});

    // Planes are not the tuned case, and here hold the same samples.
    std::vector<std::uint8_t> planes(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) planes[i % 3 * photo.count() + i / 3] = samples[i];
    std::vector<std::uint32_t> general(pixels.size());
    resample(View::planar(planes.data(), Type::u8, photo, 3, Memory::host),
             Target(general.data(), fitted, Memory::host), {0, 0, 1080.0 / 4000}, {0, 255});
    requireAlike(pixels.data(), general.data(), 4 * pixels.size(), 1, "the tuned and the general CPU loop");
}

}  // namespace cuscope::bench
