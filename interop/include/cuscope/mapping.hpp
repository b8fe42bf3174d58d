#pragma once

#include <cuscope/texture_object.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace cuscope {

/// What CUDA does with a shared resource.
enum class Access {
    read,       ///< Reads what GL or Direct3D left, and writes nothing.
    overwrite,  ///< Writes every byte, and reads none that it has not written.
    readWrite
};

/// How bytes pass between CUDA and GL. The callback of `cudaProcess` is the same for each.
enum class Route {
    automatic,  ///< `direct` if a trial shows that it works, else `staged`.
    direct,     ///< CUDA works in GL's own memory. GL must be on the current CUDA device.
    staged      ///< CUDA works in a twin, which is copied through pinned host memory.
};

/// The CUDA device that the current GL context draws on, if it draws on one. Throws if no context is current.
std::optional<int> cudaDeviceOfGl();

namespace detail {
class Link;
}

/// What all shared textures and buffers have in common. A resource belongs to the CUDA device that was current when it
/// was made. One of GL also belongs to the GL context, which must be current whenever it is used or destroyed.
class SharedResource {
public:
    /// `direct` or `staged`.
    Route route() const;

protected:
    explicit SharedResource(std::unique_ptr<detail::Link> link) noexcept;
    SharedResource(SharedResource&& other) noexcept;
    SharedResource& operator=(SharedResource&& other) noexcept;
    ~SharedResource();

    detail::Link& link() const;

private:
    friend class Mapping;
    std::unique_ptr<detail::Link> link_;
};

class CudaVertexBuf;
class SharedTexture;

/// Hands resources to CUDA, all in one call, until `unmap` or the end of the scope. Meanwhile their device is the
/// current one, the graphics API must not use them, and they must be neither destroyed nor assigned to.
/// Work in `stream` comes after the graphics calls made before the mapping, and before those made after it. Work in
/// any other stream has no such order.
class Mapping {
public:
    template <class... Resources>
    explicit Mapping(cudaStream_t stream, SharedResource& first, Resources&... rest)
        : Mapping(stream, std::vector<SharedResource*>{&first, &rest...}) {}
    Mapping(cudaStream_t stream, const std::vector<SharedResource*>& resources);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    /// These may differ from one mapping to the next, so keep neither them nor a surface made from them.
    cudaArray_t array(const SharedTexture& texture) const;
    void* data(const CudaVertexBuf& buffer) const;

    /// Objects over a mapped texture. They end with the mapping, which keeps them until the stream is done with them.
    TextureObject texture(const SharedTexture& texture, const Sampling& sampling,
                          const std::optional<ResourceView>& view = {});
    SurfaceObject surface(const SharedTexture& texture);

    /// Hands the resources back, and waits for the stream only if one of them is `staged`. Unlike the destructor, this
    /// reports a failure. The mapping has ended even then, but what CUDA wrote may be lost.
    void unmap();

private:
    struct State;
    detail::Link& linkOf(const SharedResource& resource) const;
    std::unique_ptr<State> state_;
};

}  // namespace cuscope
