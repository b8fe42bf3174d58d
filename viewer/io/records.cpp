#include "viewer/io/records.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>

#include "interop/src/element.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t blockBytes = 1 << 16;

[[noreturn]] void throwEndsAt(std::string_view noun, std::int64_t index, std::int64_t count) {
    throw InputError(
        fmt::format("the file is truncated: it ends at {} {} of the {} in its header", noun, index + 1, count));
}

bool hasLists(std::span<const Field> fields) {
    return std::ranges::any_of(fields, [](const Field& field) { return field.lengthType.has_value(); });
}

template <class T>
double loadUnaligned(const std::byte* value, std::endian order) {
    std::array<std::byte, sizeof(T)> bytes;
    std::memcpy(bytes.data(), value, sizeof(T));
    if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    return static_cast<Real<T>>(std::bit_cast<T>(bytes));
}

/// A packed colour is bits, even where it is declared a float, and as one it could be a NaN.
Type storedType(const Field& field) {
    return field.role == Role::packedColour && field.type == Type::f32 ? Type::u32 : field.type;
}

/// What is no index names no vertex.
std::int64_t indexOf(double number) { return number >= 0 && number < 0x1p62 ? static_cast<std::int64_t>(number) : -1; }

/// The slow way, for records whose lists give each its own size. `cloud` is null if no field has a role.
void walkRecords(Input& input, const Records& records, std::string_view noun, std::endian order, Cloud* cloud,
                 Faces* faces = nullptr) {
    Index corners;
    for (std::int64_t index = 0; index < records.count; ++index) {
        const auto require = [&](std::int64_t bytes) {
            if (bytes > input.remaining()) throwEndsAt(noun, index, records.count);
            return bytes;
        };
        const auto read = [&](Type type) {
            std::array<std::byte, sizeof(double)> value;
            input.read(value.data(), require(sizeOf(type)));
            return dispatch(type, [&](auto zero) { return loadUnaligned<decltype(zero)>(value.data(), order); });
        };
        for (const Field& field : records.fields) {
            std::int64_t unread = field.count;
            if (field.lengthType) {
                unread = static_cast<std::int64_t>(std::min(read(*field.lengthType), 0x1p61));
                if (unread < 0) throw InputError(fmt::format("{} {} has a list of length {}", noun, index + 1, unread));
                if (faces != nullptr && field.role == Role::corners) {
                    for (corners.clear(); unread > 0; --unread) corners.push_back(indexOf(read(field.type)));
                    faces->add(corners);
                }
            } else if (cloud != nullptr && field.role != Role::none) {
                cloud->set(index, field.role, read(storedType(field)));
                --unread;
            }
            input.skip(require(product({unread, sizeOf(field.type)})));
        }
    }
}

/// Takes the first word off a line that has no white space at its start.
std::string_view takeWord(std::string_view& line) {
    const auto isGap = [](char c) { return c == ' ' || c == '\t'; };
    const std::string_view::iterator end = std::find_if(line.begin(), line.end(), isGap);
    const std::string_view word(line.begin(), end);
    line = {std::find_if_not(end, line.end(), isGap), line.end()};
    return word;
}

double parseValue(std::string_view word, const Field& field, const TextLines& lines) {
    const std::optional<double> value = parseNumber<double>(word);
    if (!value) lines.fail(quote(word) + " is not a number");
    // PCL prints a packed colour that it declares a float either as that float or, to avoid NaN, as an integer.
    if (storedType(field) != field.type && !parseNumber<std::uint32_t>(word)) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(*value));
    }
    return *value;
}

void parseRecord(std::string_view line, std::int64_t point, Cloud& cloud, const TextLines& lines) {
    const auto take = [&] {
        if (line.empty()) lines.fail("it has fewer values than the header calls for");
        return takeWord(line);
    };
    for (const Field& field : cloud.fields()) {
        std::int64_t unread = field.count;
        if (field.lengthType) {
            const std::string_view length = take();
            unread = parseNumber<std::int64_t>(length).value_or(-1);
            if (unread < 0) lines.fail(quote(length) + " is not the length of a list");
        } else if (field.role != Role::none) {
            cloud.set(point, field.role, parseValue(take(), field, lines));
            --unread;
        }
        for (; unread > 0; --unread) take();
    }
    if (!line.empty()) lines.fail("it has more values than the header calls for");
}

/// A corner that is missing, or is no number, names no vertex.
void parseFace(std::string_view line, std::span<const Field> fields, Faces& faces) {
    const auto takeIndex = [&] { return indexOf(parseNumber<double>(takeWord(line)).value_or(-1)); };
    for (const Field& field : fields) {
        const std::int64_t length =
            field.lengthType ? std::min<std::int64_t>(takeIndex(), std::ssize(line) + 3) : field.count;
        Index corners;
        for (std::int64_t i = 0; i < length; ++i) corners.push_back(takeIndex());
        if (field.role == Role::corners) return faces.add(corners);
    }
}

}  // namespace

std::int64_t Records::leastBytes() const {
    std::int64_t bytes = 0;
    for (const Field& field : fields) {
        // The product with 1 keeps the sum from overflowing.
        bytes = product({1, bytes + product({field.count, sizeOf(field.lengthType.value_or(field.type))})});
    }
    return bytes;
}

std::vector<Field> leadingCoordinates(Type type, std::int64_t values) {
    std::vector<Field> fields{{Role::x, type}, {Role::y, type}, {Role::z, type}};
    if (values > 3) fields.push_back({Role::intensity, type, values - 3});
    return fields;
}

void checkBinaryCount(const Records& records, std::string_view noun, const Input& input) {
    const std::int64_t bytes = records.leastBytes();
    if (product({records.count, bytes}) <= input.remaining()) return;
    throw InputError(fmt::format("the file is truncated: it ends {} {} {} of the {} in its header",
                                 hasLists(records.fields) ? "at or before" : "at", noun, input.remaining() / bytes + 1,
                                 records.count));
}

void checkTextCount(const Records& records, std::string_view noun, const Input& input) {
    // Only a count that is absurd is refused here: reading on finds the very line at which a file falls short.
    if (product({records.count, std::ssize(records.fields)}) <= input.size()) return;
    throw InputError(fmt::format("the file is truncated: its {} bytes cannot reach {} {}, as its header claims",
                                 input.size(), noun, records.count));
}

void setColumn(Cloud& cloud, const Field& field, std::int64_t first, std::int64_t count, const std::byte* values,
               std::int64_t stride, std::endian order) {
    if (field.role == Role::none) return;
    dispatch(storedType(field), [&](auto zero) {
        for (std::int64_t i = 0; i < count; ++i)
            cloud.set(first + i, field.role, loadUnaligned<decltype(zero)>(values + i * stride, order));
    });
}

void readBinaryRecords(Input& input, Cloud& cloud, std::endian order, std::int64_t padding) {
    const Records records{cloud.fields(), cloud.points()};
    if (hasLists(records.fields)) return walkRecords(input, records, "point", order, &cloud);

    const std::int64_t stride = records.leastBytes() + padding;
    const std::int64_t perBlock = ceilDiv(blockBytes, stride);
    std::vector<std::byte> block;
    for (std::int64_t first = 0; first < records.count; first += perBlock) {
        const std::int64_t count = std::min(perBlock, records.count - first);
        if (first > 0) input.skip(padding);
        block.resize(count * stride - padding);
        input.read(block.data(), std::ssize(block));
        const std::byte* values = block.data();
        for (const Field& field : records.fields) {
            setColumn(cloud, field, first, count, values, stride, order);
            values += field.count * sizeOf(field.type);
        }
    }
}

void skipBinaryRecords(Input& input, const Records& records, std::string_view noun, std::endian order, Faces* faces) {
    if (hasLists(records.fields)) return walkRecords(input, records, noun, order, nullptr, faces);
    checkBinaryCount(records, noun, input);
    input.skip(records.count * records.leastBytes());
}

void readTextRecords(TextLines& lines, Cloud& cloud) {
    for (std::int64_t point = 0; point < cloud.points(); ++point) {
        const std::optional<std::string_view> line = lines.next();
        if (!line) throwEndsAt("point", point, cloud.points());
        parseRecord(*line, point, cloud, lines);
    }
}

void skipTextRecords(TextLines& lines, const Records& records, std::string_view noun, Faces* faces) {
    if (records.fields.empty()) return;
    for (std::int64_t index = 0; index < records.count; ++index) {
        const std::optional<std::string_view> line = lines.next();
        if (!line) throwEndsAt(noun, index, records.count);
        if (faces != nullptr) parseFace(*line, records.fields, *faces);
    }
}

}  // namespace cuscope::io
