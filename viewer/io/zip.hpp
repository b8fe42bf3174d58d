#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "viewer/io/input.hpp"
#include "viewer/io/unpacker.hpp"

// Enough of the zip format, with zip64, to seek within a stored member and to inflate a deflated one.
namespace cuscope::io {

struct ZipMember {
    std::string name;
    std::int64_t bytes = 0;  ///< Once it is unpacked.
    std::int64_t packedBytes = 0;
    std::int64_t headerPosition = 0;
    std::uint32_t checksum = 0;  ///< CRC-32 of the unpacked bytes.
    std::uint32_t method = 0;
    bool encrypted = false;

    bool isStored() const { return method == 0; }
};

/// In the archive's order. Only the central directory is read.
std::vector<ZipMember> readZipDirectory(Input& input);

/// Moves to the member's first byte, and says how to unpack it. The caller reads at most `member.bytes`.
Compression seekZipMember(Input& input, const ZipMember& member);

}  // namespace cuscope::io
