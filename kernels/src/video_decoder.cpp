#include "kernels/src/video_decoder.hpp"

#include "interop/src/view_rules.hpp"

namespace cuscope {

VideoDecoder::VideoDecoder(const VideoFrame& frame) : frame_(frame) {
    const bool tenBits = frame.encoding == VideoFrame::Encoding::p010;
    const Type type = tenBits ? Type::u16 : Type::u8;
    const Extent blocks{(frame.size.x + 1) / 2, (frame.size.y + 1) / 2};
    validate(View::pitched(frame.luma, type, frame.size, 1, frame.lumaPitch));
    validate(View::pitched(frame.chroma, type, blocks, 2, frame.chromaPitch));
    if (frame.lumaPitch < frame.size.x * sizeOf(type) || frame.chromaPitch < blocks.x * 2 * sizeOf(type)) {
        throw InputError("a video frame's pitch is shorter than its rows");
    }

    const float step = tenBits ? 4 : 1;
    const float top = 256 * step - 1;
    black_ = frame.fullRange ? 0 : 16 * step;
    neutral_ = 128 * step;
    lumaScale_ = 1 / (frame.fullRange ? top : 219 * step);
    chromaScale_ = 1 / (frame.fullRange ? top : 224 * step);

    const bool hd = frame.matrix == VideoFrame::Matrix::bt709;
    const float kr = hd ? 0.2126f : 0.299f;
    const float kb = hd ? 0.0722f : 0.114f;
    redFromCr_ = 2 * (1 - kr);
    blueFromCb_ = 2 * (1 - kb);
    greenFromCr_ = redFromCr_ * kr / (1 - kr - kb);
    greenFromCb_ = blueFromCb_ * kb / (1 - kr - kb);
}

}  // namespace cuscope
