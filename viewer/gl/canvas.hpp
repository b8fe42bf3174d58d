#pragma once

#include <cuscope/convert.hpp>

#include <functional>
#include <memory>

#include "viewer/sources/backend.hpp"

namespace cuscope::viewer {

/// A GL texture that kernels fill, and with it a vertex buffer if one is asked for. On the device both are mapped in
/// one call.
class Canvas {
public:
    using Filling = std::function<void(const Target& texels, void* vertices)>;

    virtual ~Canvas() = default;

    /// `fill` writes all the texels and all the bytes.
    virtual void fill(Extent size, std::size_t vertexBytes, cudaStream_t stream, const Filling& fill) = 0;

    virtual unsigned texture() const = 0;
    virtual unsigned vertexBuffer() const = 0;
};

/// A canvas for kernels that work in `memory`.
std::unique_ptr<Canvas> makeCanvas(Memory memory, const Backend& backend);

}  // namespace cuscope::viewer
