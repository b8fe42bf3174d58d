#pragma once

#include <cuscope/convert.hpp>

#include <functional>
#include <memory>

#include "viewer/src/backend.hpp"

namespace cuscope::viewer {

/// The window-sized texture that kernels paint.
class Canvas {
public:
    using Painting = std::function<void(const Target&)>;

    virtual ~Canvas() = default;

    /// Has `paint` fill every pixel of a target of this size, and gives the GL texture that holds them.
    virtual unsigned paint(Extent size, cudaStream_t stream, const Painting& paint) = 0;
};

/// A canvas for kernels that read `memory`.
std::unique_ptr<Canvas> makeCanvas(Memory memory, const Backend& backend);

}  // namespace cuscope::viewer
