#pragma once

#include <cuscope/convert.hpp>

#include <memory>
#include <optional>

#include "kernels/src/measures.hpp"
#include "kernels/src/painting.hpp"
#include "kernels/src/video_decoder.hpp"

namespace cuscope {

/// A view that keeps its samples alive.
struct Array {
    View view;
    std::shared_ptr<const void> storage;
};

/// The computations, on the CPU or in CUDA. Every view and target is valid, and is in the engine's memory.
/// What returns a measure waits for the stream; what writes memory does not.
class Engine {
public:
    virtual ~Engine() = default;

    virtual std::shared_ptr<void> allocate(std::int64_t bytes) const = 0;

    virtual void render(const Painting& painting, const Target& target, cudaStream_t stream) const = 0;
    virtual void render(const VideoDecoder& video, Extent size, const Target& target, cudaStream_t stream) const = 0;

    /// The painting's region as packed f32, before any mapping to colours.
    virtual Array values(const Painting& painting, cudaStream_t stream) const = 0;

    virtual Measures measure(const View& view, const HistogramRule& rule, cudaStream_t stream) const = 0;

    /// The first texel at or after index `start` that has such a sample, going round in storage order.
    virtual std::optional<std::int64_t> find(const View& view, Oddity oddity, std::int64_t start,
                                             cudaStream_t stream) const = 0;

    /// These two need views of the same size and channel count. The error is packed f32.
    virtual Difference difference(const View& value, const View& reference, cudaStream_t stream) const = 0;
    virtual Array error(const View& value, const View& reference, Metric metric, cudaStream_t stream) const = 0;

    /// Writes the samples to `out` in their own type, in the order of `View::packed`.
    virtual void pack(const View& view, void* out, cudaStream_t stream) const = 0;

    /// A packed copy on the host, in the view's own type. Only the view's texels cross the bus.
    virtual Array probe(const View& view, cudaStream_t stream) const = 0;

    /// An array of the host's, with the same strides, in this engine's memory. Returns when it is there.
    virtual Array adopt(const Array& host, cudaStream_t stream) const = 0;
};

/// Throws for device memory in a build without CUDA.
const Engine& engineFor(Memory memory);

const Engine& cpuEngine();
const Engine& cudaEngine();

}  // namespace cuscope
