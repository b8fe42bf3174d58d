#include <cuscope/error.hpp>

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/geometry.hpp"
#include "viewer/io/grid.hpp"
#include "viewer/io/header_fields.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/payload.hpp"

namespace cuscope::io {
namespace {

constexpr std::string_view format = "MetaImage";

/// `ElementDataFile` is the last field.
HeaderFields readFields(Input& input) {
    HeaderText text(input, format);
    HeaderFields fields(format);
    while (fields["ElementDataFile"].empty()) {
        if (input.remaining() == 0) throw InputError("the file is truncated: its header has no 'ElementDataFile'");
        const std::string line = text.looseLine();
        const std::string_view content = trimmed(line);
        const std::size_t separator = content.find_first_of("=:");
        if (content.starts_with('#') || content.starts_with("//") || separator == std::string_view::npos) continue;
        fields.set(content.substr(0, separator), content.substr(separator + 1));
    }
    return fields;
}

bool isTrue(std::string_view value) { return value.find_first_of("Tt1") == 0; }

Type typeOf(const HeaderFields& fields) {
    // MET_LONG has four bytes on every machine.
    constexpr std::array<std::pair<std::string_view, Type>, 12> types{{
        {"met_char", Type::i8},
        {"met_uchar", Type::u8},
        {"met_short", Type::i16},
        {"met_ushort", Type::u16},
        {"met_int", Type::i32},
        {"met_uint", Type::u32},
        {"met_long", Type::i32},
        {"met_ulong", Type::u32},
        {"met_long_long", Type::i64},
        {"met_ulong_long", Type::u64},
        {"met_float", Type::f32},
        {"met_double", Type::f64},
    }};
    const std::string written = lowerCase(fields.required("ElementType"));
    for (const auto& [name, type] : types) {
        if (written == name || written == std::string(name) + "_array") return type;
    }
    fields.throwUnknownValue("ElementType");
}

Payload payloadOf(const HeaderFields& fields, const Grid& grid, Input& input) {
    Payload payload{.type = typeOf(fields), .count = sampleCount(grid)};
    if (!fields["BinaryData"].empty() && !isTrue(fields["BinaryData"])) payload.notation = Payload::Notation::decimal;
    if (isTrue(fields["CompressedData"])) payload.compression = Compression::zlib;
    if (isTrue(fields.anyOf({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}))) payload.order = std::endian::big;

    payload.skippedBytes = fields.integer("HeaderSize", Payload::atEnd, 0);
    const std::string place = lowerCase(fields["ElementDataFile"]);
    if (input.remaining() == 0 && std::string_view("local").starts_with(place)) throwTruncated();
    if (place != "local") {
        payload.files = dataFileNames(fields["ElementDataFile"], input);
    } else if (payload.skippedBytes > 0) {
        input.seek(0);  // HeaderSize counts from the start of the file.
    }
    return payload;
}

/// The matrix is the direction of one axis after another, in LPS. A writer that knows no anatomy says `???`.
std::optional<Orientation> orientationOf(const HeaderFields& fields, std::size_t rank) {
    const std::vector<double> matrix = parseNumbers(fields.anyOf({"TransformMatrix", "Rotation", "Orientation"}));
    if (rank < 3 || matrix.size() != rank * rank || fields["AnatomicalOrientation"].starts_with('?'))
        return std::nullopt;
    std::vector<double> origin = parseNumbers(fields.anyOf({"Offset", "Position", "Origin"}));
    origin.resize(3);
    const auto axis = [&](std::size_t i) {
        return Vector{matrix[i * rank], matrix[i * rank + 1], matrix[i * rank + 2]};
    };
    return orient({axis(0), axis(1), axis(2)}, {origin[0], origin[1], origin[2]});
}

}  // namespace

bool startsAsMetaImage(std::string_view head) {
    if (head.starts_with(byteOrderMark)) head.remove_prefix(byteOrderMark.size());
    return head.starts_with("ObjectType") || head.starts_with("NDims");
}

Part readMetaImage(Input& input, const ReadOptions& options) {
    const HeaderFields fields = readFields(input);
    const std::vector<std::int64_t> lengths = fields.lengths("DimSize", "NDims");
    std::vector<double> spacings = parseNumbers(fields.anyOf({"ElementSpacing", "ElementSize"}));
    spacings.resize(lengths.size(), 1);

    Grid grid{{fields.integer("ElementNumberOfChannels", 1, 1), GridAxis::Role::components}};
    for (std::size_t i = 0; i < lengths.size(); ++i) grid.push_back({lengths[i], GridAxis::Role::space, spacings[i]});
    const Payload payload = payloadOf(fields, grid, input);

    Part part = arrange(grid, payload.type, readPayload(payload, input, options), options);
    part.alpha = payload.type == Type::u8 && part.channels() == 4;
    part.orientation = orientationOf(fields, lengths.size());
    part.format = format;
    return part;
}

}  // namespace cuscope::io
