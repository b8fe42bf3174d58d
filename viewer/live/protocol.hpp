#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "viewer/live/frame.hpp"

// All that passes between a program and the viewer. Programs link their side statically, so a layout that has been
// released never changes: a new one takes a new version, and the viewer goes on serving the old.
//
// The program says `hello`, and attaches its Table. It then writes frames to slots of its own, and attaches the
// memory of each slot to a `block` message. If the viewer cannot map one of these it answers `sendBytes`, and from
// then on each frame is a `frame` message, which it answers with `taken`. It says why when it has `skipped` a frame,
// or `dropped` the program.
namespace cuscope::live {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 8> magic{'c', 'u', 's', 'c', 'o', 'p', 'e', '\n'};
constexpr std::uint32_t protocolVersion = 1;
constexpr std::size_t slotCount = 256;

/// A GPU's UUID. All zero is the host.
using GpuId = std::array<char, 16>;

struct Hello {
    std::array<char, 8> greeting = magic;
    std::uint32_t version = protocolVersion;
};

struct Message {
    enum class Kind : std::uint32_t { block = 1, frame };  ///< A FrameHeader and its bytes follow a `frame`.

    Kind kind = Kind::block;
    std::uint32_t slot = 0;
    std::uint64_t block = 0;
    std::int64_t bytes = 0;
    GpuId gpu{};
};

struct Reply {
    enum class Kind : std::uint32_t { sendBytes = 1, taken, skipped, dropped };

    Kind kind = Kind::taken;
    std::uint32_t value = 0;  ///< Microseconds between rounds of frames, or the bytes of the reason that follows.
};

/// One array of a frame. Its axes are x, y, z, channel and item.
struct Part {
    std::int64_t type = 0;
    std::int64_t offset = 0;                ///< Of the first sample, in the frame's bytes.
    std::array<std::int64_t, 5> lengths{};  ///< No items means no such array.
    std::array<std::int64_t, 5> strides{};
};

struct FrameHeader {
    std::int64_t bytes = 0;
    Part samples;
    Part labels;
    Part colours;
    std::int32_t kind = 0;
    std::int32_t alpha = 0;
    std::int32_t colormap = -1;  ///< Negative if unset. The rest are zero if unset.
    float depthScale = 0;
    Intrinsics intrinsics;
    Range range{0, 0};
    std::array<double, 3> spacing{};
    std::array<char, longestName + 1> name{};
    std::array<char, 96> reading{};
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

    bool hasFinished(std::uint64_t number) const { return done == static_cast<std::uint32_t>(number); }
};

using Table = std::array<Slot, slotCount>;

static_assert(sizeof(Hello) == 12 && sizeof(Message) == 40 && sizeof(FrameHeader) == 720 && sizeof(Slot) == 776);
static_assert(std::is_trivially_copyable_v<FrameHeader> && std::atomic<std::uint64_t>::is_always_lock_free);

}  // namespace cuscope::live
