#pragma once

#include <cstddef>

#include "interop/src/gl.hpp"

namespace cuscope {

/// A GL buffer, created or borrowed. No member disturbs the caller's bindings.
class GlBuffer {
public:
    explicit GlBuffer(std::size_t bytes);
    static GlBuffer borrow(GLuint id);

    GLuint id() const { return id_; }
    std::size_t bytes() const { return bytes_; }
    std::size_t size() const { return bytes_; }  ///< What `resize` takes, as with a GlTexture.

    /// Throws if `resize` would refuse this size.
    void checkResize(std::size_t bytes) const;
    void resize(std::size_t bytes);

    /// Each moves the whole buffer. With another `buffer`, that one is the other end and the pointer is not used.
    void upload(const void* data, GLuint buffer = 0);
    void download(void* data, GLuint buffer = 0) const;

private:
    GlBuffer() = default;

    BufferHandle owned_;
    GLuint id_ = 0;
    std::size_t bytes_ = 0;
    bool immutable_ = false;
};

}  // namespace cuscope
