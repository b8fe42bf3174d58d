#include "viewer/io/formats/xyz_table.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "viewer/io/formats/xyz_columns.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

using Names = std::vector<std::string_view>;

constexpr std::string_view howToName = "a header line with x, y and z says which columns to read";

std::string_view withoutCommentMark(std::string_view line) {
    line = trimmed(line);
    return line.substr(std::min(line.find_first_not_of("#/% "), line.size()));
}

/// A line before the rows that may name their columns.
struct Header {
    Header(std::string_view line, char separator)
        : inComment(isComment(line)),
          row(inComment ? withoutCommentMark(line) : line, separator),
          names(namesIn(row)),
          columns(columnsNamed(names)) {}

    void dropEmptyNames() {
        std::erase(names, std::string_view());
        columns = columnsNamed(names);
    }

    void resize(std::size_t count) {
        names.resize(count);
        columns.resize(count);
    }

    bool fits(const Row& first) const { return first.cells().size() <= names.size() && names.size() <= first.width(); }

    bool inComment;
    Row row;
    Names names;
    std::vector<Field> columns;
};

std::optional<Header> headerNamingCoordinates(std::string_view line) {
    for (const char separator : Row::separators) {
        if (Header header(line, separator); hasCoordinates(header.columns)) return header;
    }
    return std::nullopt;
}

std::size_t columnOf(Role role, const std::vector<Field>& columns) {
    return std::ranges::find(columns, role, &Field::role) - columns.begin();
}

/// A spreadsheet saves an empty row as its separators.
bool holdsNothing(std::string_view line) {
    return isComment(line) || line.find_first_not_of(",; \t\"") == std::string_view::npos;
}

/// A title may have numbers in it, but a row with a bad value must not pass for one.
bool looksLikeData(const Row& row) {
    const std::size_t values = row.countNumbers() + std::ranges::count_if(row.cells(), isErrorValue);
    const std::size_t filled = row.cells().size() - std::ranges::count_if(row.cells(), isMissing) +
                               std::ranges::count_if(row.cells(), isErrorValue);
    return values >= 3 || 2 * values > filled;
}

/// The line as the table's first row, unless it is a title or a row of units.
std::optional<Row> asFirstRow(std::string_view line, const std::optional<Header>& header) {
    if (header) {
        Row row(line, header->row.separator());
        const auto isValue = [&](Role role) {
            const std::size_t column = columnOf(role, header->columns);
            return row.number(column) || isErrorValue(row.cell(column));
        };
        const auto isAbsent = [&](Role role) { return isMissing(row.cell(columnOf(role, header->columns))); };
        constexpr std::array<Role, 3> axes{Role::x, Role::y, Role::z};
        const bool isPoint =
            std::ranges::any_of(axes, isValue) || (std::ranges::all_of(axes, isAbsent) && row.countNumbers() > 0);
        if (header->fits(row) && isPoint && (!header->inComment || looksLikeData(row))) return row;
    }
    Row row = Row::guess(line);
    return looksLikeData(row) ? std::optional(std::move(row)) : std::nullopt;
}

/// Columns that have no names pandas calls 0, 1, 2 and so on, after any index. With no index they could be a point,
/// so the row after them must be written otherwise.
bool isPandasHeader(const Row& row, Input& input, std::int64_t line) {
    const std::size_t first = !row.number(0) && isIndexName(row.cell(0)) ? 1 : 0;
    if (row.cells().size() < first + 3) return false;
    for (std::size_t column = first; column < row.cells().size(); ++column) {
        if (row.cell(column) != std::to_string(column - first)) return false;
    }
    if (row.separator() == ' ') return false;
    if (first > 0) return true;

    const std::int64_t position = input.position();
    TableLines lines(input);
    std::optional<std::string_view> text = lines.next();
    while (text && lines.number() <= line) text = lines.next();
    const Row next(text.value_or(""), row.separator());
    input.seek(position);
    const auto hasFraction = [](std::string_view cell) { return cell.find_first_of(".,") != std::string_view::npos; };
    return std::ranges::count_if(next.cells(), hasFraction) >= 3;
}

/// What the first column holds, in a table whose header does not say.
struct FirstColumn {
    bool labels = true;                    ///< It has no number.
    bool counts = true;                    ///< It goes up by one from row to row, and there are at least three.
    std::array<bool, 3> fractionsAfter{};  ///< For each of the next three columns.
};

FirstColumn inspectFirstColumn(Input& input, const Table& table) {
    FirstColumn first;
    TableLines lines(input);
    Row row({}, table.separator);
    std::int64_t rows = 0;
    std::int64_t start = 0;
    while (const std::optional<std::string_view> line = lines.next()) {
        if (lines.number() < table.firstLine || !table.isRow(*line)) continue;
        table.split(*line, row);
        const std::optional<std::uint32_t> index = parseNumber<std::uint32_t>(row.cell(0));
        // A row of totals neither counts nor breaks the count.
        if (rows >= 3 && first.counts && !row.number(0)) continue;
        if (rows == 0) start = index.value_or(0);
        first.counts = first.counts && index == start + rows;
        first.labels = first.labels && !row.number(0);
        if (!first.counts && !first.labels) break;
        for (std::size_t i = 0; i < 3; ++i) {
            const double value = row.number(i + 1).value_or(0);
            first.fractionsAfter[i] = first.fractionsAfter[i] || value > std::floor(value);
        }
        ++rows;
    }
    first.counts = first.counts && rows >= 3;
    return first;
}

/// The customary orders: x y z i, x y z r g b, PTS's x y z i r g b, and the last two with normals after them.
std::vector<Field> customaryColumns(const Row& row, std::size_t skipped) {
    std::vector<Field> columns(skipped);
    columns.insert(columns.end(), {{Role::x}, {Role::y}, {Role::z}});
    const auto isValue = [&](std::size_t column) { return row.number(column) || isErrorValue(row.cell(column)); };
    const std::size_t count = row.cells().size() - skipped;
    if (count != 6 && count != 9 && isValue(columns.size())) columns.push_back({Role::intensity});
    const std::size_t next = columns.size();
    if (isValue(next) && isValue(next + 1) && isValue(next + 2)) {
        columns.insert(columns.end(), {{Role::red}, {Role::green}, {Role::blue}});
    }
    columns.resize(std::max(columns.size(), row.cells().size()));
    return columns;
}

/// For a header with x and y but no z.
void nameFlatColumns(Table& table, const Header& header, const Row& first) {
    table.columns = header.columns;
    table.named = true;
    const std::size_t next = std::max(columnOf(Role::x, table.columns), columnOf(Role::y, table.columns)) + 1;
    const bool arrayAxes = header.names[next - 1].ends_with("-1");
    if (!arrayAxes && next < table.columns.size() && table.columns[next].role == Role::none && first.number(next)) {
        table.columns[next].role = Role::z;
        table.notes.push_back(fmt::format("no column is named z, so {} was taken for it", quote(header.names[next])));
    } else {
        table.notes.emplace_back("no column is named z, so z is 0");
    }
}

/// For a table with no header, or with `names` that are not those of coordinates.
void placeColumns(Table& table, Input& input, const Names& names, const Row& first) {
    std::size_t skipped = std::ranges::find_if_not(names, isIndexName) - names.begin();
    if (skipped == names.size()) skipped = 0;
    if (skipped > 0 && names.size() < skipped + 3) {
        throw InputError(fmt::format("its column {} is an index, and no three columns follow it; {}",
                                     quote(names[skipped - 1]), howToName));
    }
    bool doubtful = names.size() > 3 && names[skipped] != "0";
    if (skipped == 0 && first.cells().size() > 3) {
        const FirstColumn column = inspectFirstColumn(input, table);
        if (column.labels || (column.counts && std::ranges::count(column.fractionsAfter, true) == 3)) skipped = 1;
        doubtful = doubtful || column.counts;
    }
    table.columns = customaryColumns(first, skipped);
    table.columns.resize(std::max(table.columns.size(), names.size()));
    if (doubtful) {
        table.notes.push_back(
            fmt::format("columns {} to {} were taken as x, y and z; {}", skipped + 1, skipped + 3, howToName));
    }
}

/// True if empty cells come from tabs that line up the columns, and are not columns themselves.
bool linesUpWithTabs(const Header& header, const Row& first) {
    if (header.row.separator() != '\t') return !header.fits(first);
    bool afterName = false;
    for (std::size_t column = 0; column < header.names.size(); ++column) {
        const bool gap = afterName && header.names[column].empty();
        if (gap && (first.cell(column).empty() || !header.fits(first))) return true;
        afterName = afterName || !header.names[column].empty();
    }
    return first.width() < header.names.size();
}

/// True if the header, which names x, y and z, is that of these rows. A comment or a title may only speak of them.
bool useHeader(Table& table, Input& input, Header& header, Row& first) {
    // The last columns may have no names.
    const std::size_t unnamed = header.row.width() - header.row.cells().size();
    header.resize(std::clamp(first.cells().size(), header.names.size(), header.names.size() + unnamed));
    if (linesUpWithTabs(header, first)) {
        if (header.row.separator() == '\t') header.dropEmptyNames();
        table.alignedByTabs = table.separator == '\t';
    }
    if (table.alignedByTabs) first.dropEmptyCells();

    // R leaves the column of row names out of the header.
    if (first.cells().size() == header.names.size() + 1) {
        const FirstColumn column = inspectFirstColumn(input, table);
        if (column.labels || (column.counts && !header.inComment)) {
            header.names.insert(header.names.begin(), "");
            header.columns.insert(header.columns.begin(), Field{});
            if (column.counts) table.notes.emplace_back("the first column has no name, and was taken as an index");
        }
    }
    const bool isTitle = header.row.separator() == ' ' && first.width() <= columnOf(Role::z, header.columns);
    if (!header.fits(first) && (header.inComment || isTitle)) return false;
    // Other columns may be the position, where these were only the first to look like a vector.
    if (const std::size_t x = columnOf(Role::x, header.columns);
        x + 6 <= header.columns.size() && header.columns[x].rank < 0) {
        table.notes.push_back(fmt::format("the column {} was taken as x; {}", quote(header.names[x]), howToName));
    }
    table.columns = header.columns;
    table.named = true;
    return true;
}

void findColumns(Table& table, Input& input, std::optional<Header>& header, std::string_view above, Row& first) {
    table.separator = first.separator();
    if (header && useHeader(table, input, *header, first)) return;

    Header other(above, table.separator);
    if (other.fits(first) && !other.names.empty()) {
        if (!other.inComment && other.row.number(0) && table.notes.empty())
            table.notes.push_back(fmt::format("the line {} was taken as a header", quote(above)));
        const std::size_t count = other.columns.size();
        if (columnOf(Role::x, other.columns) < count && columnOf(Role::y, other.columns) < count) {
            return nameFlatColumns(table, other, first);
        }
        // Words between spaces may be a title that happens to have as many.
        if (table.separator != ' ' ||
            (other.names.size() > 3 && !other.inComment && first.cell(0).find('.') == std::string_view::npos)) {
            return placeColumns(table, input, other.names, first);
        }
    }
    table.alignedByTabs = table.separator == '\t' && std::ranges::count(first.cells(), "") > 0;
    if (table.alignedByTabs) first.dropEmptyCells();
    placeColumns(table, input, {}, first);
}

}  // namespace

void Table::split(std::string_view line, Row& row) const {
    row.assign(line);
    if (alignedByTabs || (separator == '\t' && row.cells().size() > columns.size() && !columns.empty())) {
        row.dropEmptyCells();
    }
}

bool Table::isRow(std::string_view line) const {
    return !holdsNothing(line) && !(claimedRows && parseNumber<std::uint32_t>(trimmed(line)));
}

Table layoutOfTable(Input& input) {
    Table table;
    TableLines lines(input);
    std::optional<Header> header;
    std::string above;  // The last line that could be a header.
    bool hasProse = false;
    while (const std::optional<std::string_view> line = lines.next()) {
        if (const auto count = parseNumber<std::uint32_t>(trimmed(*line))) {
            table.claimedRows = *count;
        } else if (std::optional<Header> named = headerNamingCoordinates(*line)) {
            header = std::move(named);
            table.headerLine = lines.number();
        } else if (holdsNothing(*line)) {
            if (isComment(*line) && !hasProse) above = *line;
        } else if (std::optional<Row> row = asFirstRow(*line, header); !row) {
            above = *line;
            hasProse = true;
        } else if (!header && !hasProse && isPandasHeader(*row, input, lines.number())) {
            if (row->number(0)) table.notes.push_back(fmt::format("line {} was taken as a header", lines.number()));
            above = *line;
            hasProse = true;
        } else {
            table.firstLine = lines.number();
            findColumns(table, input, header, above, *row);
            return table;
        }
    }
    if (!header && hasProse) {
        throw InputError(
            "unknown format: no line of it is x, y and z as UTF-8 text; --raw reads a dump with no header");
    }
    table.columns = header ? header->columns : std::vector<Field>{{Role::x}, {Role::y}, {Role::z}};
    if (header) table.separator = header->row.separator();
    return table;
}

}  // namespace cuscope::io
