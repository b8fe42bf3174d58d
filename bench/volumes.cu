// 512^3 floats at 1080p with a step of one voxel, against a plain march that neither skips nor stops early.
#include <cuscope/device_buffer.hpp>
#include <cuscope/rays.hpp>

#include "bench/gpu_time.hpp"
#include "bench/picture.hpp"
#include "data/phantom.hpp"
#include "kernels/src/launch.cuh"

namespace cuscope::bench {
namespace {

__global__ void phantomKernel(View voxels) {
    const Vec3 index{static_cast<float>(threadX()), static_cast<float>(blockIdx.y), static_cast<float>(blockIdx.z)};
    const Vec3 p = 2.f / static_cast<float>(voxels.size.x) * (index + Vec3{0.5f, 0.5f, 0.5f}) - Vec3{1, 1, 1};
    const float hounsfield = Phantom::at(p, 0.012f).hounsfield;
    void* voxel = const_cast<void*>(voxels.address(threadX(), blockIdx.y, blockIdx.z));
    if (voxels.type == Type::f32) *static_cast<float*>(voxel) = hounsfield;
    if (voxels.type == Type::u8) *static_cast<std::uint8_t*>(voxel) = toByte(hounsfield / 10 + 100);
}

using Render = std::function<void(const Target&, RayOptions)>;

/// Microseconds for cuscope's march, and for the plain one.
std::pair<double, double> race(const Render& render, const std::string& name) {
    const DeviceBuffer buffer(4 * size1080p.count());
    const Target target(buffer.data(), size1080p);
    std::vector<Rgba8> pixels[2];
    double times[2];
    for (const int plain : {0, 1}) {
        times[plain] = gpuTime([&] { render(target, {.skip = plain == 0}); });
        pixels[plain].resize(size1080p.count());
        buffer.download(pixels[plain].data(), buffer.size());
    }
    requireAlike(pixels[0].data(), pixels[1].data(), buffer.size(), 1, name);
    return {times[0], times[1]};
}

void benchRadiographs(const View& voxels, Report& report) {
    const Texture3D volume(voxels, {.hounsfield = true});
    const Detector detector{{256, 256}, 2000, 5};
    std::vector<Pose> poses(32);
    for (std::size_t i = 0; i < poses.size(); ++i) poses[i] = {{0, 0, 1000}, {90, static_cast<float>(i) * 11.25f, 0}};
    const DeviceBuffer images(poses.size() * detector.size.count() * sizeof(float));
    const DeviceBuffer derivatives(6 * images.size());
    for (float* wanted : {static_cast<float*>(nullptr), derivatives.data<float>()}) {
        const double time =
            gpuTime([&] { radiograph(volume, detector, poses.data(), poses.size(), images.data<float>(), wanted); });
        report.push_back(
            {wanted == nullptr ? "512^3: radiographs of 256x256" : "512^3: radiographs of 256x256, with derivatives",
             1e6 * static_cast<double>(poses.size()) / time, "/s"});
    }
}

}  // namespace

Array makePhantom(Type type, int side) {
    const Extent size{side, side, side};
    const std::shared_ptr<void> storage = cudaEngine().allocate(size.count() * sizeOf(type));
    const View voxels = View::packed(storage.get(), type, size, 1);
    const auto length = static_cast<unsigned>(side);
    launch(phantomKernel, {{length / 256, length, length}, 256}, nullptr, voxels);
    check(cudaStreamSynchronize(nullptr), "fill a volume");
    return {voxels, storage};
}

void benchVolumes(Report& report) {
    const Array phantom = makePhantom(Type::f32, 512);
    const View& voxels = phantom.view;
    const Texture3D volume(voxels, {.edges = {Edge::clamp, Edge::clamp, Edge::clamp}});
    // From the front and a little above, so near that the body fills the frame's height.
    const RayCamera camera = RayCamera::lookAt({400, -730, 350}, {}, {0, 0, 1});

    const auto emission = [&](Range range, float extinction) -> Render {
        return [&, transfer = TransferFunction::ramp(range, extinction)](const Target& target, RayOptions options) {
            renderVolume(volume, camera, transfer, target, options);
        };
    };
    const Render iso = [&](const Target& target, RayOptions options) {
        renderIsosurface(volume, camera, 400, target, options);
    };
    for (const auto& [name, render] :
         {std::pair("512^3 CT: volume", emission({100, 1000}, 0.07f)), std::pair("512^3 CT: iso", iso)}) {
        const auto [time, plain] = race(render, name);
        report.push_back({name, time, "us", 1000});
        report.push_back({std::string(name) + ", plain march / cuscope", plain / time, "x", {}, 3});
    }
    const auto [time, plain] = race(emission({-3000, 1000}, 0.004f), "fog");
    report.push_back({"512^3 with no empty space: volume", time, "us"});
    report.push_back({"512^3 with no empty space: cuscope / plain march", time / plain, "x", 1.1});
    benchRadiographs(voxels, report);
}

}  // namespace cuscope::bench
