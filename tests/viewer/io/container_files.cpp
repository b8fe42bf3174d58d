#include "tests/viewer/io/container_files.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"

namespace cuscope::test {

std::string npyFile(std::string_view type, std::string_view shape, const std::string& data, bool fortran, int version) {
    const std::string header =
        fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }} \n", type, fortran ? "True" : "False", shape);
    return "\x93NUMPY" + bytes({version, 0}) + littleEndian(version == 1 ? 2 : 4, {std::ssize(header)}) + header + data;
}

std::string ZipFile::encode() const {
    const auto field = [&](std::int64_t value) { return littleEndian(4, {zip64 ? -1 : value}); };
    std::string file;
    std::string directory;
    for (const auto& [name, contents] : members) {
        const std::string packed = deflated ? bareDeflate(contents) : contents;
        const std::int64_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(contents.data()), contents.size());
        const std::string common = littleEndian(2, {45, 0, deflated ? 8 : 0, 0, 33}) + littleEndian(4, {sum}) +
                                   field(std::ssize(packed)) + field(std::ssize(contents)) +
                                   littleEndian(2, {std::ssize(name)});
        const std::string sizes = littleEndian(8, {std::ssize(contents), std::ssize(packed)});
        const std::string extra = zip64 ? littleEndian(2, {1, 24}) + sizes + littleEndian(8, {std::ssize(file)}) : "";
        directory +=
            fmt::format("PK\1\2{}{}{}{}{}{}", littleEndian(2, {45}), common,
                        littleEndian(2, {std::ssize(extra), 0, 0, 0, 0, 0}), field(std::ssize(file)), name, extra);
        // The local header's extra field differs from the directory's, as in PyTorch's files.
        file += fmt::format("PK\3\4{}{}{}{}{}{}", common, littleEndian(2, {20}), name,
                            littleEndian(2, {zip64 ? 1 : 0x4246, 16}), sizes, packed);
    }
    const std::int64_t start = std::ssize(file);
    const std::int64_t count = std::ssize(members);
    file += directory;
    if (zip64) {
        const std::int64_t record = std::ssize(file);
        file += "PK\6\6" + littleEndian(8, {44}) + littleEndian(4, {45 << 16 | 45, 0, 0}) +
                littleEndian(8, {count, count, std::ssize(directory), start});
        file += "PK\6\7" + littleEndian(4, {0, record, 0, 1});
    }
    return file + "PK\5\6" + littleEndian(2, {0, 0, count, count}) + field(std::ssize(directory)) + field(start) +
           littleEndian(2, {0});
}

std::string safetensorsFile(const std::string& json, const std::string& data) {
    return littleEndian(8, {std::ssize(json)}) + json + data;
}

}  // namespace cuscope::test
