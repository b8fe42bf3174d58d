#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "interop/src/view_rules.hpp"
#include "viewer/io/formats/lzf.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_fields.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

HeaderFields readHeader(TextLines& lines) {
    HeaderFields header("PCD");
    while (header["DATA"].empty()) {
        const std::string_view line = lines.required();
        const std::string_view name = line.substr(0, line.find_first_of(" \t"));
        header.set(name, line.substr(name.size()));
    }
    lines.dropReadAhead();
    return header;
}

/// The header's line `name`, as one word for each field.
std::vector<std::string_view> perField(const HeaderFields& header, std::string_view name, std::size_t fields,
                                       std::string_view fallback) {
    std::vector<std::string_view> words = split(header[name]);
    if (words.empty()) words.assign(fields, fallback);
    if (words.size() != fields) {
        throwDamaged("PCD", fmt::format("'{}' has {} entries for {} fields", name, words.size(), fields));
    }
    return words;
}

std::vector<Field> parseFields(const HeaderFields& header) {
    const std::vector<std::string_view> names = split(header.anyOf({"FIELDS", "COLUMNS"}));
    const std::vector<std::string_view> sizes = perField(header, "SIZE", names.size(), "4");
    const std::vector<std::string_view> kinds = perField(header, "TYPE", names.size(), "F");
    const std::vector<std::string_view> counts = perField(header, "COUNT", names.size(), "1");

    std::vector<Field> fields;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const int bits = 8 * parseNumber<std::uint8_t>(sizes[i]).value_or(0);
        const std::optional<Type> type = typeNamed(lowerCase(kinds[i]) + std::to_string(bits));
        const int count = parseNumber<int>(counts[i]).value_or(-1);
        if (!type || count < 0) {
            throwDamaged("PCD", fmt::format("the field {} has TYPE {}, SIZE {} and COUNT {}", quote(names[i]),
                                            quote(kinds[i]), quote(sizes[i]), quote(counts[i])));
        }
        if (count > 0) fields.push_back(namedField(names[i], *type, count));
    }
    return fields;
}

std::int64_t countPoints(const HeaderFields& header) {
    if (header["POINTS"].empty()) header.required("WIDTH");
    return header.integer("POINTS", 0, product({header.integer("WIDTH", 0, 0), header.integer("HEIGHT", 0, 1)}));
}

/// Reads the two sizes that come before compressed points, and returns the packed one.
std::int64_t readSizes(Input& input, const Records& records, const ReadOptions& options) {
    const std::int64_t packedSize = input.little(4);
    const std::int64_t size = input.little(4);
    if (size != product({records.count, records.leastBytes()})) {
        throwDamaged("PCD", fmt::format("its {} points of {} bytes are said to unpack to {} bytes", records.count,
                                        records.leastBytes(), size));
    }
    checkClaim({Type::u8, {size}}, std::max(packedSize, size / bestLzfRatio), input, options);
    return packedSize;
}

void readColumn(LzfReader& stream, const Field& field, Cloud& cloud) {
    constexpr std::int64_t blockBytes = 1 << 16;
    const std::int64_t stride = field.count * sizeOf(field.type);
    const std::int64_t perBlock = ceilDiv(blockBytes, stride);
    for (std::int64_t first = 0; first < cloud.points(); first += perBlock) {
        // Only a field's first value is kept, and the others of the block's last point may be many.
        const std::int64_t count = std::min(perBlock, cloud.points() - first);
        const std::int64_t unused = stride - sizeOf(field.type);
        setColumn(cloud, field, first, count, stream.next(count * stride - unused).data(), stride, std::endian::little);
        stream.skip(unused);
    }
}

/// Compressed points are stored one whole field after another.
Part readCompressed(Input& input, const Records& records, const ReadOptions& options) {
    LzfReader stream(input, readSizes(input, records, options));
    Cloud cloud(records.fields, records.count, options);
    for (const Field& field : cloud.fields()) readColumn(stream, field, cloud);
    stream.finish();
    return cloud.finish("PCD");
}

}  // namespace

bool startsAsPcd(std::string_view head) {
    if (head.starts_with(byteOrderMark)) head.remove_prefix(byteOrderMark.size());
    if (head.starts_with("# .PCD")) return true;
    for (const std::string_view line : split(head, "\r\n")) {
        if (line.starts_with("FIELDS ")) return true;
        if (!line.starts_with('#') && !line.starts_with("VERSION ")) break;
    }
    return false;
}

Part readPcd(Input& input, const ReadOptions& options) {
    TextLines lines(input, "PCD");
    const HeaderFields header = readHeader(lines);
    const Records records{parseFields(header), countPoints(header)};
    const std::string encoding = lowerCase(header["DATA"]);
    if (records.count == 0) return Cloud(records.fields, 0, options).finish("PCD");
    if (input.remaining() == 0) throwTruncated();
    if (encoding == "binary_compressed") return readCompressed(input, records, options);
    if (encoding != "binary" && encoding != "ascii") header.throwUnknownValue("DATA");

    (encoding == "binary" ? checkBinaryCount : checkTextCount)(records, "point", input);
    Cloud cloud(records.fields, records.count, options);
    if (encoding == "binary") {
        readBinaryRecords(input, cloud, std::endian::little);
    } else {
        readTextRecords(lines, cloud);
    }
    return cloud.finish("PCD");
}

}  // namespace cuscope::io
