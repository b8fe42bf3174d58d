// Draws a kernel's output in a window of the program's own. With an argument, it stops after that many frames.
#include <GLFW/glfw3.h>
#include <cuscope/convert.hpp>
#include <cuscope/cuda_texture.hpp>
#include <cuscope/device_buffer.hpp>

#include <string>

constexpr int side = 512;

__global__ void plasma(float3* image, float time) {
    const float wave = sinf(0.02f * threadIdx.x + time) + cosf(0.03f * blockIdx.x - time);
    image[blockIdx.x * side + threadIdx.x] = {sinf(2 * wave), sinf(2 * wave + 2), sinf(2 * wave + 4)};
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the terminate handler prints the message.
    GLFWwindow* window = glfwInit() ? glfwCreateWindow(side, side, "own kernel", nullptr, nullptr) : nullptr;
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);

    const cuscope::DeviceBuffer image(side * side * sizeof(float3));
    const auto view = cuscope::View::packed(image.data(), cuscope::Type::f32, {side, side}, 3);
    cuscope::CudaTexture texture({side, side}, cuscope::Format::rgba8, cuscope::Access::overwrite);

    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    for (int frame = 0; !glfwWindowShouldClose(window) && (argc < 2 || frame < std::stoi(argv[1])); ++frame) {
        plasma<<<side, side>>>(image.data<float3>(), static_cast<float>(glfwGetTime()));
        texture.cudaProcess([&](cudaArray_t array, cudaStream_t s) { cuscope::convert(view, array, {-1, 1}, s); });

        glBegin(GL_TRIANGLES);  // One that covers the window.
        for (const int2 p : {int2{0, 0}, {2, 0}, {0, 2}}) glTexCoord2i(p.x, p.y), glVertex2i(2 * p.x - 1, 1 - 2 * p.y);
        glEnd();
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}
