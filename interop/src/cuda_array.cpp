#include <cuscope/cuda_array.hpp>
#include <cuscope/error.hpp>

#include <algorithm>

#include "interop/src/array_fill.hpp"
#include "interop/src/array_storage.hpp"
#include "interop/src/text.hpp"

namespace cuscope {

CudaArray::CudaArray(const ArrayShape& shape, Format format) : shape_(shape), format_(format) {
    validate(shape, "array");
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
    requireTexels(source, size(level), format_, "array");
    fillArray(get(level), source, stream);
}

void CudaArray::download(void* texels, int level, cudaStream_t stream) const {
    if (texels == nullptr) throw InputError("the pointer to read an array into is null");
    cudaMemcpy3DParms copy{};
    copy.extent = cudaExtentOf(size(level));
    copy.srcArray = get(level);
    copy.dstPtr = {texels, copy.extent.width * sizeOf(format_), copy.extent.width, copy.extent.height};
    copy.kind = cudaMemcpyDefault;
    check(cudaMemcpy3DAsync(&copy, stream), "read a CUDA array");
    check(cudaStreamSynchronize(stream), "read a CUDA array");
}

}  // namespace cuscope
