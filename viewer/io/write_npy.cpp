#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <bit>
#include <ostream>
#include <string>

#include "interop/src/view_rules.hpp"
#include "viewer/io/atomic_write.hpp"
#include "viewer/io/write_file.hpp"

namespace cuscope::io {
namespace {

/// Format version 1.0: ten bytes, then a dictionary padded so that the samples start at a multiple of 64.
std::string headerOf(const View& values) {
    std::string dictionary =
        fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', values.size.y, values.size.x,
                    values.channels > 1 ? fmt::format(", {}", values.channels) : "");
    dictionary.append(63 - (10 + dictionary.size()) % 64, ' ').push_back('\n');
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size()) + '\0' + dictionary;
}

}  // namespace

void writeNpy(const std::filesystem::path& path, const View& values) {
    validate(values);
    if (values.type != Type::f32 || values.memory != Memory::host || !isPacked(values) || values.size.z != 1) {
        throw InputError("a NumPy file is written from one slice of packed f32 on the host");
    }
    writeAtomically(path, [&](std::ostream& out) {
        out << headerOf(values);
        out.write(static_cast<const char*>(values.data), packedBytes(values));
    });
}

}  // namespace cuscope::io
