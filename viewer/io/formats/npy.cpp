#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "interop/src/view_rules.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

constexpr std::size_t mostAxes = 64;  // As in NumPy.
constexpr std::int64_t longestHeader = 1 << 20;

/// A Python dictionary, without its white space and with single quotes only.
std::string readDictionary(Input& input) {
    input.skip(6);
    const int version = input.byte();
    input.skip(1);
    if (version < 1 || version > 3) throw InputError(fmt::format("NumPy format {} is not supported", version));
    const std::int64_t length = input.little(version == 1 ? 2 : 4);
    if (length > longestHeader) throwDamaged("NumPy", "its header is too long");

    std::string dictionary = input.text(length);
    std::erase_if(dictionary, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    std::ranges::replace(dictionary, '"', '\'');
    return dictionary;
}

/// The text from the value of `key` to the dictionary's end.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
    const std::string label = fmt::format("'{}':", key);
    const std::size_t at = dictionary.find(label);
    if (at == std::string_view::npos) throwDamaged("NumPy", fmt::format("its header has no '{}'", key));
    return dictionary.substr(at + label.size());
}

std::string_view enclosed(std::string_view value, char open, char close) {
    const std::size_t end = value.find(close, 1);
    if (!value.starts_with(open) || end == std::string_view::npos) {
        throwDamaged("NumPy", fmt::format("its header cannot be understood at {}", quote(value)));
    }
    return value.substr(1, end - 1);
}

[[noreturn]] void throwUnsupported(std::string_view what, std::string_view remedy) {
    throw InputError(fmt::format("an array of {} cannot be shown; {}", what, remedy));
}

/// `code` is a kind and a size in bytes, as in "f4".
Type typeOf(std::string_view code) {
    if (code == "b1" || code == "?") return Type::boolean;
    if (!code.empty()) {
        const int bytes = parseNumber<std::uint8_t>(code.substr(1)).value_or(0);
        if (const auto type = typeNamed(fmt::format("{}{}", code.front(), bytes * 8))) return *type;
    }
    constexpr std::string_view convert = "save it as bool, integers, or floats of up to 64 bits";
    switch (code.empty() ? '\0' : code.front()) {
        case 'c': throwUnsupported("complex numbers", "save its magnitude, or its real or imaginary part");
        case 'S':
        case 'U': throwUnsupported("strings", convert);
        case 'O': throwUnsupported("Python objects", convert);
        case 'M':
        case 'm': throwUnsupported("dates or durations", convert);
        case 'V': throwUnsupported("untyped bytes", "--raw with --skip reads them as a type such as bf16");
        default: throwUnsupported("type " + quote(code), convert);
    }
}

std::vector<std::int64_t> parseShape(std::string_view list) {
    std::vector<std::int64_t> shape;
    while (!list.empty()) {
        std::string_view item = list.substr(0, list.find(','));
        list.remove_prefix(std::min(item.size() + 1, list.size()));
        if (item.ends_with('L')) item.remove_suffix(1);  // Python 2's long integers.
        const std::int64_t length = parseNumber<std::int64_t>(item).value_or(-1);
        if (length < 0) throwDamaged("NumPy", fmt::format("an axis has length {}", quote(item)));
        if (shape.size() == mostAxes) throwDamaged("NumPy", "it has too many axes");
        shape.push_back(length);
    }
    return shape;
}

}  // namespace

Part readNpy(Input& input, const ReadOptions& options) {
    const std::string dictionary = readDictionary(input);
    const std::string_view description = valueOf(dictionary, "descr");
    if (description.starts_with('[')) throwUnsupported("structured records", "save one of its fields");
    std::string_view code = enclosed(description, '\'', '\'');
    const std::endian order = code.starts_with('>')   ? std::endian::big
                              : code.starts_with('<') ? std::endian::little
                                                      : std::endian::native;
    if (code.find_first_of("<>=|") == 0) code.remove_prefix(1);

    Tensor array{.type = typeOf(code),
                 .shape = parseShape(enclosed(valueOf(dictionary, "shape"), '(', ')')),
                 .memory = Memory::host};
    const bool columnMajor = valueOf(dictionary, "fortran_order").starts_with("True");
    const std::size_t rank = array.shape.size();
    array.strides.resize(rank);
    std::int64_t bytes = sizeOf(array.type);
    for (std::size_t i = 0; i < rank; ++i) {
        const std::size_t axis = columnMajor ? i : rank - 1 - i;
        array.strides[axis] = bytes;
        bytes = product({bytes, array.shape[axis]});
    }
    if (bytes > 0) checkClaim({Type::u8, {bytes}}, bytes, input, options);

    const std::shared_ptr<std::byte> samples = allocate(bytes);
    array.data = samples.get();
    while (array.shape.size() > highestRank && array.shape.front() == 1) {
        array.shape.erase(array.shape.begin());
        array.strides.erase(array.strides.begin());
    }
    Part part = partOf(array, samples, options.kind, options.layout);
    if (bytes == 0 && part.kind() != Kind::points)
        throw InputError(fmt::format("an array of shape {} is empty: it holds no samples", shapeText(array)));
    input.read(samples.get(), bytes);
    toNativeOrder(samples.get(), bytes, array.type, order);
    part.format = "NumPy";
    return part;
}

}  // namespace cuscope::io
