#include <cuscope/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "viewer/io/cloud.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/formats/xyz_table.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

/// The values of one row, by role.
using Values = std::array<double, static_cast<int>(Role::none)>;

/// Lines to which the same thing happened.
class Tally {
public:
    void add(std::int64_t line) {
        if (count_++ == 0) first_ = line;
    }

    void report(std::string_view what, std::vector<std::string>& notes) const {
        if (count_ == 0) return;
        const std::string others = count_ > 1 ? fmt::format(" and {} more", count_ - 1) : "";
        notes.push_back(fmt::format("line {}{}: {}", first_, others, what));
    }

private:
    std::int64_t count_ = 0;
    std::int64_t first_ = 0;
};

/// A total is never a point. A statistic's name could also be a point's, so it counts only at the end of the table.
enum class Summary { none, total, statistic };

Summary summaryIn(std::string_view line, char separator) {
    static const std::vector<std::string_view> totals =
        split("total,totals,subtotal,grand total,sum,summe,gesamt,somme,totale,totaal,suma", ",");
    static const std::vector<std::string_view> statistics =
        split("mean,average,avg,median,min,minimum,max,maximum,count,sd,std,stdev,std dev,mittelwert,moyenne", ",");
    const std::size_t start = line.find_first_not_of(",; \t\"");
    if (start == std::string_view::npos || line[start] < 'A') return Summary::none;
    line.remove_prefix(start);
    const std::array<char, 4> ends{separator, '\t', '"', ':'};
    const std::string label = lowerCase(trimmed(line.substr(0, line.find_first_of(ends.data(), 0, ends.size()))));
    if (std::ranges::count(totals, label) > 0) return Summary::total;
    return std::ranges::count(statistics, label) > 0 ? Summary::statistic : Summary::none;
}

/// The rows that are points, which a first pass counts so that the second can fill a cloud of the right size.
std::int64_t countPoints(Input& input, const Table& table) {
    std::optional<std::int64_t> claimed = table.claimedRows;
    std::int64_t rows = 0;
    std::int64_t statisticsAtEnd = 0;
    bool statisticsAreNames = false;
    TableLines lines(input);
    while (const std::optional<std::string_view> line = lines.next()) {
        if (table.firstLine == 0 || lines.number() < table.firstLine) continue;
        if (!table.isRow(*line)) {
            if (claimed) *claimed += parseNumber<std::uint32_t>(trimmed(*line)).value_or(0);
        } else if (const Summary summary = summaryIn(*line, table.separator); summary != Summary::total) {
            ++rows;
            statisticsAreNames = statisticsAreNames || (summary == Summary::none && statisticsAtEnd > 0);
            statisticsAtEnd = summary == Summary::statistic ? statisticsAtEnd + 1 : 0;
        }
    }
    if (claimed > rows) {
        throw InputError(
            fmt::format("the file is truncated: it ends at point {} of the {} that it counts", rows + 1, *claimed));
    }
    return statisticsAreNames || statisticsAtEnd == rows ? rows : rows - statisticsAtEnd;
}

/// Recognises a row of totals that has no label.
class ColumnSums {
public:
    void add(const Values& values) {
        for (int axis = 0; axis < 3; ++axis) {
            if (!std::isfinite(values[axis])) continue;
            sums_[axis] += values[axis];
            largest_[axis] = std::max(largest_[axis], std::abs(values[axis]));
        }
    }

    /// A point may equal the sums by chance, but not while it also lies far outside all the others.
    bool areIn(const Values& values) const {
        bool outside = false;
        for (int axis = 0; axis < 3; ++axis) {
            const double tolerance = 1e-4 * std::max(std::abs(sums_[axis]), largest_[axis]);
            if (!(std::abs(values[axis] - sums_[axis]) <= tolerance)) return false;
            outside = outside || std::abs(sums_[axis]) > 2 * largest_[axis];
        }
        return outside;
    }

private:
    std::array<double, 3> sums_{};
    std::array<double, 3> largest_{};
};

/// Refuses a table that has both points and commas in its numbers, if one of them could separate thousands.
class DecimalMarks {
public:
    void add(std::string_view number, const TableLines& lines) {
        const auto mark = std::ranges::find_if(number, [](char c) { return c == '.' || c == ','; });
        if (mark == number.end()) return;
        (*mark == '.' ? points_ : commas_) = true;
        if (doubtful_.empty() && number.end() - mark == 4) {
            const int thousands = std::abs(parseNumber<std::int16_t>({number.begin(), mark}).value_or(0));
            if (thousands > 0 && thousands < 1000) doubtful_ = number;
        }
        if (points_ && commas_ && !doubtful_.empty()) {
            lines.fail(
                fmt::format("the numbers have both points and commas, so {} is unclear; save the table "
                            "with no thousands separators",
                            quote(doubtful_)));
        }
    }

private:
    bool points_ = false;
    bool commas_ = false;
    std::string doubtful_;
};

/// Turns lines into values, with NaN for those that are missing.
class RowParser {
public:
    RowParser(const Table& table, const std::vector<Field>& fields)
        : table_(table), fields_(fields), row_({}, table.separator), needed_(table.columns.size()) {
        // A row may leave out the columns at its end that are not kept, if a header says which those are.
        while (table.named && fields[needed_ - 1].role == Role::none) --needed_;
    }

    Values parse(std::string_view line, const TableLines& lines) {
        table_.split(line, row_);
        if (row_.width() < needed_ || row_.cells().size() > table_.columns.size()) {
            lines.fail(fmt::format("{} is not a row of {} values", quote(trimmed(line)), table_.columns.size()));
        }
        Values values{};
        bool whole = true;
        for (std::size_t column = 0; column < needed_; ++column) {
            if (fields_[column].role == Role::none) continue;
            const std::string_view cell = row_.cell(column);
            const std::optional<double> value = row_.number(column);
            if (!value && !isMissing(cell)) {
                lines.fail(fmt::format("{} in column {} is not a number", quote(cell), column + 1));
            }
            if (value && table_.separator != ',') marks_.add(cell, lines);
            values[static_cast<int>(fields_[column].role)] = value.value_or(NAN);
            whole = whole && value;
        }
        if (!whole) incomplete_.add(lines.number());
        return values;
    }

    /// True for a comment that would be a row but for its mark, which may belong to a name.
    bool isRowInComment(std::string_view line) {
        table_.split(line, row_);
        return table_.headerLine > 0 && row_.width() == table_.columns.size() && row_.countNumbers() >= 3;
    }

    const Tally& incomplete() const { return incomplete_; }

private:
    const Table& table_;
    const std::vector<Field>& fields_;
    Row row_;
    std::size_t needed_;
    DecimalMarks marks_;
    Tally incomplete_;
};

}  // namespace

Part readXyz(Input& input, const ReadOptions& options) {
    const Table table = layoutOfTable(input);
    std::vector<Field> fields = table.columns;
    if (!hasCoordinates(fields)) fields.push_back({Role::z});
    Cloud cloud(fields, countPoints(input, table), options);

    RowParser parser(table, cloud.fields());
    ColumnSums sums;
    ColourEvidence colours;
    Tally subheadings;
    Tally summaries;
    Tally comments;
    std::int64_t point = 0;
    TableLines lines(input);
    while (const std::optional<std::string_view> line = lines.next()) {
        if (!table.isRow(*line)) {
            if (lines.number() > table.headerLine && parser.isRowInComment(*line)) comments.add(lines.number());
        } else if (table.firstLine == 0 || lines.number() < table.firstLine) {
            if (table.headerLine == 0 || lines.number() <= table.headerLine) continue;
            if (table.firstLine == 0) lines.fail(quote(*line) + " has no numbers under x, y and z");
            subheadings.add(lines.number());
        } else if (point == cloud.points() || summaryIn(*line, table.separator) == Summary::total) {
            summaries.add(lines.number());
        } else if (const Values values = parser.parse(*line, lines);
                   point + 1 == cloud.points() && sums.areIn(values)) {
            summaries.add(lines.number());
            cloud.dropLastPoint();
        } else {
            for (const Field& field : cloud.fields()) {
                if (field.role != Role::none) cloud.set(point, field.role, values[static_cast<int>(field.role)]);
            }
            constexpr int red = static_cast<int>(Role::red);
            colours.add({values[red], values[red + 1], values[red + 2]});
            sums.add(values);
            ++point;
        }
    }

    Part part = cloud.finish(table.named ? "text points, by column name" : "text points");
    const std::string extension = extensionOf(input.path());
    if (!table.named && extension != ".xyzrgb" && (extension == ".xyzn" || !colours.convincing())) part.colours.reset();

    std::vector<std::string> notes = table.notes;
    subheadings.report("left out, with no numbers under x, y and z", notes);
    parser.incomplete().report("a cell that is empty or an error is read as NaN", notes);
    summaries.report("left out as totals or statistics", notes);
    comments.report("left out as a comment", notes);
    part.note = fmt::format("{}", fmt::join(notes, "; "));
    return part;
}

}  // namespace cuscope::io
