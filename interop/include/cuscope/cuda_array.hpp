#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/format.hpp>
#include <cuscope/view.hpp>

#include <memory>

namespace cuscope {

/// The geometry of an array or a texture. The size is that of level 0.
struct ArrayShape {
    /// 1D if the size has neither height nor depth, 2D if it has no depth, else 3D.
    ArrayShape(Extent extent) : size(extent), dimensions(extent.z > 1 ? 3 : extent.y > 1 ? 2 : 1) {}
    ArrayShape(Extent extent, int axes) : size(extent), dimensions(axes) {}

    Extent size;
    int dimensions;
    bool layered = false;  ///< The size's z counts layers of one or two dimensions.
    int levels = 1;        ///< More than one makes the array mipmapped.
};

/// Texels in the GPU's own layout, on the current device. Textures and surfaces over it keep its memory alive.
class CudaArray {
public:
    /// The contents are undefined. Every level takes surface loads and stores.
    CudaArray(const ArrayShape& shape, Format format);
    CudaArray(CudaArray&&) noexcept = default;
    CudaArray& operator=(CudaArray&&) noexcept = default;

    const ArrayShape& shape() const { return shape_; }
    Format format() const { return format_; }

    /// Each level halves the axes, rounding down, and keeps the layers.
    Extent size(int level = 0) const;

    /// Valid while the memory lives.
    cudaArray_t get(int level = 0) const;

    /// Fills a level in stream order, from a host or device view of its size, type and channels. The view's texels
    /// must be interleaved with no gaps along x; its rows and slices may have any pitch. With a host view it waits
    /// for the stream; a device view must stay as it is until the stream has done the copy.
    void upload(const View& source, int level = 0, cudaStream_t stream = nullptr);

    /// Reads a level into packed host or device memory, in stream order, and waits for the stream.
    void download(void* texels, int level = 0, cudaStream_t stream = nullptr) const;

private:
    friend class TextureObject;
    friend class SurfaceObject;
    struct Storage;

    ArrayShape shape_;
    Format format_;
    std::shared_ptr<const Storage> storage_;
};

}  // namespace cuscope
