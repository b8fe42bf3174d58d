// A program with its own window and GL loader, which opens viewers beside it and must find its context as it left it.
#include <glad/gl.h>
// After the loader.
#include <GLFW/glfw3.h>
#include <cuscope/viewer.hpp>

#include <array>
#include <cstdlib>
#include <iostream>

namespace {

using Pixel = std::array<std::uint8_t, 4>;

void require(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "own_window: it is not so that " << what << '\n';
    std::exit(1);
}

void drawOwn(GLFWwindow* window) {
    require(glfwGetCurrentContext() == window, "the program's context is current");
    glClear(GL_COLOR_BUFFER_BIT);
    Pixel pixel{};
    glReadPixels(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    require(pixel == Pixel{0, 0, 255, 255} && glGetError() == GL_NO_ERROR, "the program's GL state is its own");
    glfwSwapBuffers(window);
    glfwPollEvents();
}

Pixel middleOf(const cuscope::Snapshot& snapshot) {
    const std::uint8_t* p = &snapshot.rgba.at(4 * (snapshot.size.y / 2 * snapshot.size.x + snapshot.size.x / 2));
    return {p[0], p[1], p[2], p[3]};
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): the terminate handler prints the message.
    GLFWwindow* window = glfwInit() ? glfwCreateWindow(64, 64, "consumer", nullptr, nullptr) : nullptr;
    require(window != nullptr, "a window opens");
    glfwMakeContextCurrent(window);
    require(gladLoadGL(glfwGetProcAddress) != 0, "GL loads");
    glClearColor(0, 0, 1, 1);

    Pixel pixel{200, 10, 20, 255};
    const auto view = cuscope::View::packed(pixel.data(), cuscope::Type::u8, {1, 1}, 4, cuscope::Memory::host);
    for (int round = 0; round < 2; ++round) {
        std::array viewers{cuscope::Viewer::windowed(cuscope::Extent{800, 400}),
                           cuscope::Viewer::windowed(cuscope::Extent{300, 200}), cuscope::Viewer::offscreen()};
        for (pixel[1] = 0; pixel[1] < 5; ++pixel[1]) {
            for (cuscope::Viewer& viewer : viewers) {
                viewer.set("pixel", view);
                require(viewer.draw(), "the viewer is open");
                require(middleOf(viewer.snapshot()) == pixel, "the viewer shows the array");
                drawOwn(window);
            }
        }
        viewers[0].press("q");
        require(!viewers[0].draw() && viewers[1].draw(), "Q closes one viewer");
    }
    drawOwn(window);
    glfwTerminate();
    std::cout << "A program with its own GLFW and glad shows an array.\n";
}
