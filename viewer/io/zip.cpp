#include "viewer/io/zip.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace cuscope::io {
namespace {

constexpr std::string_view format = "zip";

/// A field with this value is given in full in the zip64 extra field.
constexpr std::int64_t inExtraField = 0xffffffff;

std::int64_t readSize(Input& input) {
    const std::uint64_t size = unsignedOf(input.text(8));
    if (size >> 60 != 0) throwDamaged(format, "a size or a position is too large");
    return static_cast<std::int64_t>(size);
}

void expectSignature(Input& input, std::string_view signature) {
    if (input.text(4) != signature) throwDamaged(format, "a record is not where its directory says");
}

/// Moves to the central directory, and returns where it ends.
std::int64_t seekDirectory(Input& input) {
    constexpr std::int64_t endRecordBytes = 22;
    constexpr std::int64_t longestComment = 65535;
    constexpr std::int64_t locatorBytes = 20;
    const std::int64_t tailStart = std::max<std::int64_t>(input.size() - endRecordBytes - longestComment, 0);
    input.seek(tailStart);
    const std::size_t found = input.text(input.remaining()).rfind("PK\5\6");
    if (found == std::string::npos) throw InputError("the file is truncated: its zip directory is missing");
    const std::int64_t endRecord = tailStart + static_cast<std::int64_t>(found);

    input.seek(endRecord + 12);
    std::int64_t bytes = input.little(4);
    std::int64_t start = input.little(4);
    input.skip(input.little(2));

    input.seek(std::max<std::int64_t>(endRecord - locatorBytes, 0));
    if (input.text(4) == "PK\6\7") {
        input.skip(4);
        input.seek(readSize(input));
        expectSignature(input, "PK\6\6");
        input.skip(36);
        bytes = readSize(input);
        start = readSize(input);
    }
    input.seek(start);
    return start + bytes;
}

void readExtraFields(Input& input, std::int64_t end, ZipMember& member) {
    constexpr std::uint32_t zip64 = 1;
    while (input.position() + 4 <= end) {
        const std::uint32_t id = input.little(2);
        const std::int64_t length = input.little(2);
        const std::int64_t next = std::min(input.position() + length, end);
        for (std::int64_t* field : {&member.bytes, &member.packedBytes, &member.headerPosition}) {
            if (id == zip64 && *field == inExtraField) *field = readSize(input);
        }
        input.seek(next);
    }
    input.seek(end);
}

ZipMember readDirectoryRecord(Input& input) {
    ZipMember member;
    expectSignature(input, "PK\1\2");
    input.skip(4);  // Versions.
    member.encrypted = (input.little(2) & 1) != 0;
    member.method = input.little(2);
    input.skip(4);  // The time.
    member.checksum = input.little(4);
    member.packedBytes = input.little(4);
    member.bytes = input.little(4);
    const std::int64_t nameBytes = input.little(2);
    const std::int64_t extraBytes = input.little(2);
    const std::int64_t commentBytes = input.little(2);
    input.skip(8);  // The disk and the attributes.
    member.headerPosition = input.little(4);
    member.name = input.text(nameBytes);
    readExtraFields(input, input.position() + extraBytes, member);
    input.skip(commentBytes);
    return member;
}

}  // namespace

std::vector<ZipMember> readZipDirectory(Input& input) {
    std::vector<ZipMember> members;
    std::int64_t packedBytes = 0;
    for (const std::int64_t end = seekDirectory(input); input.position() < end;) {
        members.push_back(readDirectoryRecord(input));
        // Members that share their bytes would let a small file ask for any amount of work.
        packedBytes += members.back().packedBytes;
        if (packedBytes > input.size()) throwDamaged(format, "its members are larger than the file");
    }
    return members;
}

Compression seekZipMember(Input& input, const ZipMember& member) {
    constexpr std::uint32_t deflated = 8;
    if (member.encrypted) throw InputError("encrypted zip members are not supported");
    if (!member.isStored() && member.method != deflated)
        throw InputError(fmt::format("zip method {} is not supported, only storing and deflate", member.method));
    const Compression compression = member.isStored() ? Compression::none : Compression::bareDeflate;
    if (leastPacked(member.bytes, compression) > member.packedBytes)
        throwDamaged(format, "a member is too short for the size that it claims");

    input.seek(member.headerPosition);
    expectSignature(input, "PK\3\4");
    input.skip(22);
    const std::int64_t nameBytes = input.little(2);
    input.skip(nameBytes + input.little(2));
    if (member.packedBytes > input.remaining()) throwTruncated();
    return compression;
}

}  // namespace cuscope::io
