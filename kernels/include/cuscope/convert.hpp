#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/display.hpp>
#include <cuscope/video_frame.hpp>
#include <cuscope/view.hpp>

#include <cstdint>

// Each function runs where its source is, and the target must be on the same side. Host memory is read on all cores
// before the call returns. Device memory is read by a kernel in `stream`, on the current device, and the call does not
// wait: keep the source's and the target's memory until the stream has done that kernel.
namespace cuscope {

/// Where 8-bit RGBA pixels go, in memory that someone else owns. Red is the first byte, and row 0 is the top.
struct Target {
    /// A 2D array of four 8-bit channels that takes surface stores, such as a mapped CudaTexture.
    Target(cudaArray_t pixels) : array(pixels) {}

    /// Linear memory. `rowPitch` is the bytes from row to row, or 0 for no padding. It and `pixels` are multiples of 4.
    Target(void* pixels, Extent extent, Memory where = Memory::device, std::int64_t rowPitch = 0)
        : data(pixels), size(extent), pitch(rowPitch != 0 ? rowPitch : 4 * extent.x), memory(where) {}

    cudaArray_t array = nullptr;  ///< If this is set, the next three mean nothing.
    void* data = nullptr;
    Extent size;
    std::int64_t pitch = 0;
    Memory memory = Memory::device;
};

/// The part of a source that a target shows.
struct Viewport {
    double x = 0;  ///< The target's top left corner, in texels from the source's.
    double y = 0;
    double zoom = 1;    ///< Pixels across a texel. Above 0, and at most 65536.
    double aspect = 1;  ///< A texel's height over its width.
};

/// Copies four channels of u8 to a target of the same size.
void copy(const View& source, const Target& target, Alpha alpha = Alpha::keep, cudaStream_t stream = nullptr);

/// Turns any image into the pixels of a target of the same size.
void convert(const View& source, const Target& target, const Display& display, cudaStream_t stream = nullptr);

/// Turns YCbCr into opaque pixels. Each chroma sample serves its 2x2 block.
void convert(const VideoFrame& source, const Target& target, cudaStream_t stream = nullptr);

/// Fills a target of any size. A magnified pixel takes the texel under its centre; a reduced one takes the average
/// of the area it covers, weighted by alpha. Pixels outside the source are transparent black.
void resample(const View& source, const Target& target, const Viewport& viewport, const Display& display,
              cudaStream_t stream = nullptr);

}  // namespace cuscope
