// Wavefront OBJ: its vertices with any colours, and its faces. Normals, textures and materials are left out.
#include <cuscope/error.hpp>

#include "viewer/io/faces.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

using Vertex = std::array<double, 6>;

/// The next statement without its comment. A backslash at the end of a line continues it.
bool readStatement(TextLines& lines, std::string& statement) {
    statement.clear();
    while (const std::optional<std::string_view> line = lines.next()) {
        statement += line->substr(0, line->find('#'));
        if (!statement.ends_with('\\')) return true;
        statement.back() = ' ';
    }
    return !statement.empty();
}

/// A fourth number alone is a weight. A vertex with no colour is light grey.
Vertex parseVertex(std::span<const std::string_view> words, const TextLines& lines) {
    if (words.size() < 3) lines.fail("a vertex needs x, y and z");
    Vertex vertex{0, 0, 0, 0.8, 0.8, 0.8};
    for (std::size_t i = 0; i < (words.size() < 6 ? 3 : 6); ++i) {
        const std::optional<double> number = parseNumber<double>(words[i]);
        if (!number) lines.fail(quote(words[i]) + " is not a number");
        vertex[i] = *number;
    }
    return vertex;
}

/// Vertices are counted from 1, or if the index is negative, back from the last one so far.
std::int64_t parseCorner(std::string_view word, std::int64_t verticesSoFar, const TextLines& lines) {
    const std::optional<std::int64_t> index = parseNumber<std::int64_t>(word.substr(0, word.find('/')));
    if (!index) lines.fail(quote(word) + " is not the index of a vertex");
    return *index < 0 ? verticesSoFar + *index : *index - 1;
}

}  // namespace

Part readObj(Input& input, const ReadOptions& options) {
    TextLines lines(input, "OBJ");
    std::vector<Vertex> vertices;
    Faces faces(options);
    bool hasColours = false;
    for (std::string statement; readStatement(lines, statement);) {
        const std::vector<std::string_view> words = split(statement);
        if (words.empty()) continue;
        const std::span arguments = std::span(words).subspan(1);
        if (words[0] == "v") {
            vertices.push_back(parseVertex(arguments, lines));
            hasColours |= arguments.size() >= 6;
            checkSizeLimit(3 * std::ssize(vertices) * sizeOf(Type::f64), options);
        } else if (words[0] == "f") {
            if (arguments.size() < 3) lines.fail("a face needs three vertices");
            Index corners;
            for (const std::string_view word : arguments)
                corners.push_back(parseCorner(word, std::ssize(vertices), lines));
            faces.add(corners);
        }
    }
    if (vertices.empty()) throw InputError("the OBJ file has no vertices");

    std::vector<Field> fields = leadingCoordinates(Type::f64, 3);
    if (hasColours) fields.insert(fields.end(), {{Role::red}, {Role::green}, {Role::blue}});
    Cloud cloud(fields, std::ssize(vertices), options);
    for (std::int64_t point = 0; point < cloud.points(); ++point) {
        for (std::size_t i = 0; i < fields.size(); ++i) cloud.set(point, fields[i].role, vertices[point][i]);
    }
    return faces.attachTo(cloud.finish("OBJ"));
}

}  // namespace cuscope::io
