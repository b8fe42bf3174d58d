#include "viewer/io/formats/npy.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "interop/src/view_rules.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t longestHeader = 1 << 20;

/// A Python dictionary, without its white space and with single quotes only.
std::string readDictionary(Unpacker& stream, std::int64_t fileBytes) {
    if (stream.text(6) != "\x93NUMPY") throwDamaged("NumPy", "an array does not start as one");
    const int version = static_cast<std::uint8_t>(stream.text(2).front());
    if (version < 1 || version > 3) throw InputError(fmt::format("NumPy format {} is not supported", version));
    const auto length = static_cast<std::int64_t>(unsignedOf(stream.text(version == 1 ? 2 : 4)));
    if (length > longestHeader) throwDamaged("NumPy", "its header is too long");
    if (stream.position() + length > fileBytes) throwTruncated();

    std::string dictionary = stream.text(length);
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
    if (code == "f1") return Type::f8e5m2;  // No other of ml_dtypes' 8-bit floats calls itself a float.
    if (!code.empty()) {
        const int bytes = parseNumber<std::uint8_t>(code.substr(1)).value_or(0);
        if (const auto type = typeNamed(fmt::format("{}{}", code.front(), bytes * 8))) return *type;
    }
    constexpr std::string_view convert =
        "save it as bool, integers, floats of up to 64 bits, or complex numbers of those";
    switch (code.empty() ? '\0' : code.front()) {
        case 'S':
        case 'U': throwUnsupported("strings", convert);
        case 'O': throwUnsupported("Python objects", convert);
        case 'M':
        case 'm': throwUnsupported("dates or durations", convert);
        case 'V': throwUnsupported("untyped bytes", "--raw with --skip reads them as a type such as f8e4m3");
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
        if (shape.size() == mostStoredAxes) throwDamaged("NumPy", "it has too many axes");
        shape.push_back(length);
    }
    return shape;
}

}  // namespace

StoredArray numpyArray(std::string_view typeString, std::vector<std::int64_t> shape, bool fortranOrder) {
    const std::endian order = typeString.starts_with('>')   ? std::endian::big
                              : typeString.starts_with('<') ? std::endian::little
                                                            : std::endian::native;
    // ml_dtypes' bfloat16 is two untyped bytes that, unlike NumPy's own, have a byte order.
    const bool bfloat16 = typeString == "<V2" || typeString == ">V2";
    if (typeString.find_first_of("<>=|") == 0) typeString.remove_prefix(1);
    StoredArray array = StoredArray::packed(bfloat16 ? Type::bf16 : typeOf(typeString), std::move(shape), fortranOrder);
    array.order = order;
    return array;
}

StoredArray readNpyHeader(Unpacker& stream, std::int64_t fileBytes) {
    const std::string dictionary = readDictionary(stream, fileBytes);
    const std::string_view description = valueOf(dictionary, "descr");
    if (description.starts_with('[')) throwUnsupported("structured records", "save one of its fields");
    return numpyArray(enclosed(description, '\'', '\''), parseShape(enclosed(valueOf(dictionary, "shape"), '(', ')')),
                      valueOf(dictionary, "fortran_order").starts_with("True"));
}

Part readNpy(Input& input, const ReadOptions& options) {
    Unpacker stream(input, Compression::none, options);
    Part part = readArray(stream, readNpyHeader(stream, input.size()), "NumPy", options);
    const bool emptyCloud = part.kind() == Kind::points && part.tensor.shape.size() == 2;
    if (elementCount(part.tensor) == 0 && !emptyCloud)
        throw InputError(fmt::format("an array of shape {} is empty: it holds no samples", shapeText(part.tensor)));
    return part;
}

}  // namespace cuscope::io
