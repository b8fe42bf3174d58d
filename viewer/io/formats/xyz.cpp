#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "viewer/io/cloud.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/formats/xyz_row.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/text_lines.hpp"

namespace cuscope::io {
namespace {

/// What a first pass finds, so that the second can fill a cloud of the right size.
struct Table {
    std::vector<Field> columns;
    bool named = false;
    char separator = ' ';
    std::int64_t preamble = 0;  ///< Lines before the first row, blank ones aside.
    std::int64_t rows = 0;
    std::optional<std::int64_t> claimedRows;  ///< PTS puts a count before each of its scans.
};

bool isComment(std::string_view line) {
    if (!line.starts_with('#')) return line.starts_with("//") || line.starts_with('%');
    // A row that starts with a spreadsheet's error value is a bad row.
    constexpr std::array<std::string_view, 6> errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    return std::ranges::none_of(errors, [&](std::string_view error) { return line.starts_with(error); });
}

/// A spreadsheet saves an empty row as its separators.
bool holdsNothing(std::string_view line) {
    return isComment(line) || line.find_first_not_of(",; \t\"") == std::string_view::npos;
}

/// A title may have numbers in it, but a row with a bad value must not pass for one.
bool looksLikeData(const Row& row) {
    const std::size_t numbers = row.countNumbers();
    return numbers >= 3 || 2 * numbers > row.cells().size();
}

/// The columns that a line names, or none unless x, y and z are among them.
std::vector<Field> namedColumns(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of("#/% \t"), line.size()));
    for (const char separator : Row::separators) {
        const Row row(line, separator);
        std::vector<Field> columns;
        for (const std::string_view cell : row.cells()) {
            const std::size_t unit = cell.find_first_of("([");
            if (unit != 0) columns.push_back({roleNamed(trimmed(cell.substr(0, unit)))});
        }
        if (hasCoordinates(columns)) return columns;
    }
    return {};
}

/// The customary orders: x y z i, x y z r g b, PTS's x y z i r g b, and the last two with normals after them.
std::vector<Field> customaryColumns(const Row& row) {
    std::vector<Field> columns{{Role::x}, {Role::y}, {Role::z}};
    const std::size_t count = row.cells().size();
    if (count != 6 && count != 9 && row.number(3)) columns.push_back({Role::intensity});
    const std::size_t next = columns.size();
    if (row.number(next) && row.number(next + 1) && row.number(next + 2)) {
        columns.insert(columns.end(), {{Role::red}, {Role::green}, {Role::blue}});
    }
    columns.resize(std::max(columns.size(), count));
    return columns;
}

/// Reads up to and including the first row.
Table readPreamble(TextLines& lines) {
    Table table;
    bool namedInComment = false;
    bool hasProse = false;
    for (; const std::optional<std::string_view> line = lines.next(); ++table.preamble) {
        if (const auto count = parseNumber<std::uint32_t>(*line)) {
            table.claimedRows = *count;
        } else if (std::vector<Field> columns = namedColumns(*line); !columns.empty()) {
            table.columns = std::move(columns);
            namedInComment = isComment(*line);
        } else if (holdsNothing(*line)) {
            continue;
        } else if (const Row row = Row::guess(*line); looksLikeData(row)) {
            // A comment may only happen to speak of x, y and z.
            table.named = namedInComment ? table.columns.size() == row.cells().size() : !table.columns.empty();
            if (!table.named) table.columns = customaryColumns(row);
            table.separator = row.separator();
            table.rows = 1;
            return table;
        } else {
            hasProse = true;
        }
    }
    if (table.columns.empty() && hasProse) {
        throw InputError(
            "unknown format: no line of it is x, y and z as UTF-8 text; --raw reads a dump with no header");
    }
    if (table.columns.empty()) table.columns = {{Role::x}, {Role::y}, {Role::z}};
    return table;
}

Table survey(Input& input) {
    TextLines lines(input, "text");
    Table table = readPreamble(lines);
    while (const std::optional<std::string_view> line = lines.next()) {
        if (const auto count = table.claimedRows ? parseNumber<std::uint32_t>(*line) : std::nullopt) {
            *table.claimedRows += *count;
        } else if (!holdsNothing(*line)) {
            ++table.rows;
        }
    }
    if (table.claimedRows > table.rows) {
        throw InputError(fmt::format("the file is truncated: it ends at point {} of the {} that it counts",
                                     table.rows + 1, *table.claimedRows));
    }
    return table;
}

/// Unnamed columns may as well be normals or times. They are colours if they are all bytes, and not all 0 or 1.
class ColourEvidence {
public:
    void add(double value) {
        allBytes_ = allBytes_ && value >= 0 && value <= 255 && value == std::floor(value);
        aboveOne_ = aboveOne_ || value > 1;
    }
    bool convincing() const { return allBytes_ && aboveOne_; }

private:
    bool allBytes_ = true;
    bool aboveOne_ = false;
};

}  // namespace

Part readXyz(Input& input, const ReadOptions& options) {
    const Table table = survey(input);
    Cloud cloud(table.columns, table.rows, options);
    const std::vector<Field>& columns = cloud.fields();
    // Cells that are empty at the end of a row do not count, and do no harm in a named column that is not kept.
    std::size_t needed = columns.size();
    while (table.named && columns[needed - 1].role == Role::none) --needed;

    TextLines lines(input, "text");
    for (std::int64_t i = 0; i < table.preamble; ++i) lines.required();
    Row row({}, table.separator);
    ColourEvidence colours;
    for (std::int64_t point = 0; point < table.rows;) {
        const std::string_view line = lines.required();
        if (holdsNothing(line) || (table.claimedRows && parseNumber<std::uint32_t>(line))) continue;
        row.assign(line);
        if (row.cells().size() < needed || row.cells().size() > columns.size()) {
            lines.fail(fmt::format("{} is not a row of {} values", quote(line), columns.size()));
        }
        for (std::size_t column = 0; column < needed; ++column) {
            const Role role = columns[column].role;
            if (role == Role::none) continue;
            const std::optional<double> value = row.number(column);
            if (!value)
                lines.fail(fmt::format("{} in column {} is not a number", quote(row.cells()[column]), column + 1));
            if (role > Role::intensity) colours.add(*value);
            cloud.set(point, role, *value);
        }
        ++point;
    }
    Part part = cloud.finish(table.named ? "text points, by column name" : "text points");
    if (!table.named && !colours.convincing()) part.colours.reset();
    return part;
}

}  // namespace cuscope::io
