// Shows device memory in a Direct3D 11 window of the program's own. With an argument, it stops after one frame.
#include <d3d11.h>
#include <wrl/client.h>
#include <cuscope/convert.hpp>
#include <cuscope/d3d11_cuda_texture.hpp>
#include <cuscope/device_buffer.hpp>
#include <cuscope/error.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

using Microsoft::WRL::ComPtr;

constexpr int side = 512;

int main(int argc, char**) try {
    const auto adapter = cuscope::findCudaAdapter();

    if (!glfwInit()) throw cuscope::MachineError("cannot start GLFW");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(side, side, "Direct3D 11", nullptr, nullptr);
    if (window == nullptr) throw cuscope::MachineError("cannot open a window");

    const DXGI_SWAP_CHAIN_DESC screen{.BufferDesc{.Width = side, .Height = side, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
                                      .SampleDesc{.Count = 1},
                                      .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                      .BufferCount = 1,
                                      .OutputWindow = glfwGetWin32Window(window),
                                      .Windowed = TRUE};
    ComPtr<IDXGISwapChain> swapChain;
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    ComPtr<ID3D11Texture2D> backBuffer;
    if (FAILED(D3D11CreateDeviceAndSwapChain(adapter.get(), D3D_DRIVER_TYPE_UNKNOWN, nullptr, 0, nullptr, 0,
                                             D3D11_SDK_VERSION, &screen, &swapChain, &device, nullptr, &context)) ||
        FAILED(swapChain->GetBuffer(0, IID_PPV_ARGS(&backBuffer)))) {
        throw cuscope::MachineError("cannot create a Direct3D 11 device");
    }

    std::vector<float> rings;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) rings.push_back(static_cast<float>(std::sin(std::hypot(x, y) / 8)));
    }
    cuscope::DeviceBuffer image(rings.size() * sizeof(float));
    image.upload(rings.data(), image.size());
    const auto view = cuscope::View::packed(image.data(), cuscope::Type::f32, {side, side}, 1);

    // CUDA cannot share a back buffer, so the kernel writes a texture.
    cuscope::D3D11CudaTexture texture(device.Get(), {side, side}, cuscope::Format::rgba8, cuscope::Access::overwrite);
    do {
        const cuscope::Range range{std::sin(glfwGetTime()) - 1.5, 1};
        texture.cudaProcess([&](cudaArray_t array, cudaStream_t s) { cuscope::convert(view, array, range, s); });
        context->CopyResource(backBuffer.Get(), texture.resource());
        swapChain->Present(1, 0);
        glfwPollEvents();
    } while (!glfwWindowShouldClose(window) && argc < 2);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
