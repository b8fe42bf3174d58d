#pragma once

#include <cuscope/view.hpp>

#include <cstdint>

namespace cuscope {

/// A 4:2:0 frame that someone else owns, as a video decoder leaves it.
/// An odd width or height rounds the chroma plane's up.
struct VideoFrame {
    enum class Encoding {
        nv12,  ///< 8 bits a sample.
        p010   ///< 10 bits, in the high end of 16.
    };
    enum class Matrix { bt601, bt709 };

    const void* luma = nullptr;
    const void* chroma = nullptr;  ///< Interleaved Cb and Cr, one pair for each 2x2 block.
    std::int64_t lumaPitch = 0;    ///< Bytes from row to row, as is the next. Each must hold its row.
    std::int64_t chromaPitch = 0;
    Extent size;  ///< Of the luma plane.
    Encoding encoding = Encoding::nv12;
    Matrix matrix = Matrix::bt709;
    bool fullRange = false;  ///< Otherwise black is 16 and white 235, in 8-bit terms.
    Memory memory = Memory::device;
};

}  // namespace cuscope
