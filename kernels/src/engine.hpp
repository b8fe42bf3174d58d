#pragma once

#include <cuscope/convert.hpp>

#include <memory>

#include "kernels/src/measures.hpp"
#include "kernels/src/painting.hpp"
#include "kernels/src/video_decoder.hpp"

namespace cuscope {

/// A view that keeps its samples alive.
struct Array {
    View view;
    std::shared_ptr<const void> storage;
};

/// Pictures of views, on the CPU or in CUDA. Every view and target is valid, and is in the engine's memory.
/// What gives the host a result waits for the stream; what writes the engine's memory does not.
class Engine {
public:
    virtual ~Engine() = default;

    virtual std::shared_ptr<void> allocate(std::int64_t bytes) const = 0;

    virtual void render(const Painting& painting, const Target& target, cudaStream_t stream) const = 0;
    virtual void render(const VideoDecoder& video, Extent size, const Target& target, cudaStream_t stream) const = 0;

    /// The painting's region as packed f32, before any mapping to colours. Outside the source it is zero.
    virtual Array values(const Painting& painting, cudaStream_t stream) const = 0;

    /// A packed copy on the host, in the view's own type, which may be complex. Only the view's texels cross the bus.
    virtual Array probe(const View& view, cudaStream_t stream) const = 0;

    /// An array of the host's, with the same strides, in this engine's memory. Returns when it is there.
    virtual Array adopt(const Array& host, cudaStream_t stream) const = 0;
};

/// Throws for device memory in a build without CUDA.
const Engine& engineFor(Memory memory);

const Engine& cpuEngine();
const Engine& cudaEngine();

}  // namespace cuscope
