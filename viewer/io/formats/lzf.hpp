#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "viewer/io/input.hpp"

namespace cuscope::io {

/// Three bytes repeat at most 264.
constexpr std::int64_t bestLzfRatio = 88;

/// Unpacks a PCD's points a piece at a time. liblzf needs both forms of them in memory, whole.
class LzfReader {
public:
    /// The stream is the next `packedBytes` of `input`, which outlives this.
    LzfReader(Input& input, std::int64_t packedBytes) : input_(input), end_(input.position() + packedBytes) {}

    /// The next `count` bytes, which last until the next call.
    std::span<const std::byte> next(std::int64_t count);
    void skip(std::int64_t count);

    /// Refuses a stream that has more to give.
    void finish() const;

private:
    void unpackRun();

    Input& input_;
    std::int64_t end_;
    std::vector<std::byte> unpacked_;  ///< From as far back as a run can refer.
    std::int64_t given_ = 0;           ///< Bytes at its start that the caller has had.
};

}  // namespace cuscope::io
