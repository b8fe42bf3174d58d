#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <sstream>
#include <string>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/geometry.hpp"
#include "viewer/io/grid.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/unpacker.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t headerBytes = 1024;
constexpr double millimetresPerAngstrom = 1e-7;

/// The header's words of four bytes, counted from 0. A triple is named by its first.
enum Word : std::uint8_t {
    lengths = 0,  ///< Columns, rows and sections.
    mode = 3,
    intervals = 7,  ///< Along X, Y and Z of the cell.
    cellSize = 10,
    cellAngles = 13,
    axisOrder = 16,  ///< Which of X, Y and Z the columns, rows and sections run along, from 1.
    lowestValue = 19,
    highestValue = 20,
    spaceGroup = 22,
    extendedBytes = 23,
    imodStamp = 38,
    imodFlags = 39,
    signature = 52,
    wordCount = 53
};

constexpr int complexWords = 3;
constexpr int rgbBytes = 16;
constexpr int nibbles = 101;

class Header {
public:
    /// Old files have no machine stamp and many have a wrong one, so the byte order is the one that gives less data.
    explicit Header(std::string_view bytes) {
        std::memcpy(words_.data(), bytes.data(), sizeof words_);
        marked_ = bytes.substr(4 * signature, 3) == "MAP";
        const auto native = words_;
        const std::int64_t nativeCount = unsignedCount();
        constexpr auto foreign = std::endian::native == std::endian::big ? std::endian::little : std::endian::big;
        toNativeOrder(reinterpret_cast<std::byte*>(words_.data()), sizeof words_, Type::i32, foreign);
        if (unsignedCount() < nativeCount) {
            order_ = foreign;
        } else {
            words_ = native;
        }
    }

    std::endian order() const { return order_; }
    bool isMarked() const { return marked_; }
    std::int64_t integer(int word) const { return static_cast<std::int32_t>(words_.at(word)); }
    double real(int word) const { return std::bit_cast<float>(words_.at(word)); }

private:
    std::int64_t unsignedCount() const { return product({words_[0], words_[1], words_[2]}); }

    std::array<std::uint32_t, wordCount> words_{};
    std::endian order_ = std::endian::native;
    bool marked_ = false;
};

/// The standard's bytes are signed, but IMOD and older programs write unsigned ones too.
bool hasSignedBytes(const Header& header) {
    constexpr std::int64_t imod = 1146047817;
    if (header.integer(imodStamp) == imod) return (header.integer(imodFlags) & 1) != 0;
    return header.real(lowestValue) < 0 || header.real(highestValue) <= 127;
}

std::optional<Type> typeOf(const Header& header) {
    switch (header.integer(mode)) {
        case 0: return hasSignedBytes(header) ? Type::i8 : Type::u8;
        case 1: return Type::i16;
        case 2: return Type::f32;
        case complexWords:
        case 4: return Type::c64;
        case 6: return Type::u16;
        case 12: return Type::f16;
        case rgbBytes:
        case nibbles: return Type::u8;
        default: return std::nullopt;
    }
}

/// The names of the axes that the columns, rows and sections run along, or nothing if they are not all three.
std::optional<std::string> axisNamesOf(const Header& header) {
    std::string names;
    for (int i = 0; i < 3; ++i) {
        const std::int64_t axis = std::abs(header.integer(axisOrder + i));  // IMOD marks rows that run down with -2.
        if (axis >= 1 && axis <= 3) names += "whd"[axis - 1];
    }
    if (!std::ranges::is_permutation(names, std::string_view("whd"))) return std::nullopt;
    return names;
}

std::int64_t storedRowBytes(const Header& header, const Shape& shape) {
    const std::int64_t decoded = product({shape.size.x, shape.channels, sizeOf(shape.type)});
    const bool halved = header.integer(mode) == nibbles || header.integer(mode) == complexWords;
    return halved ? ceilDiv(decoded, 2) : decoded;
}

/// Both work from the end of a row, whose start holds it as stored.
void widenNibbles(std::uint8_t* row, std::int64_t count) {
    for (std::int64_t x = count - 1; x >= 0; --x) row[x] = row[x / 2] >> (x % 2 * 4) & 15;
}

void widenWords(std::byte* row, std::int64_t count) {
    for (std::int64_t i = count - 1; i >= 0; --i) {
        std::int16_t word = 0;
        std::memcpy(&word, row + 2 * i, sizeof word);
        const float value = word;
        std::memcpy(row + 4 * i, &value, sizeof value);
    }
}

Raster readSamples(Unpacker& stream, const Header& header, const Shape& shape) {
    Raster raster(shape);
    const std::int64_t rowBytes = storedRowBytes(header, shape);
    const bool words = header.integer(mode) == complexWords;
    for (std::int64_t y = 0; y < shape.size.y * shape.size.z; ++y) {
        stream.read(raster.row(y), rowBytes);
        toNativeOrder(raster.row(y), rowBytes, words ? Type::i16 : shape.type, header.order());
        if (words) widenWords(raster.row(y), 2 * shape.size.x);
        if (header.integer(mode) == nibbles) widenNibbles(raster.row<std::uint8_t>(y), shape.size.x);
    }
    stream.finish();
    return raster;
}

/// Many volumes have the space group of a stack of images, so that alone does not tell.
bool holdsImages(const Header& header, const std::filesystem::path& path) {
    return lowerCase(fileName(path)).ends_with(".mrcs") ||
           (header.integer(spaceGroup) == 0 && header.integer(intervals + 2) == 1);
}

Grid gridOf(const Header& header, const Shape& shape) {
    const std::int64_t group = header.integer(spaceGroup);
    const std::int64_t depth = header.integer(intervals + 2);
    const bool severalVolumes = group >= 401 && group <= 630 && depth > 0 && shape.size.z % depth == 0;
    Grid grid{{shape.channels, GridAxis::Role::components}, {shape.size.x}, {shape.size.y}};
    if (shape.size.z > 1) grid.push_back({severalVolumes ? depth : shape.size.z});
    if (severalVolumes) grid.push_back({shape.size.z / depth, GridAxis::Role::time});
    return grid;
}

/// An axis with no size of its own takes that of X.
std::array<double, 3> spacingOf(const Header& header) {
    std::array<double, 3> spacing{1, 1, 1};
    for (int i = 0; i < 3; ++i) {
        const auto count = static_cast<double>(header.integer(intervals + i));
        const double step = count > 0 ? header.real(cellSize + i) / count * millimetresPerAngstrom : 0;
        if (i == 0 && !std::isnormal(step)) break;
        spacing[i] = usableSpacing(step, spacing[0]);
    }
    return spacing;
}

/// The samples stay as stored, and X is shown across whichever axis it is.
void followAxisOrder(Part& part, const Header& header) {
    const std::string names = axisNamesOf(header).value_or("whd");
    if (!part.axes.find("d") && names[2] != 'd') return;
    for (std::string& name : part.axes.names) {
        if (const std::size_t stored = std::string_view("whd").find(name); stored != std::string_view::npos)
            name = names.substr(stored, 1);
    }
}

std::string obliqueCellNote(const Header& header) {
    const std::array angles{header.real(cellAngles), header.real(cellAngles + 1), header.real(cellAngles + 2)};
    if (std::ranges::none_of(angles, [](double angle) { return angle > 1 && std::abs(angle - 90) > 0.01; })) return {};
    return fmt::format("its cell has angles of {:.5g}, {:.5g} and {:.5g} degrees, but is drawn with right angles",
                       angles[0], angles[1], angles[2]);
}

/// The archives hand out maps with gzip.
Compression compressionOf(std::string_view head) {
    return head.starts_with("\x1f\x8b\x08") ? Compression::zlib : Compression::none;
}

}  // namespace

bool startsAsMrc(std::string_view head) {
    std::string start(head);
    if (compressionOf(head) != Compression::none) {
        std::stringbuf packed(start, std::ios::in);
        Input input(packed);
        const ReadOptions options;
        try {
            start = Unpacker(input, Compression::zlib, options).text(4 * wordCount);
        } catch (const InputError&) {
            return false;
        }
    }
    if (std::ssize(start) < 4 * wordCount) return false;

    const Header header(start);
    const auto [shortest, longest] =
        std::minmax({header.integer(lengths), header.integer(lengths + 1), header.integer(lengths + 2)});
    if (shortest < 1) return false;
    if (header.isMarked()) return header.integer(mode) >= 0 && header.integer(mode) <= nibbles;
    // Files from before the year 2000 have no signature. Other formats' signatures would be lengths of millions.
    return longest < (1 << 20) && typeOf(header) && axisNamesOf(header);
}

Part readMrc(Input& input, const ReadOptions& options) {
    const Compression compression = compressionOf(input.text(3));
    input.seek(0);
    Unpacker stream(input, compression, options);
    const Header header(stream.text(headerBytes));
    const std::optional<Type> type = typeOf(header);
    if (!type) throw InputError(fmt::format("MRC mode {} is not supported", header.integer(mode)));
    if (header.integer(extendedBytes) < 0) throwDamaged("MRC", "its extended header has a negative length");

    const Shape shape{*type,
                      {header.integer(lengths), header.integer(lengths + 1), header.integer(lengths + 2)},
                      header.integer(mode) == rgbBytes ? 3 : 1};
    checkClaim(shape, 0, input, options);
    if (!stream.mayHold(header.integer(extendedBytes) +
                        product({storedRowBytes(header, shape), shape.size.y, shape.size.z})))
        throwTruncated();
    stream.skip(header.integer(extendedBytes));
    const Raster raster = readSamples(stream, header, shape);

    ReadOptions reading = options;
    if (!options.kind && holdsImages(header, input.path())) reading.kind = Kind::image;
    Part part = arrange(gridOf(header, shape), *type, raster.samples(), reading);
    followAxisOrder(part, header);
    part.format = "MRC";
    part.spacing = spacingOf(header);
    part.note = obliqueCellNote(header);
    if (header.integer(mode) == nibbles) part.range = Range{0, 15};
    return part;
}

}  // namespace cuscope::io
