#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "interop/src/element.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

struct TypeNames {
    Type type;
    std::string_view original;
    std::string_view sized;
};

constexpr std::array<TypeNames, 11> typeNames{{
    {Type::i8, "char", "int8"},
    {Type::u8, "uchar", "uint8"},
    {Type::i16, "short", "int16"},
    {Type::u16, "ushort", "uint16"},
    {Type::i32, "int", "int32"},
    {Type::u32, "uint", "uint32"},
    {Type::i64, "long", "int64"},
    {Type::u64, "ulong", "uint64"},
    {Type::f16, "half", "float16"},
    {Type::f32, "float", "float32"},
    {Type::f64, "double", "float64"},
}};

struct Element {
    std::string name;
    Records records;
};

struct Header {
    std::optional<std::endian> order;  ///< None for text.
    std::vector<Element> elements;
};

using Words = std::vector<std::string_view>;

Type parseType(std::string_view name, const TextLines& lines) {
    for (const auto& [type, original, sized] : typeNames) {
        if (name == original || name == sized) return type;
    }
    lines.fail(quote(name) + " is not a type");
}

std::optional<std::endian> parseFormat(const Words& words, const TextLines& lines) {
    const std::string_view name = words.size() > 1 ? words[1] : "";
    if (name == "binary_little_endian") return std::endian::little;
    if (name == "binary_big_endian") return std::endian::big;
    if (name != "ascii") lines.fail(quote(name) + " is not a format");
    return std::nullopt;
}

Element parseElement(const Words& words, const TextLines& lines) {
    const std::int64_t count = words.size() == 3 ? parseNumber<std::int64_t>(words[2]).value_or(-1) : -1;
    if (count < 0) lines.fail("an element needs a name and a count");
    return {lowerCase(words[1]), {.count = count}};
}

Field parseProperty(const Words& words, const Element& element, const TextLines& lines) {
    if (words.size() < 3) lines.fail("a property needs a type and a name");
    if (words[1] != "list") return namedField(words.size() == 3 ? words[2] : "", parseType(words[1], lines));
    if (words.size() < 5) lines.fail("a list needs two types and a name");
    const Type lengthType = parseType(words[2], lines);
    if (isFloat(lengthType)) lines.fail("the length of a list is not an integer");
    const bool isCorners = element.name == "face" && (words[4] == "vertex_indices" || words[4] == "vertex_index");
    return {
        .role = isCorners ? Role::corners : Role::none, .type = parseType(words[3], lines), .lengthType = lengthType};
}

Header readHeader(TextLines& lines) {
    Header header;
    bool hasFormat = false;
    // Other lines are comments, whether or not their writer marks them so.
    for (Words words = split(lines.required()); words[0] != "end_header"; words = split(lines.required())) {
        if (words[0] == "format") {
            header.order = parseFormat(words, lines);
            hasFormat = true;
        } else if (words[0] == "element") {
            header.elements.push_back(parseElement(words, lines));
        } else if (words[0] == "property") {
            if (header.elements.empty()) lines.fail("a property comes before any element");
            header.elements.back().records.fields.push_back(parseProperty(words, header.elements.back(), lines));
        }
    }
    if (!hasFormat) lines.fail("the header ends without a format");
    lines.dropReadAhead();
    return header;
}

}  // namespace

Part readPly(Input& input, const ReadOptions& options) {
    TextLines lines(input, "PLY");
    const Header header = readHeader(lines);
    const auto vertices = std::find_if(header.elements.begin(), header.elements.end(),
                                       [](const Element& element) { return element.name == "vertex"; });
    if (vertices == header.elements.end()) throw InputError("the PLY file has no 'vertex' element");

    Faces faces(options);
    const auto skip = [&](const Element& element) {
        if (header.order) return skipBinaryRecords(input, element.records, quote(element.name), *header.order, &faces);
        skipTextRecords(lines, element.records, quote(element.name), element.name == "face" ? &faces : nullptr);
    };
    std::for_each(header.elements.begin(), vertices, skip);

    (header.order ? checkBinaryCount : checkTextCount)(vertices->records, "point", input);
    Cloud cloud(vertices->records.fields, vertices->records.count, options);
    if (header.order) {
        readBinaryRecords(input, cloud, *header.order);
    } else {
        readTextRecords(lines, cloud);
    }

    // Only walking the rest shows whether the file is whole.
    std::for_each(vertices + 1, header.elements.end(), skip);
    return faces.attachTo(cloud.finish("PLY"));
}

}  // namespace cuscope::io
