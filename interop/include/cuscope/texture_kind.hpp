#pragma once

namespace cuscope {

enum class TextureKind {
    flat,    ///< `GL_TEXTURE_2D`.
    volume,  ///< `GL_TEXTURE_3D`.
    layered  ///< `GL_TEXTURE_2D_ARRAY`: the size's z counts layers.
};

}  // namespace cuscope
