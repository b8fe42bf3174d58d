#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <array>
#include <istream>
#include <memory>
#include <new>
#include <streambuf>

// It needs <istream> before it.
#include <laszip/laszip_api.h>

#include "viewer/io/formats/las.hpp"

namespace cuscope::io {
namespace {

/// An Input as the stream that LASzip reads.
class InputBuffer : public std::streambuf {
public:
    explicit InputBuffer(Input& input) : input_(input) {}

    std::int64_t position() const { return input_.position() - (egptr() - gptr()); }

protected:
    int_type underflow() override {
        const std::int64_t count = input_.readSome(block_.data(), std::ssize(block_));
        setg(block_.data(), block_.data(), block_.data() + count);
        return count > 0 ? traits_type::to_int_type(block_[0]) : traits_type::eof();
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
        return seekpos(offset + (from == std::ios::beg ? 0 : from == std::ios::cur ? position() : input_.size()), mode);
    }

    pos_type seekpos(pos_type place, std::ios::openmode) override {
        if (place < 0 || place > input_.size()) return -1;
        input_.seek(place);
        setg(nullptr, nullptr, nullptr);
        return place;
    }

private:
    Input& input_;
    std::array<char, 1 << 14> block_{};
};

struct CloseReader {
    void operator()(laszip_POINTER reader) const {
        laszip_close_reader(reader);
        laszip_destroy(reader);
    }
};

enum class Compressor : std::uint16_t { none, pointwise, chunked, layered };

struct Packing {
    Compressor compressor;
    bool chunksVary;  ///< In their number of points, which only the table of chunks then tells.
};

/// Reads LASzip's own record, and refuses the faults in it that crash LASzip.
Packing readPacking(Input& input, std::uint32_t bytes) {
    constexpr std::uint32_t firstLayeredField = 10;
    const auto compressor = static_cast<Compressor>(input.little(2));
    input.skip(10);
    const std::uint32_t pointsInChunk = input.little(4);
    input.skip(16);
    const std::uint32_t fields = input.little(2);
    bool sound = fields > 0 && bytes == 34 + 6 * fields;
    for (std::uint32_t i = 0; sound && i < fields; ++i) {
        const bool layered = input.little(2) >= firstLayeredField;
        input.skip(2);
        const std::uint32_t version = input.little(2);
        sound = version > 0 && layered == (compressor == Compressor::layered);
    }
    if (!sound) throwDamaged("LAZ", "its list of packed fields does not fit its compression");
    return {compressor, pointsInChunk == 0 || pointsInChunk == UINT32_MAX};
}

Packing findPacking(Input& input) {
    constexpr std::uint32_t laszipRecord = 22204;
    input.seek(94);
    const std::uint32_t headerBytes = input.little(2);
    const std::uint32_t pointsAt = input.little(4);
    std::uint32_t records = input.little(4);
    for (input.seek(headerBytes); records > 0 && input.position() < pointsAt; --records) {
        input.skip(18);
        const std::uint32_t id = input.little(2);
        const std::uint32_t bytes = input.little(2);
        input.skip(32);
        if (id == laszipRecord) return readPacking(input, bytes);
        input.skip(bytes);
    }
    throwDamaged("LAZ", "it has no record of how it was compressed");
}

/// Where the packed points end. The table of chunks follows them. LASzip trusts the count in it, and crashes if it
/// needs the table and cannot read it.
std::int64_t findEndOfPoints(Input& input, std::int64_t count) {
    const std::int64_t start = input.position();
    const auto [compressor, chunksVary] = findPacking(input);
    if (compressor < Compressor::chunked) return input.size();
    const bool needsTable = chunksVary && count > 0;
    const auto positionAt = [&](std::int64_t place) {
        input.seek(place);
        return static_cast<std::int64_t>(unsignedOf(input.text(8)));
    };
    // A writer that could not seek leaves -1 here, and the position at the end. One that did not finish leaves none.
    std::int64_t table = positionAt(start);
    if (table == -1 && needsTable) table = positionAt(input.size() - 8);
    if (table <= start && needsTable) throwDamaged("LAZ", "it has no table of its chunks");
    if (table <= start) return input.size();

    input.seek(table);
    const std::uint32_t version = input.little(4);
    const std::uint32_t chunks = input.little(4);
    if (chunks > table - start) throwDamaged("LAZ", "it counts more chunks than it has bytes");
    if (needsTable && (version != 0 || chunks == 0)) throwDamaged("LAZ", "its table of chunks cannot be read");
    return table;
}

}  // namespace

void unpackLaz(Input& input, std::int64_t count, const std::function<void(const LasPoint&)>& take) {
    const std::int64_t end = findEndOfPoints(input, count);
    input.seek(0);
    InputBuffer buffer(input);
    std::istream stream(&buffer);

    laszip_POINTER created = nullptr;
    if (laszip_create(&created) != 0) throw std::bad_alloc();
    const std::unique_ptr<void, CloseReader> reader(created);
    const auto check = [&](laszip_I32 status) {
        if (status == 0) return;
        laszip_CHAR* cause = nullptr;
        laszip_get_error(reader.get(), &cause);
        if (stream.eof() && end == input.size()) throwTruncated();
        const std::string_view text = cause != nullptr ? cause : "";
        if (const std::size_t advice = text.find(" upgrade to"); advice != std::string_view::npos) {
            throw InputError(fmt::format("this LASzip does not know its compression: {}", text.substr(0, advice)));
        }
        throwDamaged("LAZ", text);
    };

    laszip_BOOL compressed = 0;
    laszip_point* point = nullptr;
    check(laszip_open_reader_stream(reader.get(), stream, &compressed));
    check(laszip_get_point_pointer(reader.get(), &point));
    for (std::int64_t i = 0; i < count; ++i) {
        check(laszip_read_point(reader.get()));
        take({{point->X, point->Y, point->Z}, point->intensity, {point->rgb[0], point->rgb[1], point->rgb[2]}});
    }
    if (buffer.position() > end)
        throwDamaged("LAZ", fmt::format("it has fewer than the {} points that it counts", count));
}

}  // namespace cuscope::io
