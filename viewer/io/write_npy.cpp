#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <bit>
#include <ostream>
#include <sstream>
#include <string>

#include "interop/src/element.hpp"
#include "interop/src/tensor.hpp"
#include "viewer/io/atomic_write.hpp"
#include "viewer/io/write_file.hpp"

namespace cuscope::io {
namespace {

/// Format version 1.0: ten bytes, then a dictionary padded so that the samples start at a multiple of 64.
std::string headerOf(Type type, const Tensor& tensor) {
    std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                                         sizeOf(type) == 1                            ? '|'
                                         : std::endian::native == std::endian::little ? '<'
                                                                                      : '>',
                                         nameOf(type).front(), sizeOf(type), shapeText(tensor));
    dictionary.append(63 - (10 + dictionary.size()) % 64, ' ').push_back('\n');
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size()) + '\0' + dictionary;
}

void write(const Tensor& tensor, std::ostream& out) {
    if (tensor.memory != Memory::host || !isInCOrder(tensor))
        throw InputError("a NumPy file is written from packed elements on the host");
    const auto* elements = static_cast<const char*>(tensor.data);
    out << headerOf(numpyTypeFor(tensor.type), tensor);
    if (numpyTypeFor(tensor.type) == tensor.type) {
        out.write(elements, packedBytes(tensor));
        return;
    }
    for (std::int64_t i = 0, count = elementCount(tensor); i < count; ++i) {
        const auto value = static_cast<float>(loadDouble(tensor.type, elements + i * sizeOf(tensor.type)));
        out.write(reinterpret_cast<const char*>(&value), sizeof value);
    }
}

}  // namespace

void writeNpy(const std::filesystem::path& path, const Tensor& tensor) {
    writeAtomically(path, [&](std::ostream& out) { write(tensor, out); });
}

std::string encodeNpy(const Tensor& tensor) {
    std::ostringstream out;
    write(tensor, out);
    return std::move(out).str();
}

}  // namespace cuscope::io
