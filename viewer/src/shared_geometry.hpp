#pragma once

#include <cuscope/convert.hpp>

#include <functional>
#include <memory>

#include "viewer/src/backend.hpp"

namespace cuscope::viewer {

/// A GL vertex buffer and texture that kernels fill. On the device both are mapped in one call.
class SharedGeometry {
public:
    using Filling = std::function<void(void* vertices, const Target& texture)>;

    virtual ~SharedGeometry() = default;

    /// `fill` writes all the bytes and all the texels.
    virtual void fill(std::size_t bytes, Extent size, cudaStream_t stream, const Filling& fill) = 0;
    virtual unsigned vertexBuffer() const = 0;
    virtual unsigned texture() const = 0;
};

/// For kernels that write `memory`.
std::unique_ptr<SharedGeometry> makeSharedGeometry(Memory memory, const Backend& backend);

}  // namespace cuscope::viewer
