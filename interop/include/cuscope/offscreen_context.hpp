#pragma once

#include <memory>
#include <optional>

namespace cuscope {

/// An OpenGL 3.3 core context that shows no window: draw into a framebuffer of your own. It is current on the
/// constructing thread, which must also destroy it, after every GL resource made in it.
class OffscreenContext {
public:
    /// Prefers the GPU that is CUDA device `cudaDevice`, then any GPU, then a software renderer.
    /// With `std::nullopt`, any GPU of NVIDIA's comes first. Windows and macOS choose for themselves.
    explicit OffscreenContext(std::optional<int> cudaDevice = 0);
    OffscreenContext(OffscreenContext&& other) noexcept;
    OffscreenContext& operator=(OffscreenContext&& other) noexcept;
    ~OffscreenContext();

    /// Makes it current again, after another context has been.
    void makeCurrent() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cuscope
