#pragma once

#include <algorithm>

#include "kernels/src/sample_sources.hpp"

// Many reductions in one launch: one for each position of an axis, each tile of a grid or each column of a plot.
// A job has `segments`, says where each is with `segment(index)`, and takes the moments of each of its parts with
// `store(index, part, moments)`.
namespace cuscope {

/// The elements from `begin` to `end` in C order, of a tensor that is moved by `offset` bytes.
struct Segment {
    std::int64_t offset;
    std::int64_t begin;
    std::int64_t end;
};

/// How the segments are shared among threads, so that a few long ones are as quick as many short ones.
struct Segments {
    /// Segments are divided only as far as this many parts in all.
    static constexpr std::int64_t mostParts = 1 << 15;

    /// A segment has about `length` elements, and begins about `distance` bytes from the last.
    Segments(const Tensor& tensor, std::int64_t segmentCount, std::int64_t length, std::int64_t distance, Memory memory)
        : elements(tensor), count(segmentCount) {
        const bool onDevice = memory == Memory::device;
        // Neighbouring threads should read neighbouring bytes, and those may belong to neighbouring segments.
        const bool interleaved = count >= 16 && std::abs(distance) < std::abs(elements.strideX);
        while (onDevice && !interleaved && lanes < 32 && 8 * lanes < length) lanes *= 2;
        const std::int64_t shortest = onDevice ? 64 * lanes : 1 << 14;
        parts = std::max<std::int64_t>(1, std::min({length / shortest, mostParts / count, std::int64_t{2048}}));
    }

    Strided elements;
    std::int64_t count;
    std::int64_t parts;  ///< Of each segment.
    int lanes = 1;       ///< The threads of a warp that share a part.
    double scale = 1;    ///< As for Moments.
};

/// Adds every `step`th element of a row from `x` to `end`, and leaves `x` at the next.
template <class T>
CUSCOPE_SHARED void addRow(Moments<double>& total, const Segments& segments, const char* row, std::int64_t& x,
                           std::int64_t end, int step) {
    const std::int64_t stride = step * segments.elements.strideX;
    const char* address = row + x * segments.elements.strideX;
    Moments<Real<T>> moments;
    if constexpr (std::is_same_v<T, AnyElement>) {
        CUSCOPE_NO_UNROLL
        for (; x < end; x += step, address += stride)
            moments.add(loadDouble(segments.elements.type, address), segments.scale);
    } else {
        constexpr int inFlight = sizeof(T) < 4 ? 16 : 8;
        CUSCOPE_NO_UNROLL
        for (; x + (inFlight - 1) * step < end; x += inFlight * step) {
            Real<T> values[inFlight];
            for (int k = 0; k < inFlight; ++k, address += stride) values[k] = load<T>(address);
            moments.addAll(values, segments.scale);
        }
        CUSCOPE_NO_UNROLL
        for (; x < end; x += step, address += stride) moments.add(load<T>(address), segments.scale);
    }
    total.merge(moments);
}

/// One lane's share of one part of a segment. All jobs call one copy of it.
#ifdef __CUDACC__
__device__ __noinline__
#endif
    inline Moments<double>
    momentsOfPart(const Segments& segments, Segment segment, std::int64_t part, int lane) {
    const Extent& size = segments.elements.size;
    const int lanes = segments.lanes;
    const std::int64_t share =
        ((segment.end - segment.begin + segments.parts - 1) / segments.parts + lanes - 1) & -lanes;
    const std::int64_t begin = segment.begin + part * share;
    const std::int64_t end = std::min(begin + share, segment.end);
    Moments<double> total;
    for (std::int64_t i = begin + lane; i < end;) {
        const std::int64_t row = i < size.x ? 0 : i / size.x;
        const std::int64_t z = row < size.y ? 0 : row / size.y;
        const char* address = segments.elements.address(0, row - z * size.y, z) + segment.offset;
        std::int64_t x = i - row * size.x;
        dispatchCommon(segments.elements.type, [&](auto zero) {
            addRow<decltype(zero)>(total, segments, address, x, std::min(size.x, end - row * size.x), lanes);
        });
        i = row * size.x + x;
    }
    return total;
}

/// The moments at each position of an axis. `out` has room for every part of every segment.
struct AxisMoments {
    Segments segments;
    std::int64_t stride;
    Moments<double>* out;

    CUSCOPE_SHARED Segment segment(std::int64_t index) const {
        return {index * stride, 0, segments.elements.size.count()};
    }

    CUSCOPE_SHARED void store(std::int64_t index, std::int64_t part, const Moments<double>& moments) const {
        out[index * segments.parts + part] = moments;
    }
};

}  // namespace cuscope
