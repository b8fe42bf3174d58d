#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "viewer/io/cloud.hpp"
#include "viewer/io/faces.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/text_lines.hpp"

// Moves a file's records, binary or text, into a Cloud.
namespace cuscope::io {

/// Records of one kind, as a header describes them.
struct Records {
    std::vector<Field> fields;
    std::int64_t count = 0;

    /// The size of one in binary, with its lists empty.
    std::int64_t leastBytes() const;
};

/// x, y, z and, if there is a fourth, intensity, at the start of `values` of one type.
std::vector<Field> leadingCoordinates(Type type, std::int64_t values);

/// Refuses more records than the rest of the input can hold. `noun` names one in an error, here and below.
void checkBinaryCount(const Records& records, std::string_view noun, const Input& input);
void checkTextCount(const Records& records, std::string_view noun, const Input& input);

/// Sets a field of `count` points from `first` on, from unaligned values that are `stride` bytes apart.
void setColumn(Cloud& cloud, const Field& field, std::int64_t first, std::int64_t count, const std::byte* values,
               std::int64_t stride, std::endian order);

/// `padding` bytes lie between records that have no lists.
void readBinaryRecords(Input& input, Cloud& cloud, std::endian order, std::int64_t padding = 0);

/// Both ways of skipping give `faces` the lists that have the role of corners.
void skipBinaryRecords(Input& input, const Records& records, std::string_view noun, std::endian order,
                       Faces* faces = nullptr);

/// One to a line, with white space between the values.
void readTextRecords(TextLines& lines, Cloud& cloud);
void skipTextRecords(TextLines& lines, const Records& records, std::string_view noun, Faces* faces = nullptr);

}  // namespace cuscope::io
