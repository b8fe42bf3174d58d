#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

enum class Compression {
    none,
    zlib,  ///< Or gzip: the stream's own header tells.
    bareDeflate,
    bzip2,
};

/// Unpacked bytes that a file may have beside its samples. Unpacking takes time, so one with more is refused.
constexpr std::int64_t mostSurplus = 16 << 20;
constexpr const char* expandsTooFar = "it expands to more than its header calls for";

/// The fewest bytes that can unpack to `bytes`.
std::int64_t leastPacked(std::int64_t bytes, Compression compression);

/// A forward cursor over the rest of an input, which it decompresses straight into the caller's memory. Going past
/// the end throws.
class Unpacker {
public:
    class Codec;

    /// `input` and `options` outlive this.
    Unpacker(Input& input, Compression compression, const ReadOptions& options);
    ~Unpacker();

    /// Unpacked bytes so far.
    std::int64_t position() const { return position_; }

    /// False if the input is too short to give `count` more bytes, however well they were packed.
    bool mayHold(std::int64_t count) const;

    /// To be called before allocating. Refuses an input that cannot give the `count` bytes that its header calls for.
    void checkHolds(std::int64_t count) const;

    /// Reads up to `count` bytes and returns how many. It is fewer only at the end.
    std::int64_t readSome(void* destination, std::int64_t count);
    void read(void* destination, std::int64_t count);
    std::string text(std::int64_t count);

    /// Passes up to `count` bytes and returns how many.
    std::int64_t skipSome(std::int64_t count);

    /// Unpacking takes time, so the size limit applies.
    void skip(std::int64_t count);

    /// The CRC-32 of all that `read`, `readSome` and `text` have given since `startChecksum`.
    void startChecksum() { checksum_ = 0; }
    std::uint32_t checksum() const { return checksum_.value(); }

    /// Goes on to the end of a compressed stream, where its checksum is.
    void finish();

private:
    Input& input_;
    Compression compression_;
    const ReadOptions& options_;
    std::unique_ptr<Codec> codec_;
    std::int64_t position_ = 0;
    std::optional<std::uint32_t> checksum_;
};

}  // namespace cuscope::io
