#pragma once

#include <span>

#include "viewer/live/frame.hpp"

// Between a Frame, and its description with its bytes.
namespace cuscope::live {

class Lane;

/// A tensor with no gaps keeps its strides, so that it is copied as one run. Any other is packed.
std::int64_t frameBytes(const Frame& frame);

/// Gives the length of the description.
std::size_t describe(const Frame& frame, const Stamp& stamp, std::span<char> out, bool isSummarized = false);

/// The same for what a trap keeps of a frame: its samples in C order, with no labels or colours.
std::size_t describeCatch(const Frame& frame, const Stamp& stamp, std::span<char> out);

/// Writes `frameBytes` bytes.
void copyFrame(const Frame& frame, void* to, Lane& lane);

/// A frame's bytes, as the viewer reads them.
struct Payload {
    std::shared_ptr<const void> data;
    std::int64_t bytes = 0;
    Memory memory = Memory::host;
    cudaStream_t stream = nullptr;  ///< In which device memory is ready.
};

/// Throws a MachineError if there are more bytes than the limit.
void checkLimit(std::int64_t bytes, std::int64_t sizeLimit);

/// A part with only its tensor, whose element at index 0 is `offset` bytes into the payload. Throws an InputError
/// unless every element lies inside, and a MachineError if they would take more than `sizeLimit` when packed.
Part partIn(const Payload& payload, std::int64_t offset, Tensor tensor, std::int64_t sizeLimit);

/// Throws an InputError if the axes contradict the kind.
Axes axesOf(std::string_view text, Kind kind);

/// Throws as `partIn` does, and an InputError if anything else is wrong.
Frame frameOf(std::string_view description, const Payload& payload, std::int64_t sizeLimit);

}  // namespace cuscope::live
