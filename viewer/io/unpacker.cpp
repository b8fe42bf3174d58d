#include "viewer/io/unpacker.hpp"

#include <cuscope/error.hpp>

#include <bzlib.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <span>

#include "viewer/io/raster.hpp"

namespace cuscope::io {

/// Feeds a decompression library. Streams that follow one another, as parallel compressors write them, are one.
class Unpacker::Codec {
public:
    explicit Codec(Input& input) : input_(input) {}
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    virtual ~Codec() = default;

    bool atStreamEnd() const { return atStreamEnd_; }
    std::int64_t packedBytesLeft() const { return std::ssize(packed_) + input_.remaining(); }

    /// Fills `space`, or as much of it as the current stream has left. Returns the number of bytes.
    std::int64_t unpack(std::span<char> space) {
        if (atStreamEnd_) restart();
        std::span<char> left = space;
        do {
            if (packed_.empty()) packed_ = std::span(buffer_).first(input_.readSome(buffer_.data(), buffer_.size()));
            const std::size_t before = packed_.size() + left.size();
            atStreamEnd_ = step(packed_, left);
            if (!atStreamEnd_ && packed_.size() + left.size() == before) throwTruncated();
        } while (!atStreamEnd_ && !left.empty());
        return std::ssize(space) - std::ssize(left);
    }

private:
    /// Drops what it uses from the front of both spans. True at the end of a stream.
    virtual bool step(std::span<char>& packed, std::span<char>& space) = 0;
    virtual void restart() = 0;

    Input& input_;
    std::array<char, 1 << 16> buffer_;
    std::span<char> packed_;
    bool atStreamEnd_ = false;
};

namespace {

/// Both libraries count in 32 bits.
constexpr std::int64_t longestStep = 1 << 30;

using Scratch = std::array<char, 1 << 14>;

class Inflater final : public Unpacker::Codec {
public:
    Inflater(Input& input, bool bare) : Codec(input) {
        constexpr int eitherHeader = 32;
        if (inflateInit2(&stream_, bare ? -MAX_WBITS : MAX_WBITS + eitherHeader) != Z_OK) throw std::bad_alloc();
    }
    ~Inflater() override { inflateEnd(&stream_); }

private:
    bool step(std::span<char>& packed, std::span<char>& space) override {
        stream_.next_in = reinterpret_cast<Bytef*>(packed.data());
        stream_.avail_in = static_cast<uInt>(packed.size());
        stream_.next_out = reinterpret_cast<Bytef*>(space.data());
        stream_.avail_out = static_cast<uInt>(space.size());
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR) throw std::bad_alloc();
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            throwDamaged("compressed", stream_.msg != nullptr ? stream_.msg : "it does not inflate");
        }
        packed = packed.last(stream_.avail_in);
        space = space.last(stream_.avail_out);
        return status == Z_STREAM_END;
    }

    void restart() override { inflateReset(&stream_); }

    z_stream stream_{};
};

class Bunzipper final : public Unpacker::Codec {
public:
    explicit Bunzipper(Input& input) : Codec(input) { start(); }
    ~Bunzipper() override { BZ2_bzDecompressEnd(&stream_); }

private:
    void start() {
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    }

    bool step(std::span<char>& packed, std::span<char>& space) override {
        stream_.next_in = packed.data();
        stream_.avail_in = static_cast<unsigned>(packed.size());
        stream_.next_out = space.data();
        stream_.avail_out = static_cast<unsigned>(space.size());
        const int status = BZ2_bzDecompress(&stream_);
        if (status == BZ_MEM_ERROR) throw std::bad_alloc();
        if (status != BZ_OK && status != BZ_STREAM_END) throwDamaged("compressed", "its bzip2 data does not decode");
        packed = packed.last(stream_.avail_in);
        space = space.last(stream_.avail_out);
        return status == BZ_STREAM_END;
    }

    void restart() override {
        BZ2_bzDecompressEnd(&stream_);
        start();
    }

    bz_stream stream_{};
};

std::unique_ptr<Unpacker::Codec> codecFor(Input& input, Compression compression) {
    if (compression == Compression::none) return nullptr;
    if (compression == Compression::bzip2) return std::make_unique<Bunzipper>(input);
    return std::make_unique<Inflater>(input, compression == Compression::bareDeflate);
}

}  // namespace

std::int64_t leastPacked(std::int64_t bytes, Compression compression) {
    // A block holds 900,000 bytes, five of which can stand for 259, and its header alone takes ten.
    constexpr std::int64_t bestBzip2Ratio = 900'000 / 5 * 259 / 10;
    if (compression == Compression::none) return bytes;
    return bytes / (compression == Compression::bzip2 ? bestBzip2Ratio : bestDeflateRatio);
}

Unpacker::Unpacker(Input& input, Compression compression, const ReadOptions& options)
    : input_(input), compression_(compression), options_(options), codec_(codecFor(input, compression)) {}

Unpacker::~Unpacker() = default;

bool Unpacker::mayHold(std::int64_t count) const {
    if (!codec_) return count <= input_.remaining();
    // The library may have taken in more than it has given out.
    return leastPacked(count, compression_) <= input_.size();
}

void Unpacker::checkHolds(std::int64_t count) const {
    if (mayHold(count)) return;
    throw InputError(
        fmt::format("the file is truncated: it cannot hold the {} bytes that its header calls for", count));
}

std::int64_t Unpacker::readSome(void* destination, std::int64_t count) {
    std::int64_t got = codec_ ? 0 : input_.readSome(destination, count);
    while (codec_ && got < count && (!codec_->atStreamEnd() || codec_->packedBytesLeft() > 0)) {
        const auto step = static_cast<std::size_t>(std::min(count - got, longestStep));
        got += codec_->unpack({static_cast<char*>(destination) + got, step});
    }
    position_ += got;
    if (checksum_) checksum_ = crc32_z(*checksum_, static_cast<const Bytef*>(destination), got);
    return got;
}

void Unpacker::read(void* destination, std::int64_t count) {
    if (readSome(destination, count) != count) throwTruncated();
}

std::string Unpacker::text(std::int64_t count) {
    if (!mayHold(count)) throwTruncated();
    std::string bytes(count, '\0');
    read(bytes.data(), count);
    return bytes;
}

std::int64_t Unpacker::skipSome(std::int64_t count) {
    if (!codec_) {
        count = std::min(count, input_.remaining());
        input_.skip(count);
        position_ += count;
        return count;
    }
    Scratch discarded;
    std::int64_t skipped = 0;
    for (std::int64_t got = 1; got > 0 && skipped < count; skipped += got) {
        got = readSome(discarded.data(), std::min<std::int64_t>(count - skipped, discarded.size()));
    }
    return skipped;
}

void Unpacker::skip(std::int64_t count) {
    if (!mayHold(count)) throwTruncated();
    if (codec_ && count > mostSurplus) checkSizeLimit(count, options_);
    if (skipSome(count) != count) throwTruncated();
}

void Unpacker::finish() {
    Scratch discarded;
    for (std::int64_t surplus = 0; codec_ && !codec_->atStreamEnd(); surplus += codec_->unpack(discarded)) {
        if (surplus > mostSurplus) throwDamaged("compressed", expandsTooFar);
    }
}

}  // namespace cuscope::io
