#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/formats/slicer_segments.hpp"
#include "viewer/io/geometry.hpp"
#include "viewer/io/grid.hpp"
#include "viewer/io/header_fields.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/payload.hpp"
#include "viewer/io/units.hpp"

namespace cuscope::io {
namespace {

using Role = GridAxis::Role;

constexpr std::string_view format = "NRRD";

struct Header {
    HeaderFields fields{format};
    HeaderFields keys{format};  ///< The `key:=value` pairs, which the format leaves to applications.
    std::vector<std::string> dataFiles;
};

Header readHeader(Input& input) {
    HeaderText text(input, format);
    text.line();
    Header header;
    while (input.remaining() > 0) {
        const std::string line = text.looseLine();
        if (trimmed(line).empty() && input.remaining() > 0) return header;
        const std::size_t colon = line.find(':');
        if (trimmed(line).starts_with('#') || (colon == std::string::npos && input.remaining() == 0)) continue;
        if (colon == std::string::npos) throwDamaged(format, fmt::format("{} is not a field", quote(line)));

        const bool isKey = line[colon + 1] == '=';
        (isKey ? header.keys : header.fields).set(line.substr(0, colon), line.substr(colon + (isKey ? 2 : 1)));
        if (header.dataFiles.empty() && !header.fields["data file"].empty()) {
            header.dataFiles = dataFileNames(header.fields["data file"], input);
        }
    }
    if (header.dataFiles.empty()) throwTruncated();
    return header;
}

/// `spellings` has a bar between each two.
bool isOneOf(std::string_view word, std::string_view spellings) {
    const std::vector<std::string_view> all = split(spellings, "|");
    return std::find(all.begin(), all.end(), lowerCase(word)) != all.end();
}

Type typeOf(const HeaderFields& fields) {
    constexpr std::array<std::pair<Type, std::string_view>, 10> types{{
        {Type::i8, "signed char|int8|int8_t"},
        {Type::u8, "uchar|unsigned char|uint8|uint8_t"},
        {Type::i16, "short|short int|signed short|signed short int|int16|int16_t"},
        {Type::u16, "ushort|unsigned short|unsigned short int|uint16|uint16_t"},
        {Type::i32, "int|signed int|int32|int32_t"},
        {Type::u32, "uint|unsigned int|uint32|uint32_t"},
        {Type::i64, "longlong|long long|long long int|signed long long|signed long long int|int64|int64_t"},
        {Type::u64, "ulonglong|unsigned long long|unsigned long long int|uint64|uint64_t"},
        {Type::f32, "float"},
        {Type::f64, "double"},
    }};
    for (const auto& [type, spellings] : types) {
        if (isOneOf(fields.required("type"), spellings)) return type;
    }
    fields.throwUnknownValue("type");
}

Payload payloadOf(const Header& header, const Grid& grid) {
    const HeaderFields& fields = header.fields;
    Payload payload{.type = typeOf(fields), .count = sampleCount(grid), .files = header.dataFiles};
    const std::string_view encoding = fields.required("encoding");
    if (isOneOf(encoding, "ascii|text|txt")) {
        payload.notation = Payload::Notation::decimal;
    } else if (isOneOf(encoding, "hex")) {
        payload.notation = Payload::Notation::hexadecimal;
    } else if (isOneOf(encoding, "gzip|gz")) {
        payload.compression = Compression::zlib;
    } else if (isOneOf(encoding, "bzip2|bz2")) {
        payload.compression = Compression::bzip2;
    } else if (!isOneOf(encoding, "raw")) {
        fields.throwUnknownValue("encoding");
    }
    if (!fields["endian"].empty() && !isOneOf(fields["endian"], "little|big")) fields.throwUnknownValue("endian");
    if (isOneOf(fields["endian"], "big")) payload.order = std::endian::big;

    payload.skippedLines = fields.integer("line skip", 0, 0);
    (payload.compression == Compression::none ? payload.skippedBytes : payload.skippedUnpackedBytes) =
        fields.integer("byte skip", Payload::atEnd, 0);
    return payload;
}

/// The word at `index` of a list that may be short or absent.
std::string_view wordAt(std::string_view list, std::size_t index) {
    const std::vector<std::string_view> words = split(list, " \t,");
    return index < words.size() ? words[index] : std::string_view();
}

/// Millimetres in the unit at `index` of a list of quoted ones. An unknown unit counts as a millimetre.
double unitAt(std::string_view list, std::size_t index) {
    const std::vector<std::string_view> unquoted = split(wordAt(list, index), "\"");
    return unquoted.empty() ? 1 : usableSpacing(millimetresIn(unquoted.front()));
}

/// A field such as `none (1,0,0) (0,2,0)`, in millimetres. A time coordinate is dropped.
std::vector<std::optional<Vector>> vectorsOf(const HeaderFields& fields, std::string_view name) {
    std::vector<std::optional<Vector>> vectors;
    for (std::string_view rest = fields[name]; !rest.empty();) {
        const bool isVector = rest.starts_with('(');
        const std::string_view item = rest.substr(0, rest.find_first_of(isVector ? ")" : " \t"));
        rest = trimmed(rest.substr(std::min(item.size() + 1, rest.size())));
        std::vector<double> numbers = parseNumbers(item, "(, \t");
        numbers.resize(3);
        for (std::size_t i = 0; i < 3; ++i) numbers[i] *= unitAt(fields["space units"], i);
        const Vector vector{numbers[0], numbers[1], numbers[2]};
        vectors.push_back(isVector && std::isfinite(norm(vector)) ? std::optional(vector) : std::nullopt);
    }
    return vectors;
}

std::optional<Role> roleOfKind(std::string_view kind) {
    if (kind.empty() || isOneOf(kind, "???|none")) return std::nullopt;
    if (isOneOf(kind, "domain|space")) return Role::space;
    if (isOneOf(kind, "time")) return Role::time;
    return isOneOf(kind, "list") ? Role::list : Role::components;
}

/// With no kinds and no directions, a short first axis is channels if it alone has no spacing, or is one too many.
bool startsWithChannels(const std::vector<std::int64_t>& lengths, const std::vector<double>& spacings) {
    if (lengths.size() < 3 || lengths[0] > 4) return false;
    if (spacings.size() > 1) return std::isnan(spacings[0]) && !std::isnan(spacings[1]);
    return lengths.size() > 3 && *std::min_element(lengths.begin() + 1, lengths.end()) > 4;
}

Grid gridOf(const HeaderFields& fields) {
    constexpr std::size_t mostAxes = 16;  // As in Teem.
    const std::vector<std::int64_t> lengths = fields.lengths("sizes", "dimension");
    if (lengths.size() > mostAxes) fields.throwUnknownValue("sizes");
    const std::vector<double> spacings = parseNumbers(fields["spacings"]);
    std::vector<std::optional<Vector>> directions = vectorsOf(fields, "space directions");
    directions.resize(lengths.size());
    const bool placed = std::any_of(directions.begin(), directions.end(), [](const auto& d) { return d.has_value(); });

    Grid grid;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const std::optional<Vector>& direction = directions[i];
        const bool spatial = placed ? direction.has_value() : i > 0 || !startsWithChannels(lengths, spacings);
        const Role unnamed = spatial ? Role::space : i >= 3 ? Role::time : Role::list;
        GridAxis axis{lengths[i], roleOfKind(wordAt(fields["kinds"], i)).value_or(unnamed)};
        if (placed && !direction && axis.role == Role::space) axis.role = unnamed;
        if (i < spacings.size()) axis.spacing = spacings[i] * unitAt(fields["units"], i);
        if (direction) axis.spacing = norm(*direction);
        grid.push_back(axis);
    }
    return grid;
}

std::optional<Orientation> orientationOf(const HeaderFields& fields, const Grid& grid) {
    constexpr std::array<std::pair<Vector, std::string_view>, 3> spaces{{
        {fromLps, "left-posterior-superior|lps|left-posterior-superior-time|lpst"},
        {fromLas, "left-anterior-superior|las|left-anterior-superior-time|last"},
        {fromRas, "right-anterior-superior|ras|right-anterior-superior-time|rast"},
    }};
    const std::vector<std::optional<Vector>> directions = vectorsOf(fields, "space directions");
    std::vector<Vector> axes;
    for (std::size_t i = 0; i < std::min(grid.size(), directions.size()); ++i) {
        if (grid[i].role == Role::space) axes.push_back(directions[i].value_or(Vector{}));
    }
    if (axes.size() < 2) return std::nullopt;
    const std::vector<std::optional<Vector>> origin = vectorsOf(fields, "space origin");
    for (const auto& [signs, spellings] : spaces) {
        if (!isOneOf(fields["space"], spellings)) continue;
        // A single slice gets the normal that makes it right-handed in LPS, where LAS is a mirror image.
        const Vector third = axes.size() > 2 ? axes[2] : scaled(cross(axes[0], axes[1]), signs[0] * signs[1]);
        return orient({axes[0], axes[1], third}, origin.empty() ? Vector{} : origin[0].value_or(Vector{}), signs);
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::filesystem::path> nrrdDataFiles(Input& input) {
    return pathsBeside(input, readHeader(input).dataFiles);
}

Part readNrrd(Input& input, const ReadOptions& options) {
    const Header header = readHeader(input);
    const Grid grid = gridOf(header.fields);
    const Payload payload = payloadOf(header, grid);

    Part part = arrange(grid, payload.type, readPayload(payload, input, options), options);
    part.alpha = part.channels() == 4 && lowerCase(header.fields["kinds"]).find("rgba-color") != std::string::npos;
    part.orientation = orientationOf(header.fields, grid);
    part.format = format;
    return withSlicerSegments(std::move(part), header.keys, options);
}

}  // namespace cuscope::io
