#include "interop/src/gl_texture.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>

#include "interop/src/format_table.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

/// Alignment comes first: packed means 1 for it, and 0 for the rest.
using StoreNames = std::array<GLenum, 7>;
constexpr StoreNames unpackNames{GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                                 GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES,
                                 GL_UNPACK_SWAP_BYTES};
constexpr StoreNames packNames{GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH,  GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
                               GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES};

/// Sets GL to move packed texels, until the end of the scope.
class PackedScope {
public:
    explicit PackedScope(const StoreNames& names) : names_(names) {
        for (std::size_t i = 0; i < names_.size(); ++i) {
            previous_[i] = glInteger(names_[i]);
            gl().PixelStorei(names_[i], i == 0 ? 1 : 0);
        }
    }
    PackedScope(const PackedScope&) = delete;
    PackedScope& operator=(const PackedScope&) = delete;
    ~PackedScope() {
        for (std::size_t i = 0; i < names_.size(); ++i) gl().PixelStorei(names_[i], previous_[i]);
    }

private:
    StoreNames names_;
    std::array<GLint, std::tuple_size_v<StoreNames>> previous_{};
};

bool isIntegerLayout(GLenum layout) {
    return layout == GL_RED_INTEGER || layout == GL_RG_INTEGER || layout == GL_RGBA_INTEGER;
}

}  // namespace

Extent largestTexture(TextureKind kind) {
    const GLint side = glInteger(kind == TextureKind::volume ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
    if (kind == TextureKind::layered) return {side, side, glInteger(GL_MAX_ARRAY_TEXTURE_LAYERS)};
    return {side, side, kind == TextureKind::volume ? side : 1};
}

GlTexture::GlTexture(TextureKind kind, Extent size, Format format) : kind_(kind), format_(format) {
    requireGlContext();
    gl().GenTextures(1, owned_.out());
    id_ = owned_.get();

    // GL's defaults want mipmaps, and an integer texture with a linear filter samples as black.
    const BindingScope bound(target(), id_);
    const GLint filter = isIntegerLayout(rowOf(format).glLayout) ? GL_NEAREST : GL_LINEAR;
    gl().TexParameteri(target(), GL_TEXTURE_MIN_FILTER, filter);
    gl().TexParameteri(target(), GL_TEXTURE_MAG_FILTER, filter);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        gl().TexParameteri(target(), wrap, GL_CLAMP_TO_EDGE);
    }
    resize(size);
}

GlTexture::GlTexture(TextureKind kind, GLuint borrowed) : id_(borrowed), kind_(kind) {
    requireGlContext();
    if (gl().IsTexture(id_) == GL_FALSE) throw InputError(concat(id_, " is not a texture of the current GL context"));

    const BindingScope bound(target(), id_);
    if (!bound.holds()) throw InputError(concat("GL texture ", id_, " is of another kind than the one given"));
    size_ = {levelParameter(GL_TEXTURE_WIDTH), levelParameter(GL_TEXTURE_HEIGHT), levelParameter(GL_TEXTURE_DEPTH)};
    if (size_.x == 0) throw InputError(concat("GL texture ", id_, " has no storage yet"));

    // A texture made with an unsized format reports that one; its 8-bit storage is what CUDA shares.
    GLenum internal = levelParameter(GL_TEXTURE_INTERNAL_FORMAT);
    if (levelParameter(GL_TEXTURE_RED_SIZE) == 8) {
        internal = internal == GL_RGBA ? GL_RGBA8 : internal == GL_RG ? GL_RG8 : internal == GL_RED ? GL_R8 : internal;
    }
    const auto table = formatTable();
    const auto row = std::find_if(table.begin(), table.end(), [&](auto& r) { return r.glInternalFormat == internal; });
    if (row == table.end()) {
        throw InputError(concat("GL texture ", id_, " has the internal format 0x", std::hex, internal,
                                ", which CUDA cannot share: use 1, 2 or 4 channels of 8, 16 or 32 bits"));
    }
    format_ = row->format;

    GLint immutable = GL_FALSE;
    if (gl().ARB_texture_storage != 0) gl().GetTexParameteriv(target(), GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
    immutable_ = immutable != GL_FALSE;
}

GLenum GlTexture::target() const {
    if (kind_ == TextureKind::flat) return GL_TEXTURE_2D;
    return kind_ == TextureKind::volume ? GL_TEXTURE_3D : GL_TEXTURE_2D_ARRAY;
}

GLint GlTexture::levelParameter(GLenum name) const {
    GLint value = 0;
    gl().GetTexLevelParameteriv(target(), 0, name, &value);
    return value;
}

void GlTexture::checkResize(Extent size) const {
    if (immutable_) throw InputError(concat("GL texture ", id_, " has immutable storage, so it cannot be resized"));
    if (size.x < 1 || size.y < 1 || size.z < 1 || (kind_ == TextureKind::flat && size.z != 1)) {
        throw InputError(concat("a texture of this kind cannot be ", size));
    }
    const Extent limit = largestTexture(kind_);
    if (size.x > limit.x || size.y > limit.y || size.z > limit.z) {
        throw MachineError(concat("a texture of ", size, " is larger than GL's limit of ", limit));
    }
}

void GlTexture::resize(Extent size) {
    checkResize(size);
    const FormatRow& row = rowOf(format_);
    const auto internal = static_cast<GLint>(row.glInternalFormat);
    const auto width = static_cast<GLsizei>(size.x);
    const auto height = static_cast<GLsizei>(size.y);
    const auto depth = static_cast<GLsizei>(size.z);

    const BindingScope bound(target(), id_);
    const BindingScope noSource(GL_PIXEL_UNPACK_BUFFER, 0);
    if (kind_ == TextureKind::flat) {
        gl().TexImage2D(target(), 0, internal, width, height, 0, row.glLayout, row.glType, nullptr);
    } else {
        gl().TexImage3D(target(), 0, internal, width, height, depth, 0, row.glLayout, row.glType, nullptr);
    }
    // Asking glGetError instead would swallow an error of the caller's.
    size_ = {levelParameter(GL_TEXTURE_WIDTH), levelParameter(GL_TEXTURE_HEIGHT), levelParameter(GL_TEXTURE_DEPTH)};
    if (size_ != size) throw MachineError(concat("GL has no memory for a texture of ", size));
}

void GlTexture::upload(const void* texels, GLuint buffer) {
    const FormatRow& row = rowOf(format_);
    const auto width = static_cast<GLsizei>(size_.x);
    const auto height = static_cast<GLsizei>(size_.y);
    const auto depth = static_cast<GLsizei>(size_.z);

    const BindingScope bound(target(), id_);
    const BindingScope source(GL_PIXEL_UNPACK_BUFFER, buffer);
    const PackedScope packed(unpackNames);
    if (kind_ == TextureKind::flat) {
        gl().TexSubImage2D(target(), 0, 0, 0, width, height, row.glLayout, row.glType, texels);
    } else {
        gl().TexSubImage3D(target(), 0, 0, 0, 0, width, height, depth, row.glLayout, row.glType, texels);
    }
}

void GlTexture::download(void* texels, GLuint buffer) const {
    const BindingScope bound(target(), id_);
    const BindingScope destination(GL_PIXEL_PACK_BUFFER, buffer);
    const PackedScope packed(packNames);
    gl().GetTexImage(target(), 0, rowOf(format_).glLayout, rowOf(format_).glType, texels);
}

}  // namespace cuscope
