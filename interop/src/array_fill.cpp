#include "interop/src/array_fill.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <bit>
#include <limits>

#include "interop/src/cuda_support.hpp"
#include "interop/src/format_table.hpp"
#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope {

void validate(const ArrayShape& shape, const char* noun) {
    const auto [x, y, z] = shape.size;
    const int axes = shape.dimensions;
    if (axes < 1 || axes > (shape.layered ? 2 : 3)) {
        throw InputError(concat("the ", noun, " may have 1 to 3 dimensions, or 1 or 2 if it is layered, not ", axes));
    }
    if (std::min({x, y, z}) < 1 || (axes < 2 && y != 1) || (axes < 3 && !shape.layered && z != 1)) {
        throw InputError(concat("a ", axes, "D ", noun, " cannot be ", shape.size));
    }
    const auto most =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max({x, y, shape.layered ? 1 : z}))));
    if (shape.levels < 1 || shape.levels > most) {
        throw InputError(concat("the ", noun, " of ", shape.size, " has 1 to ", most, " levels, not ", shape.levels));
    }
}

void requireTexels(const View& source, Extent size, Format format, const char* noun) {
    validate(source);
    const FormatRow& row = rowOf(format);
    if (source.size != size || source.type != row.type || source.channels != row.channels) {
        throw InputError(concat("the ", noun, " takes ", size, " of ", row.channels, " x ", nameOf(row.type),
                                ", and the view is ", source.size, " of ", source.channels, " x ",
                                nameOf(source.type)));
    }
    if (!hasPackedRows(source)) {
        throw InputError(concat("the ", noun, " is filled from interleaved texels with no gaps along x"));
    }
}

void forEachBox(const View& source, const std::function<void(const Box&)>& copy) {
    constexpr std::int64_t longestPitch = std::numeric_limits<std::int32_t>::max();
    const auto [width, height, depth] = source.size;
    const std::int64_t rowBytes = width * source.channels * sizeOf(source.type);
    const std::int64_t pitch = height > 1 ? source.strides.y : rowBytes;
    const std::int64_t slicePitch = source.strides.z;
    const bool wholeSlices = pitch >= rowBytes && pitch <= longestPitch;
    if (wholeSlices && slicePitch >= pitch * height && slicePitch <= longestPitch && slicePitch % pitch == 0) {
        return copy({source.data, source.size, pitch, slicePitch / pitch, 0, 0});
    }
    const std::int64_t rows = wholeSlices ? height : 1;
    for (std::int64_t z = 0; z < depth; ++z) {
        for (std::int64_t y = 0; y < height; y += rows) {
            copy({source.address(0, y, z), {width, rows}, wholeSlices ? pitch : rowBytes, rows, y, z});
        }
    }
}

void fillArray(cudaArray_t array, const View& source, cudaStream_t stream) {
    forEachBox(source, [&](const Box& box) {
        cudaMemcpy3DParms copy{};
        copy.extent = cudaExtentOf(box.size);
        copy.srcPtr = {const_cast<void*>(box.data), static_cast<std::size_t>(box.pitch), copy.extent.width,
                       static_cast<std::size_t>(box.rowsPerSlice)};
        copy.dstArray = array;
        copy.dstPos = {0, static_cast<std::size_t>(box.y), static_cast<std::size_t>(box.z)};
        copy.kind = source.memory == Memory::host ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice;
        check(cudaMemcpy3DAsync(&copy, stream), "fill a CUDA array");
    });
    if (source.memory == Memory::host) check(cudaStreamSynchronize(stream), "fill a CUDA array");
}

}  // namespace cuscope
