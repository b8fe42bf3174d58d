#pragma once

#include <cuscope/format.hpp>
#include <cuscope/texture_kind.hpp>
#include <cuscope/view.hpp>

#include "interop/src/gl.hpp"

namespace cuscope {

/// Level 0 of a GL texture, created or borrowed. No member disturbs the caller's bindings or pixel store.
class GlTexture {
public:
    GlTexture(TextureKind kind, Extent size, Format format);
    GlTexture(TextureKind kind, GLuint borrowed);

    GLuint id() const { return id_; }
    GLenum target() const;
    TextureKind kind() const { return kind_; }
    Extent size() const { return size_; }
    Format format() const { return format_; }
    std::size_t bytes() const { return size_.count() * sizeOf(format_); }

    /// Throws if `resize` would refuse this size.
    void checkResize(Extent size) const;
    void resize(Extent size);

    /// Texels are packed. With a `buffer`, the pointer is an offset into it.
    void upload(const void* texels, GLuint buffer = 0);
    void download(void* texels, GLuint buffer = 0) const;

private:
    GLint levelParameter(GLenum name) const;

    TextureHandle owned_;
    GLuint id_ = 0;
    TextureKind kind_;
    Extent size_;
    Format format_{};
    bool immutable_ = false;
};

/// The largest texture that the current context allows.
Extent largestTexture(TextureKind kind);

}  // namespace cuscope
