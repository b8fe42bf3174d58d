// Writes the samples into the folder that is named: `build/cuscope_make_samples data`, with CUSCOPE_BUILD_BENCHMARK on.
#include <glm/glm.hpp>

#include <cmath>
#include <complex>
#include <iostream>
#include <vector>

#include "data/make_clouds.hpp"
#include "data/make_phantom.hpp"
#include "interop/src/tensor.hpp"
#include "kernels/src/rgba8.hpp"
#include "viewer/io/write_file.hpp"

namespace {

using namespace cuscope;
using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

/// The middle of the picture is the origin, and its height spans -1 to 1.
dvec2 pointAt(Extent size, double x, double y) {
    return (2.0 * dvec2(x, y) - dvec2(size.x, size.y)) / static_cast<double>(size.y);
}

/// `shade` gives straight RGBA in 0..1, and is averaged over nine points of each pixel.
void writePicture(const std::filesystem::path& path, Extent size, dvec4 (*shade)(dvec2)) {
    std::vector<Rgba8> pixels;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            dvec4 sum(0);
            for (const double v : {1 / 6.0, 0.5, 5 / 6.0}) {
                for (const double u : {1 / 6.0, 0.5, 5 / 6.0}) {
                    const dvec4 colour = shade(pointAt(size, x + u, y + v));
                    sum += dvec4(dvec3(colour) * colour.a, colour.a);
                }
            }
            const glm::vec4 level = 255.0 * dvec4(dvec3(sum) / std::max(sum.a, 1e-9), sum.a / 9);
            pixels.push_back(rgba8(toByte(level.r), toByte(level.g), toByte(level.b), toByte(level.a)));
        }
    }
    io::writePng(path, View::packed(pixels.data(), Type::u8, size, 4, Memory::host));
}

dvec4 juliaSet(dvec2 point) {
    std::complex<double> z(point.x, point.y);
    int steps = 0;
    for (; steps < 600 && std::norm(z) < 1e4; ++steps) z = z * z + std::complex(-0.7869, 0.1500);
    if (steps == 600) return {0.02, 0.02, 0.05, 1};
    const double t = std::sqrt(std::max(0.0, steps + 1 - std::log2(std::log(std::norm(z))))) / 14;
    const dvec3 hue = 0.55 + 0.45 * glm::cos(6.2832 * (t + dvec3(0.40, 0.33, 0.20)));
    return {hue * std::min(1.0, 3.2 * t * t + 0.12), 1};
}

dvec4 bubbles(dvec2 point) {
    dvec4 sum(0);
    for (int i = 0; i < 34; ++i) {
        const double angle = 2.39996 * i;
        const double reach = 0.135 * std::sqrt(i + 0.5);
        const double depth =
            glm::length(point - reach * dvec2(std::cos(angle), std::sin(angle))) / (0.07 + 0.17 * reach);
        if (depth >= 1) continue;
        const double alpha = 0.45 + 0.5 * std::pow(depth, 6);
        const dvec3 colour = 0.6 + 0.4 * glm::cos(angle + dvec3(0, 2.1, 4.2));
        sum = dvec4(colour * alpha, alpha) + (1 - alpha) * sum;
    }
    return sum.a > 0 ? dvec4(dvec3(sum) / sum.a, sum.a) : sum;
}

/// Two sources of waves, with a kernel's classic bug: sin(r) / r is NaN at r = 0.
void writeInterference(const std::filesystem::path& path) {
    constexpr Extent size{320, 200};
    std::vector<float> values;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const auto wave = [&](int sourceX, int sourceY) {
                const double r = 0.42 * std::hypot(x - sourceX, y - sourceY);
                return std::sin(r) / r * std::sqrt(r + 2);
            };
            values.push_back(static_cast<float>(wave(120, 90) + wave(200, 110)));
        }
    }
    io::writeNpy(path, tensorOf(View::packed(values.data(), Type::f32, size, 1, Memory::host)));
}

}  // namespace

int main(int argc, char** argv) try {
    const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
    writePicture(folder / "julia.png", {960, 600}, juliaSet);
    writePicture(folder / "bubbles.png", {560, 560}, bubbles);
    writeInterference(folder / "interference.npy");
    writePhantom(folder);
    writeClouds(folder);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
