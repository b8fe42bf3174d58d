#pragma once

#include <cuscope/video_frame.hpp>

#include "kernels/src/rgba8.hpp"

namespace cuscope {

/// YCbCr to non-linear RGB, by ITU-R BT.601 and BT.709.
class VideoDecoder {
public:
    /// Nominally 0..1, and not clamped.
    struct Colour {
        float r;
        float g;
        float b;
    };

    /// Throws if the frame is malformed.
    explicit VideoDecoder(const VideoFrame& frame);

    CUSCOPE_SHARED Colour colour(std::int64_t x, std::int64_t y) const {
        const char* chroma = static_cast<const char*>(frame_.chroma) + y / 2 * frame_.chromaPitch;
        const char* luma = static_cast<const char*>(frame_.luma) + y * frame_.lumaPitch;
        const float grey = (sample(luma, x) - black_) * lumaScale_;
        const float cb = (sample(chroma, x / 2 * 2) - neutral_) * chromaScale_;
        const float cr = (sample(chroma, x / 2 * 2 + 1) - neutral_) * chromaScale_;
        return {grey + redFromCr_ * cr, grey - greenFromCb_ * cb - greenFromCr_ * cr, grey + blueFromCb_ * cb};
    }

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        const Colour c = colour(x, y);
        return rgba8(toByte(255 * c.r), toByte(255 * c.g), toByte(255 * c.b));
    }

private:
    CUSCOPE_SHARED float sample(const char* row, std::int64_t i) const {
        if (frame_.encoding == VideoFrame::Encoding::nv12) return load<std::uint8_t>(row + i);
        return static_cast<float>(reinterpret_cast<const std::uint16_t*>(row)[i] >> 6);
    }

    VideoFrame frame_;
    float black_;
    float neutral_;
    float lumaScale_;
    float chromaScale_;
    float redFromCr_;
    float greenFromCb_;
    float greenFromCr_;
    float blueFromCb_;
};

}  // namespace cuscope
