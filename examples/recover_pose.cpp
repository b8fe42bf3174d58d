// Recovers a volume's pose from one radiograph by gradient descent. The window shows the given radiograph, the present
// guess's, and their difference. It runs on the GPU if there is one. With an argument, it closes when it has finished.
#include <GLFW/glfw3.h>
#include <cuscope/error.hpp>
#include <cuscope/rays.hpp>

#include <array>
#include <cstdio>
#include <vector>

#if CUSCOPE_HAS_CUDA
#include <cuscope/device_buffer.hpp>
#endif

#include "data/phantom.hpp"

namespace {

using namespace cuscope;

constexpr int side = 48;
constexpr Detector detector{{80, 80}, 1000, 9};
constexpr int pixels = 80 * 80;
constexpr int zoom = 4;

/// The image, followed by its six derivatives for each pixel.
using Shot = std::vector<float>;

class Scanner {
public:
    Scanner() {
        std::vector<float> voxels(side * side * side);
        const auto at = [](int i) { return static_cast<float>(2 * (i % side) + 1) / side - 1; };
        for (int i = 0; i < side * side * side; ++i)
            voxels[i] = Phantom::at({at(i), at(i / side), at(i / side / side)}, 0.08f).hounsfield;
        View view = View::packed(voxels.data(), Type::f32, {side, side, side}, 1, Memory::host);
#if CUSCOPE_HAS_CUDA
        try {
            onGpu_ = DeviceBuffer(sizeof(float) * voxels.size());
            onGpu_.upload(voxels.data(), onGpu_.size());
            view = View::packed(onGpu_.data(), Type::f32, view.size, 1);
        } catch (const CudaError& error) {
            std::printf("On the CPU: %s\n", error.what());
        }
#endif
        volume_ = std::make_unique<Texture3D>(view, VolumeOptions{.spacing = {6, 6, 6}, .hounsfield = true});
    }

    Shot shoot(const Pose& pose) const {
        Shot shot(7 * pixels);
#if CUSCOPE_HAS_CUDA
        if (volume_->memory() == Memory::device) {
            // The texture has its own copy of the voxels, so their buffer is free for the result.
            radiograph(*volume_, detector, &pose, 1, onGpu_.data<float>(), onGpu_.data<float>() + pixels);
            onGpu_.download(shot.data(), sizeof(float) * shot.size());
            return shot;
        }
#endif
        radiograph(*volume_, detector, &pose, 1, shot.data(), shot.data() + pixels);
        return shot;
    }

private:
#if CUSCOPE_HAS_CUDA
    DeviceBuffer onGpu_;
#endif
    std::unique_ptr<Texture3D> volume_;
};

/// A step down the squared error, with momentum. Dividing by each parameter's own curvature puts millimetres and
/// degrees on one scale.
void descend(Pose& pose, std::array<float, 6>& velocity, const Shot& guess, const Shot& given) {
    for (int k = 0; k < 6; ++k) {
        float slope = 0;
        float curvature = 1e-9f;
        for (int i = 0; i < pixels; ++i) {
            const float derivative = guess[pixels + 6 * i + k];
            slope += (guess[i] - given[i]) * derivative;
            curvature += derivative * derivative;
        }
        velocity[k] = 0.6f * velocity[k] - 0.5f * slope / curvature;
    }
    pose = {pose.position + Vec3{velocity[0], velocity[1], velocity[2]},
            pose.degrees + Vec3{velocity[3], velocity[4], velocity[5]}};
}

void show(GLFWwindow* window, const Shot& guess, const Shot& given) {
    std::vector<float> error(pixels);
    for (int i = 0; i < pixels; ++i) error[i] = guess[i] - given[i];
    Display signedError(-1, 1);
    signedError.colormap = Colormap::diverging;

    constexpr Extent pane{zoom * detector.size.x, zoom * detector.size.y};
    std::vector<std::uint32_t> frame(3 * pane.count());
    const std::array<const float*, 3> images{given.data(), guess.data(), error.data()};
    for (int i = 0; i < 3; ++i) {
        resample(View::packed(images[i], Type::f32, detector.size, 1, Memory::host).flipped(),
                 Target(&frame[i * pane.x], pane, Memory::host, 4 * 3 * pane.x), {0, 0, zoom},
                 i < 2 ? Display(0, 6) : signedError);
    }
    glDrawPixels(3 * pane.x, pane.y, GL_RGBA, GL_UNSIGNED_BYTE, frame.data());
    glfwSwapBuffers(window);
}

}  // namespace

int main(int argc, char**) try {
    GLFWwindow* window =
        glfwInit() ? glfwCreateWindow(3 * 80 * zoom, 80 * zoom, "given, guess, difference", nullptr, nullptr) : nullptr;
    if (window == nullptr) throw MachineError("cannot open a window");
    glfwMakeContextCurrent(window);

    const Scanner scanner;
    const Pose truth{{12, -9, 500}, {96, -8, 7}};
    const Shot given = scanner.shoot(truth);
    Pose pose{{0, 0, 520}, {90, 0, 0}};
    std::array<float, 6> velocity{};
    Shot guess;
    for (int step = 0; step < 60 && !glfwWindowShouldClose(window); ++step) {
        guess = scanner.shoot(pose);
        show(window, guess, given);
        descend(pose, velocity, guess, given);
        glfwWaitEventsTimeout(0.04);
    }

    const Vec3 moved = pose.position - truth.position;
    const float inPlane = length(moved.with(2, 0));
    const float turned = length(pose.degrees - truth.degrees);
    std::printf("Off by %.3f mm in the detector's plane, %.3f mm in depth and %.3f degrees\n", inPlane,
                std::abs(moved.z), turned);
    while (argc < 2 && !glfwWindowShouldClose(window)) {
        show(window, guess, given);
        glfwWaitEvents();
    }
    glfwTerminate();
    return inPlane <= 0.5f && turned <= 0.5f ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
}
