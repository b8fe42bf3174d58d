#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"
#include "viewer/io/unpacker.hpp"

namespace cuscope::io {

/// Where a text header says that its samples are, and how they are written.
struct Payload {
    enum class Notation { binary, decimal, hexadecimal };

    /// In place of a number of bytes to skip: the samples are the last bytes.
    static constexpr std::int64_t atEnd = -1;

    Type type = Type::u8;
    std::int64_t count = 0;
    Notation notation = Notation::binary;
    Compression compression = Compression::none;
    std::endian order = std::endian::little;

    /// Relative to the header, with an equal share of the samples in each. With none, the samples follow the header.
    std::vector<std::string> files;

    // What comes before the samples in each file, in this order.
    std::int64_t skippedLines = 0;
    std::int64_t skippedBytes = 0;
    std::int64_t skippedUnpackedBytes = 0;
};

/// The names that a header's field stands for: one name, a pattern such as `slice%03d.raw 1 40 1`, or `LIST` for
/// the remaining lines of `header`.
std::vector<std::string> dataFileNames(std::string_view field, Input& header);

/// Where the data files with these names are.
std::vector<std::filesystem::path> pathsBeside(const Input& header, const std::vector<std::string>& names);

/// The samples, in this machine's byte order. `header` is at the end of the header.
std::shared_ptr<std::byte> readPayload(const Payload& payload, Input& header, const ReadOptions& options);

}  // namespace cuscope::io
