#pragma once

#include <cuscope/points.hpp>

#include "viewer/live/descriptor.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/protocol.hpp"

namespace cuscope::live {
class Intake;
}

// Version 1 of the protocol, which released programs speak and the viewer goes on serving. It never changes.
//
// The program says `hello`, and attaches its Table. It then writes frames to slots of its own, and attaches the
// memory of each slot to a `block` message. If the viewer cannot map one of these it answers `sendBytes`, and from
// then on each frame is a `frame` message, which it answers with `taken`. Its replies are the first four of version 2,
// except that the period of `sendBytes` stands in place of the count of bytes.
namespace cuscope::live::version1 {

struct Message {
    enum class Kind : std::uint32_t { block = 1, frame };  ///< A FrameHeader and its bytes follow a `frame`.

    Kind kind = Kind::block;
    std::uint32_t slot = 0;
    std::uint64_t block = 0;
    std::int64_t bytes = 0;
    GpuId gpu{};
};

/// One array of a frame. Its axes are x, y, z, channel and item.
struct ArrayHeader {
    std::int64_t type = 0;
    std::int64_t offset = 0;                ///< Of the first sample, in the frame's bytes.
    std::array<std::int64_t, 5> lengths{};  ///< No items means no such array.
    std::array<std::int64_t, 5> strides{};
};

struct FrameHeader {
    std::int64_t bytes = 0;
    ArrayHeader samples;
    ArrayHeader labels;
    ArrayHeader colours;
    std::int32_t kind = 0;
    std::int32_t alpha = 0;
    std::int32_t colormap = -1;  ///< Negative if unset. The rest are zero if unset.
    float depthScale = 0;
    Intrinsics intrinsics;
    Range range{0, 0};
    std::array<double, 3> spacing{};
    std::array<char, 256> name{};
    std::array<char, 96> reading{};  ///< As in "(3, 50, 60) as CHW".
};

/// Frames and blocks are numbered from 1, in the order in which the program makes them.
struct Slot {
    std::atomic<std::uint64_t> frame;    ///< The last one queued here. Zero while the program rewrites the slot.
    std::atomic<std::uint32_t> done;     ///< The low half of a frame's number, written after it in stream order.
    std::atomic<std::uint32_t> held;     ///< The reader asks the program to leave the slot alone.
    std::atomic<std::uint64_t> taken;    ///< The reader has no use for frames up to this one.
    std::atomic<std::uint64_t> skipped;  ///< The last frame here that the reader had no room for.
    std::atomic<std::uint64_t> block;
    std::atomic<std::uint64_t> key;         ///< The same for frames of the same name.
    std::atomic<std::uint64_t> firstFrame;  ///< Of that name, since it last had no slot.
    FrameHeader header;
};

using Table = std::array<Slot, 256>;

static_assert(sizeof(Message) == 40 && sizeof(FrameHeader) == 720 && sizeof(Slot) == 776);

/// The frame as the program read it, with no step, time or rank. Throws as version 2's `frameOf` does.
Frame frameOf(const FrameHeader& header, const Payload& payload, std::int64_t sizeLimit);

/// Serves a program that has said `hello`, until it has gone.
void receive(Intake& intake, const Descriptor& table);

}  // namespace cuscope::live::version1
