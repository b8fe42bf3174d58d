#pragma once

#include "viewer/sources/backend.hpp"
#include "viewer/sources/frame.hpp"

// From a part, as a file or a program gives it, to a frame.

namespace cuscope::viewer {

/// In the back end's memory. A part of the host's stays there, with a note, if the GPU has no room.
Frame prepare(Part part, const Backend& backend);

/// The same for a live frame, which leaves the GPU a reserve for its program.
Frame prepareLive(Part part, const Backend& backend);

/// A copy of a frame on the host, and the way back. A frame stays on the host, with a note, if the GPU has no room.
Frame parked(Frame frame, cudaStream_t stream);
FramePtr unparked(const FramePtr& frame, const Backend& backend);

/// A parked frame of a part whose device memory is about to be reused, and of which the GPU needs no copy. The part
/// moves to the host, where the frame shares its elements. The points of a depth image are made on the GPU, and stay.
Frame prepareParked(Part& part, const Backend& backend);

/// Over a caller's memory, where it lies, after the work that is in `stream`.
Frame borrow(const Part& part, cudaStream_t stream);

/// Marks a frame as one that a program has just given.
FramePtr arrived(Frame frame, std::optional<Stamp> stamp = {}, std::string container = {});

/// The frame itself, or a copy if it is borrowed.
FramePtr owned(FramePtr frame, cudaStream_t stream);

/// A part of the host's in another memory, with the same strides. Any other part stays where it is.
Part movedTo(Memory memory, Part part, cudaStream_t stream);

/// A part with its attachments in host memory, with the same strides.
Part downloaded(const Part& part, cudaStream_t stream);

/// A small table, where kernels can read it. Null if it is empty.
std::shared_ptr<const void> copyTo(Memory memory, std::span<const std::byte> bytes, cudaStream_t stream);

/// The part itself, or a packed copy of its tensor if that is on a device.
Part onHost(Part part, cudaStream_t stream);

}  // namespace cuscope::viewer
