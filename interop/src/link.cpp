#include "interop/src/link.hpp"

#include <cuscope/error.hpp>
#include <cuscope/shared_texture.hpp>

#include "interop/src/release_after.hpp"

namespace cuscope {

// Or the objects of the last frame would stay until the program ends.
detail::Link::~Link() { releaseFinished(); }

void detail::Link::requireIdle() const {
    if (mapped_) throw InputError("the resource is mapped already");
    if (!connected()) throw InputError("the resource has no storage, since a resize failed");
}

cudaArray_t detail::Link::mappedArray() const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, registration(), 0, 0), "get a mapped texture");
    return array;
}

SharedResource::SharedResource(std::unique_ptr<detail::Link> link) noexcept : link_(std::move(link)) {}
SharedResource::SharedResource(SharedResource&&) noexcept = default;
SharedResource& SharedResource::operator=(SharedResource&&) noexcept = default;
SharedResource::~SharedResource() = default;

Route SharedResource::route() const { return link().route(); }

detail::Link& SharedResource::link() const {
    if (!link_) throw InputError("the resource has been moved from");
    return *link_;
}

SharedTexture::SharedTexture(std::unique_ptr<detail::Link> link) noexcept : SharedResource(std::move(link)) {}

ArrayShape SharedTexture::shape() const { return dynamic_cast<const detail::Texels&>(link()).shape(); }
Format SharedTexture::format() const { return dynamic_cast<const detail::Texels&>(link()).format(); }

}  // namespace cuscope
