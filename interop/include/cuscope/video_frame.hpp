#pragma once

#include <cuscope/view.hpp>

namespace cuscope {

/// A 4:2:0 frame as a video decoder leaves it. An odd width or height rounds the chroma plane's up.
struct VideoFrame {
    enum class Encoding {
        nv12,  ///< 8 bits a sample.
        p010   ///< 10 bits, in the high end of 16.
    };
    enum class Matrix { bt601, bt709 };

    const void* luma = nullptr;
    const void* chroma = nullptr;  ///< Interleaved Cb and Cr, one pair for each 2x2 block.
    std::int64_t lumaPitch = 0;    ///< Bytes.
    std::int64_t chromaPitch = 0;
    Extent size;
    Encoding encoding = Encoding::nv12;
    Matrix matrix = Matrix::bt709;
    bool fullRange = false;
    Memory memory = Memory::device;
};

}  // namespace cuscope
