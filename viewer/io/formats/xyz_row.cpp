#include "viewer/io/formats/xyz_row.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

constexpr std::size_t longestRow = 1 << 20;

bool hasOddQuotes(std::string_view line) {
    return line.find('"') != std::string_view::npos && std::ranges::count(line, '"') % 2 == 1;
}

}  // namespace

bool isErrorValue(std::string_view cell) {
    if (!cell.starts_with('#')) return cell.starts_with("Err:");
    if (cell == "#N/A" || cell == "#NV" || cell == "#N/D" || cell == "#N/B") return true;
    const bool capitals = std::ranges::none_of(cell, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
    return capitals && cell.size() > 3 && (cell.ends_with('!') || cell.ends_with('?'));
}

bool isMissing(std::string_view cell) {
    static const std::vector<std::string_view> words = split("na n/a <na> null none missing - --");
    return cell.empty() || isErrorValue(cell) || std::ranges::count(words, lowerCase(cell)) > 0;
}

bool isComment(std::string_view line) {
    line = trimmed(line);
    if (line.starts_with('#')) return !isErrorValue(line.substr(0, line.find_first_of(Row::separators)));
    return line.starts_with("//") || line.starts_with('%');
}

void Row::FreeParser::operator()(csv_parser* parser) const {
    csv_free(parser);
    delete parser;
}

Row::Row(std::string_view line, char separator) : separator_(separator), parser_(new csv_parser) {
    csv_init(parser_.get(), 0);
    csv_set_delim(parser_.get(), separator);
    assign(line);
}

Row Row::guess(std::string_view line) {
    Row best(line, ' ');
    std::size_t most = 0;
    for (const char separator : separators) {
        Row row(line, separator);
        if (const std::size_t numbers = row.countNumbers(); numbers > most) {
            best = std::move(row);
            most = numbers;
        }
    }
    return best;
}

void Row::assign(std::string_view line) {
    std::string spaced;
    if (separator_ == ' ' && line.find('\t') != std::string_view::npos) {
        spaced = line;
        std::ranges::replace(spaced, '\t', ' ');
        line = spaced;
    }
    // With this room the callback cannot throw through libcsv, and the text does not move.
    text_.resize(std::max(text_.size(), line.size() + 1));
    cells_.clear();
    cells_.reserve(line.size() + 1);
    struct Cursor {
        char* text;
        std::vector<std::string_view>& cells;
    } cursor{text_.data(), cells_};
    const auto addCell = [](void* cell, std::size_t size, void* state) {
        auto& [text, cells] = *static_cast<Cursor*>(state);
        cells.push_back(trimmed({text, size > 0 ? std::copy_n(static_cast<char*>(cell), size, text) : text}));
        text += size;
    };

    // An inch mark in a cell does no harm, but a stray quote must not swallow the rows after it.
    csv_set_opts(parser_.get(), line.find('\n') != std::string_view::npos ? CSV_STRICT : 0);
    wellQuoted_ = csv_parse(parser_.get(), line.data(), line.size(), addCell, nullptr, &cursor) == line.size();
    if (csv_error(parser_.get()) == CSV_ENOMEM) throw std::bad_alloc();
    csv_set_opts(parser_.get(), CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(parser_.get(), addCell, nullptr, &cursor) != 0) {
        wellQuoted_ = false;
        csv_set_opts(parser_.get(), 0);
        csv_fini(parser_.get(), addCell, nullptr, &cursor);
    }

    if (separator_ == ' ') dropEmptyCells();
    if (line.find('#') != std::string_view::npos) dropComment();
    width_ = cells_.size();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

void Row::dropEmptyCells() {
    std::erase(cells_, std::string_view());
    width_ = cells_.size();
}

/// A # may also start an error value or a colour, or be part of a name.
void Row::dropComment() {
    std::size_t numbers = 0;
    for (std::size_t column = 0; column < cells_.size(); ++column) {
        const std::string_view whole = cells_[column];
        const std::size_t mark = whole.find('#');
        if (mark == 0 && column > 0 && !isErrorValue(whole)) {
            const bool setOff = separator_ == '\t' || whole.starts_with("# ");
            if (separator_ == ' ' || (setOff && numbers >= 3)) return cells_.resize(column);
        } else if (mark != 0 && mark != std::string_view::npos && (whole[mark - 1] == ' ' || whole[mark - 1] == '\t')) {
            cells_[column] = trimmed(whole.substr(0, mark));
            if (numbers >= 2 && number(column)) return cells_.resize(column + 1);
        }
        numbers += number(column) ? 1 : 0;
    }
}

std::optional<double> Row::number(std::size_t column) const {
    const std::string_view text = cell(column);
    if (const std::optional<double> value = parseNumber<double>(text)) return value;
    if (separator_ == ',' || text.ends_with(',')) return std::nullopt;
    std::string withPoint(text);
    std::ranges::replace(withPoint, ',', '.');
    return parseNumber<double>(withPoint);
}

std::size_t Row::countNumbers() const {
    std::size_t numbers = 0;
    for (std::size_t column = 0; column < cells_.size(); ++column) numbers += number(column) ? 1 : 0;
    return numbers;
}

std::optional<std::string_view> TableLines::next() {
    const std::optional<std::string_view> line = lines_.nextUntrimmed();
    if (!line || !hasOddQuotes(*line) || isComment(*line)) return line;
    std::string leftOpenBy;
    for (const char separator : Row::separators) {
        if (separator != ' ' && !Row(*line, separator).isWellQuoted()) leftOpenBy += separator;
    }
    if (leftOpenBy.empty()) return line;

    const std::int64_t first = number();
    joined_ = *line;
    while (const std::optional<std::string_view> more = lines_.nextUntrimmed()) {
        joined_.append("\n").append(*more);
        if (hasOddQuotes(*more) || joined_.size() > longestRow) break;
    }
    for (const char separator : leftOpenBy) {
        if (Row(joined_, separator).isWellQuoted()) return joined_;
    }
    throw InputError(fmt::format("line {} of the text file: a quote in it is not closed", first));
}

}  // namespace cuscope::io
