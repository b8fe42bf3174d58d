#pragma once

#include "viewer/live/protocol.hpp"

// Between a Frame and a FrameHeader with its bytes.
namespace cuscope::live {

class Lane;

/// An array with no gaps keeps its strides, so that it is copied as one run. Any other is packed.
FrameHeader headerOf(const Frame& frame);

/// Copies a frame to `header.bytes` bytes at `to`.
void copyFrame(const Frame& frame, const FrameHeader& header, void* to, Lane& lane);

/// Throws an InputError unless every sample lies inside the header's bytes, and a MachineError if the frame or one of
/// its arrays has more than `sizeLimit`.
void checkSizes(const FrameHeader& header, std::int64_t sizeLimit);

/// The frame whose bytes are at `data`. Its sizes have been checked; throws an InputError if anything else is wrong.
Frame frameOf(const FrameHeader& header, const void* data, Memory memory);

}  // namespace cuscope::live
