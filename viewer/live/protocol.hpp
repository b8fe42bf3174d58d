#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "kernels/src/inspection.hpp"

// All that passes between a program and the viewer, in version 2. Programs link their side statically, so what has
// been released never changes. A reader skips messages, replies and fields of kinds that it does not know, and the
// table may grow at its end. Any other change takes a new version, and the viewer goes on serving the old.
//
// The program says `hello`, and attaches its Table. It lists its names there, writes frames into blocks of its own
// memory, and attaches each block to a `block` message. If the viewer cannot map one of these it answers `sendBytes`.
// From then on each name and each frame is a message, and the viewer answers a frame with `taken`.
//
// Some calls are also inspected, in their own stream. Each leaves a summary in a ring of the table, and may spring a
// trap there, which copies the frame into a block of its own. Without the table, summaries come in messages, which the
// viewer answers with `taken` too, and a trapped frame comes as any other.
namespace cuscope::live {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 8> magic{'c', 'u', 's', 'c', 'o', 'p', 'e', '\n'};
constexpr std::uint32_t protocolVersion = 2;

constexpr std::size_t nameCount = 4096;
constexpr std::size_t slotCount = 4096;
constexpr std::size_t slotsPerName = 8;
constexpr std::size_t preferredCount = 256;
constexpr std::size_t longestDescription = 4096;
constexpr std::size_t longestSourceName = 543;  ///< A name, a key and a rank.
constexpr std::size_t summaryCount = 1 << 15;

/// One for the host, and one for each GPU.
constexpr std::size_t trapCount = 17;
constexpr std::size_t trapBlockCount = 32;

/// Few enough that the socket holds a message for each while the viewer is stopped.
constexpr std::size_t blockCount = 128;

/// A viewer that is running looks at the table about this often, even if nobody looks at the viewer.
constexpr std::chrono::seconds longestRoundPeriod{1};

/// A GPU's UUID. All zero is the host.
using GpuId = std::array<char, 16>;

/// The same in every version.
struct Hello {
    std::array<char, 8> greeting = magic;
    std::uint32_t version = protocolVersion;
};

/// From the program. It is followed by `bytes` more.
struct Message {
    enum class Kind : std::uint64_t {
        block = 1,  ///< A BlockOffer.
        frame,      ///< A FrameStart, the description and the frame's bytes.
        name,       ///< A source's name, at its first call.
        trapBlock,  ///< A BlockOffer, whose index is below `trapBlockCount`. The block stays for good.
        summaries   ///< For each, a SummaryStart and the name.
    };

    Kind kind = Kind::block;
    std::int64_t bytes = 0;
};

struct BlockOffer {
    std::uint64_t index = 0;  ///< In `Table::blocks`.
    std::uint64_t number = 0;
    std::int64_t bytes = 0;
    GpuId gpu{};
};

/// Says which frame is meant. A program numbers its calls from 1, and a frame has the number of its call.
struct FrameId {
    std::uint64_t name = 0;  ///< An index in `Table::names`.
    std::uint64_t number = 0;
};

struct FrameStart {
    FrameId id;
    std::uint64_t descriptionBytes = 0;
};

struct SummaryStart {
    std::int64_t step = 0;
    std::int64_t call = 0;
    double time = 0;
    Findings findings{};
    std::uint64_t nameBytes = 0;
};

/// From the viewer. It is followed by `bytes` more. A `dropped` is the same in every version.
struct Reply {
    enum class Kind : std::uint32_t {
        sendBytes = 1,  ///< The microseconds between rounds of frames, in 32 bits.
        taken,
        skipped,     ///< Why the viewer had no room for a frame.
        dropped,     ///< Why the viewer is closing the connection.
        lost,        ///< The FrameId of a frame that the viewer has skipped, or not kept.
        prefer,      ///< What it would write to `Table::preferred`.
        unreachable  ///< Not from the viewer, but from what was to connect to it: why that has failed.
    };

    Kind kind = Kind::taken;
    std::uint32_t bytes = 0;
};

/// A description of a frame is a run of fields. Each is a tag and a length, of 16 bits each, and a value.
enum class Tag : std::uint16_t {
    name = 1,
    key,
    step,     ///< i64
    time,     ///< f64
    rank,     ///< i32
    samples,  ///< These three, and the other attachments, hold the fields of a tensor, which are those below.
    labels,
    colours,
    call,        ///< i64. Without it, the step.
    summarized,  ///< Empty. The call has a summary.
    onDemand,    ///< Empty. The name's frames are copied only while it is preferred.
    trappedAt,   ///< i64: the position in C order of the element that has sprung the trap
    trapBlock,   ///< 2 i64, in a trap's note: the index of the block that gets the frame, and the frame's bytes
    details,     ///< 2 i64: where a JSON text lies among the frame's bytes, and its length

    type = 32,   ///< i32
    offset,      ///< i64: of the element at index 0, in the frame's bytes
    shape,       ///< i64 each
    strides,     ///< i64 each
    axes,        ///< As `Axes::text` gives them.
    kind,        ///< i32
    flags,       ///< u32: 1 guessed, 2 alpha, 4 premultiplied
    index,       ///< i64 each
    range,       ///< 2 f64
    colormap,    ///< i32
    spacing,     ///< 3 f64
    intrinsics,  ///< 4 f32
    depthScale,  ///< f32
    whole,       ///< i64 each: the shape that a shard is part of
    origin,      ///< i64 each: where it lies in that

    boxes = 64  ///< The attachments after the colours are numbered from here on.
};

/// Of the attachment at this place in `attachments`.
constexpr Tag tagOfAttachment(std::size_t place) {
    return static_cast<Tag>(place < 2 ? place + static_cast<std::size_t>(Tag::labels)
                                      : place - 2 + static_cast<std::size_t>(Tag::boxes));
}

/// A place for one frame.
struct Slot {
    std::atomic<std::uint64_t> frame;  ///< The last one queued here. Zero while the program rewrites the slot.
    std::atomic<std::uint32_t> held;   ///< The reader asks the program to leave the slot alone.

    /// Whatever the reader finds here counts only if `frame` is the same afterwards.
    struct Contents {
        std::uint64_t firstCall;  ///< Of the frame's name.
        std::uint64_t blockIndex;
        std::uint64_t blockNumber;
        std::int64_t offset;
        std::int64_t bytes;
        std::uint64_t descriptionBytes;
    } contents;
};

struct NameRecord {
    std::atomic<std::uint64_t> firstCall;  ///< Zero while the record is unused, or being rewritten.
    std::atomic<std::uint64_t> newest;     ///< The last frame that was given a slot.
    std::atomic<std::uint64_t> taken;      ///< The reader has no use for frames up to this one.
    std::atomic<std::uint64_t> lost;       ///< The last frame that the viewer took, but skipped or did not keep.
    std::array<std::atomic<std::uint32_t>, slotsPerName> slots;  ///< One more than each index, or zero.
};

/// The program's half of an inspected call. Summaries are numbered from 1.
struct SummaryRecord {
    std::atomic<std::uint64_t> number;  ///< Zero while the program rewrites the record.

    /// Whatever the reader finds here counts only if `number` is the same afterwards.
    struct Contents {
        FrameId id;
        std::uint64_t firstCall;  ///< Of the name. Zero if it is not listed.
        std::int64_t step;
        std::int64_t call;
        double time;
    } contents;
};

struct Table {
    /// For each slot, the low half of a frame's number, written after the frame in stream order.
    std::array<std::atomic<std::uint32_t>, slotCount> done;

    // Written by inspections, in stream order. The last findings are a spare, for when the ring is full.
    std::array<Findings, summaryCount + 1> findings;
    std::array<Trap, trapCount> traps;

    // Written by the program:
    std::atomic<std::uint64_t> newestName;  ///< The greatest `firstCall`.
    std::atomic<std::uint32_t> namesUsed;
    std::atomic<std::uint32_t> flushes;                         ///< How many threads wait for the reader.
    std::array<std::atomic<std::uint64_t>, blockCount> blocks;  ///< Numbered from 1. Zero asks the reader to unmap one.
    std::atomic<std::uint64_t> summariesGiven;

    // Written by the reader:
    std::atomic<std::uint64_t> rounds;  ///< Begun. Each begins by unmapping the blocks that are gone.
    std::atomic<std::uint64_t> takes;
    std::atomic<std::uint64_t> summariesTaken;
    std::atomic<std::uint64_t> catchTaken;   ///< The `Trap::sprung` of the last trapped frame that it has dealt with.
    std::atomic<std::uint64_t> preferences;  ///< Counts the changes of `preferred`.
    std::array<std::atomic<std::uint64_t>, preferredCount> preferred;  ///< Hashes of names, up to the first zero.

    std::array<NameRecord, nameCount> names;
    std::array<Slot, slotCount> slots;

    // Pages that are never written take no memory.
    std::array<SummaryRecord, summaryCount> summaries;
    std::array<std::array<char, longestSourceName + 1>, nameCount> texts;
    std::array<std::array<char, longestDescription>, slotCount> descriptions;

    bool hasFinished(std::size_t slot, std::uint64_t frame) const {
        return done[slot] == static_cast<std::uint32_t>(frame);
    }

    bool hasFindings(std::uint64_t summary) {
        return std::atomic_ref(findings[summary % summaryCount].number) == summary;
    }
};

/// FNV-1a, with the lowest bit set.
constexpr std::uint64_t hashOf(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return hash | 1;
}

template <class T>
requires std::is_trivially_copyable_v<T> std::string bytesOf(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// `more` bytes will follow the contents.
inline std::string messageOf(Message::Kind kind, std::string_view contents, std::int64_t more = 0) {
    return bytesOf(Message{kind, std::ssize(contents) + more}).append(contents);
}

inline std::string replyOf(Reply::Kind kind, std::string_view contents) {
    return bytesOf(Reply{kind, static_cast<std::uint32_t>(contents.size())}).append(contents);
}

static_assert(sizeof(Hello) == 12 && sizeof(Message) == 16 && sizeof(BlockOffer) == 40 && sizeof(FrameStart) == 24);
static_assert(sizeof(Reply) == 8 && sizeof(Slot) == 64 && sizeof(NameRecord) == 64 && sizeof(Table) == 22'719'360);
static_assert(sizeof(SummaryStart) == 72 && sizeof(SummaryRecord) == 56 && sizeof(Trap) == 1432);
static_assert(std::atomic<std::uint64_t>::is_always_lock_free);

}  // namespace cuscope::live
