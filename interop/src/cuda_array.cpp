#include <cuscope/cuda_array.hpp>
#include <cuscope/error.hpp>

#include <algorithm>
#include <bit>

#include "interop/src/array_storage.hpp"
#include "interop/src/format_table.hpp"
#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope {
namespace {

void validate(const ArrayShape& shape) {
    const auto [x, y, z] = shape.size;
    const int axes = shape.dimensions;
    if (axes < 1 || axes > (shape.layered ? 2 : 3))
        throw InputError("an array has 1 to 3 dimensions, or 1 or 2 if it is layered");
    if (std::min({x, y, z}) < 1 || (axes < 2 && y != 1) || (axes < 3 && !shape.layered && z != 1)) {
        throw InputError(concat("a ", axes, "D array cannot be ", shape.size));
    }
    const auto most =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max({x, y, shape.layered ? 1 : z}))));
    if (shape.levels < 1 || shape.levels > most) {
        throw InputError(concat("an array of ", shape.size, " has 1 to ", most, " levels, not ", shape.levels));
    }
}

/// Copies a view whose rows ascend and whose slices are whole rows apart.
void copyBox(const View& box, cudaArray_t array, cudaPos at, cudaStream_t stream) {
    const cudaExtent extent = cudaExtentOf(box.size);
    const std::int64_t pitch = box.size.y > 1 ? box.strides.y : box.size.x * box.channels * sizeOf(box.type);
    const std::int64_t rows = box.size.z > 1 ? box.strides.z / pitch : box.size.y;
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {const_cast<void*>(box.data), static_cast<std::size_t>(pitch), extent.width,
                   static_cast<std::size_t>(rows)};
    copy.dstArray = array;
    copy.dstPos = at;
    copy.extent = extent;
    copy.kind = box.memory == Memory::host ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice;
    check(cudaMemcpy3DAsync(&copy, stream), "fill a CUDA array");
}

}  // namespace

CudaArray::CudaArray(const ArrayShape& shape, Format format) : shape_(shape), format_(format) {
    validate(shape);
    const cudaChannelFormatDesc channels = channelDescOf(format);
    const unsigned flags = cudaArraySurfaceLoadStore | (shape.layered ? cudaArrayLayered : 0);
    const cudaExtent extent = allocationExtentOf(shape);
    const auto storage = std::make_shared<Storage>();
    check(shape.levels > 1 ? cudaMallocMipmappedArray(storage->mipmapped.out(), &channels, extent, shape.levels, flags)
                           : cudaMalloc3DArray(storage->plain.out(), &channels, extent, flags),
          concat("allocate a ", shape.dimensions, "D CUDA array of ", shape.size));
    storage_ = storage;
}

Extent CudaArray::size(int level) const {
    if (level < 0 || level >= shape_.levels)
        throw InputError(concat("there is no level ", level, " among ", shape_.levels));
    const auto halved = [level](std::int64_t side) { return std::max<std::int64_t>(side >> level, 1); };
    return {halved(shape_.size.x), halved(shape_.size.y), shape_.layered ? shape_.size.z : halved(shape_.size.z)};
}

cudaArray_t CudaArray::get(int level) const {
    size(level);
    if (!storage_) throw InputError("the array has been moved from");
    cudaArray_t array = storage_->plain.get();
    if (array == nullptr)
        check(cudaGetMipmappedArrayLevel(&array, storage_->mipmapped.get(), level), "get a mipmap level");
    return array;
}

void CudaArray::upload(const View& source, int level, cudaStream_t stream) {
    validate(source);
    const FormatRow& row = rowOf(format_);
    if (source.size != size(level) || source.type != row.type || source.channels != row.channels) {
        throw InputError(concat("the array takes ", size(level), " of ", row.channels, " x ", nameOf(row.type),
                                ", and the view is ", source.size, " of ", source.channels, " x ",
                                nameOf(source.type)));
    }
    if (!hasPackedRows(source)) throw InputError("an array is filled from interleaved texels with no gaps along x");

    // One copy if CUDA can describe the strides; else one for each slice, or for each row.
    const auto [width, height, depth] = source.size;
    const std::int64_t rowBytes = width * sizeOf(format_);
    const std::int64_t pitch = height > 1 ? source.strides.y : rowBytes;
    const bool wholeSlices = pitch >= rowBytes;
    if (wholeSlices && source.strides.z >= pitch * height && source.strides.z % pitch == 0) {
        copyBox(source, get(level), {}, stream);
    } else {
        const std::int64_t rows = wholeSlices ? height : 1;
        for (std::int64_t z = 0; z < depth; ++z) {
            for (std::int64_t y = 0; y < height; y += rows) {
                const cudaPos at{0, static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
                copyBox(source.slice(z).crop(0, y, width, rows), get(level), at, stream);
            }
        }
    }
    if (source.memory == Memory::host) check(cudaStreamSynchronize(stream), "fill a CUDA array");
}

void CudaArray::download(void* texels, int level, cudaStream_t stream) const {
    cudaMemcpy3DParms copy{};
    copy.extent = cudaExtentOf(size(level));
    copy.srcArray = get(level);
    copy.dstPtr = {texels, copy.extent.width * sizeOf(format_), copy.extent.width, copy.extent.height};
    copy.kind = cudaMemcpyDefault;
    check(cudaMemcpy3DAsync(&copy, stream), "read a CUDA array");
    check(cudaStreamSynchronize(stream), "read a CUDA array");
}

}  // namespace cuscope
