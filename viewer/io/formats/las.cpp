#include "viewer/io/formats/las.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

struct PointFormat {
    int bytes;     ///< A record may have extra bytes after these.
    int colourAt;  ///< 0 if it has no colour.
};

constexpr std::array<PointFormat, 11> pointFormats{
    {{20, 0}, {28, 0}, {26, 20}, {34, 28}, {57, 0}, {63, 28}, {30, 0}, {36, 30}, {38, 30}, {59, 0}, {67, 30}}};

constexpr int shortestHeader = 227;
constexpr int headerWithLongCount = 375;
constexpr int variableRecordHeader = 54;

struct Header {
    std::int64_t pointsAt;
    std::int64_t count;
    int recordBytes;
    int colourAt;
    bool compressed;
    std::array<double, 3> scale;
    std::array<double, 3> offset;
};

template <class T>
T littleAt(std::string_view bytes, std::size_t place) {
    std::array<char, sizeof(T)> value;
    std::memcpy(value.data(), bytes.data() + place, sizeof(T));
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(value);
    return std::bit_cast<T>(value);
}

Header readHeader(Input& input) {
    const std::string bytes = input.text(shortestHeader);
    const int major = littleAt<std::uint8_t>(bytes, 24);
    const int minor = littleAt<std::uint8_t>(bytes, 25);
    if (major != 1) throw InputError(fmt::format("LAS version {}.{} is not read", major, minor));
    const int size = littleAt<std::uint16_t>(bytes, 94);
    const std::int64_t variableRecords = littleAt<std::uint32_t>(bytes, 100);
    // LASzip marks its files in the top two bits of the format.
    const int marked = littleAt<std::uint8_t>(bytes, 104);
    const std::size_t format = marked & 0x3f;
    if (format >= pointFormats.size()) throw InputError(fmt::format("LAS point format {} is not read", format));

    Header header{.pointsAt = littleAt<std::uint32_t>(bytes, 96),
                  .count = littleAt<std::uint32_t>(bytes, 107),
                  .recordBytes = littleAt<std::uint16_t>(bytes, 105),
                  .colourAt = pointFormats[format].colourAt,
                  .compressed = marked > 0x3f,
                  .scale = {},
                  .offset = {}};
    for (int axis = 0; axis < 3; ++axis) {
        header.scale[axis] = littleAt<double>(bytes, 131 + 8 * axis);
        header.offset[axis] = littleAt<double>(bytes, 155 + 8 * axis);
        if (!std::isfinite(header.scale[axis]) || !std::isfinite(header.offset[axis])) {
            throwDamaged("LAS", "a scale or an offset is not finite");
        }
    }
    if (size < shortestHeader ||
        size + (header.compressed ? variableRecords * variableRecordHeader : 0) > header.pointsAt) {
        throwDamaged("LAS", "its points start inside its header");
    }
    if (header.recordBytes < pointFormats[format].bytes) {
        throwDamaged("LAS", fmt::format("{} bytes are too few for a point of format {}", header.recordBytes, format));
    }
    if (minor >= 4 && size >= headerWithLongCount) {
        input.seek(247);
        const auto count = std::min(littleAt<std::uint64_t>(input.text(8), 0), std::uint64_t{1} << 61);
        if (count > 0) header.count = static_cast<std::int64_t>(count);
    }
    return header;
}

void readUncompressed(Input& input, const Header& header, const std::function<void(const LasPoint&)>& take) {
    const std::int64_t perBlock = ceilDiv(1 << 16, header.recordBytes);
    for (std::int64_t left = header.count; left > 0; left -= perBlock) {
        const std::string block = input.text(std::min(perBlock, left) * header.recordBytes);
        for (std::size_t record = 0; record < block.size(); record += header.recordBytes) {
            LasPoint point{.position = {}, .intensity = littleAt<std::uint16_t>(block, record + 12), .colour = {}};
            for (std::size_t i = 0; i < 3; ++i) {
                point.position[i] = littleAt<std::int32_t>(block, record + 4 * i);
                if (header.colourAt > 0)
                    point.colour[i] = littleAt<std::uint16_t>(block, record + header.colourAt + 2 * i);
            }
            take(point);
        }
    }
}

}  // namespace

Part readLas(Input& input, const ReadOptions& options) {
    const Header header = readHeader(input);
    input.seek(header.pointsAt);
    if (!header.compressed)
        checkBinaryCount({{{Role::none, Type::u8, header.recordBytes}}, header.count}, "point", input);

    constexpr std::array<Role, 3> axes{Role::x, Role::y, Role::z};
    constexpr std::array<Role, 3> channels{Role::red, Role::green, Role::blue};
    std::vector<Field> fields = leadingCoordinates(Type::f64, 4);
    if (header.colourAt > 0) {
        for (const Role channel : channels) fields.push_back({channel, Type::u16});
    }
    Cloud cloud(fields, header.count, options);

    std::int64_t index = 0;
    bool coloured = false;
    const auto take = [&](const LasPoint& point) {
        for (int i = 0; i < 3; ++i) {
            cloud.set(index, axes[i], point.position[i] * header.scale[i] + header.offset[i]);
            if (header.colourAt > 0) cloud.set(index, channels[i], point.colour[i]);
            coloured = coloured || point.colour[i] > 0;
        }
        cloud.set(index++, Role::intensity, point.intensity);
    };
    if (!header.compressed) {
        readUncompressed(input, header, take);
    } else if (header.count > 0) {
        unpackLaz(input, header.count, take);
    }

    Part part = cloud.finish(header.compressed ? "LAZ" : "LAS");
    // Writers choose a format with colour whether or not they have any.
    if (!coloured) part.colours.reset();
    if (header.count == 0 && !header.compressed && input.remaining() >= header.recordBytes) {
        part.note = fmt::format("its header counts no points, though {} bytes follow", input.remaining());
    }
    return part;
}

}  // namespace cuscope::io
