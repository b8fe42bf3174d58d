#include <cuscope/error.hpp>

#include <utility>

#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/npy.hpp"

namespace cuscope::io {
namespace {

constexpr std::string_view extension = ".npy";

Part readMember(Input& input, const ZipMember& member, const ReadOptions& options) {
    Unpacker stream(input, seekZipMember(input, member), options);
    stream.startChecksum();
    const StoredArray array = readNpyHeader(stream, member.bytes);
    if (stream.position() + array.spanBytes() != member.bytes)
        throwDamaged("NumPy", "an array's size is not that of its member of the archive");
    Part part = readArray(stream, array, "NumPy archive", options);
    if (stream.checksum() != member.checksum) throwDamaged("NumPy", "an array has a wrong checksum");
    return part;
}

StoredPart describe(Input& input, const ZipMember& member) {
    std::string key = member.name.substr(0, member.name.size() - extension.size());
    StoredArray array;
    try {
        const ReadOptions defaults;
        Unpacker stream(input, seekZipMember(input, member), defaults);
        array = readNpyHeader(stream, member.bytes);
    } catch (const InputError& error) {
        return unreadablePart(std::move(key), error.what());
    }
    return arrayPart(std::move(key), array,
                     [member](Input& file, const ReadOptions& options) { return readMember(file, member, options); });
}

}  // namespace

std::vector<StoredPart> listNpz(Input& input, const std::vector<ZipMember>& members) {
    std::vector<StoredPart> parts;
    for (const ZipMember& member : members) {
        if (member.name.ends_with(extension)) parts.push_back(describe(input, member));
    }
    return parts;
}

}  // namespace cuscope::io
