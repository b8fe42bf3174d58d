#pragma once

#include <csv.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/text_lines.hpp"

namespace cuscope::io {

/// A spreadsheet's error value in any language, such as #DIV/0! or #WERT!.
bool isErrorValue(std::string_view cell);

/// A cell that is empty, an error value, or one of the words that programs write for no value.
bool isMissing(std::string_view cell);

bool isComment(std::string_view line);

/// One row of a text table, split by libcsv.
class Row {
public:
    /// Split at whichever of the usual separators gives the most numbers.
    static Row guess(std::string_view line);

    /// A space stands for any run of spaces and tabs.
    static constexpr std::string_view separators = ";,\t ";

    Row(std::string_view line, char separator);

    /// Cells lose their quotes and padding, and a comment at the end is dropped.
    void assign(std::string_view line);

    /// For a row in which runs of tabs line up the columns.
    void dropEmptyCells();

    char separator() const { return separator_; }

    /// Without the empty ones at the end, which `width` counts.
    const std::vector<std::string_view>& cells() const { return cells_; }
    std::size_t width() const { return width_; }
    std::string_view cell(std::size_t column) const { return column < cells_.size() ? cells_[column] : ""; }

    /// False if the row ends inside quotes, or has both a line break and a quote out of place.
    bool isWellQuoted() const { return wellQuoted_; }

    /// Where commas do not separate cells, one may be the decimal mark.
    std::optional<double> number(std::size_t column) const;
    std::size_t countNumbers() const;

private:
    struct FreeParser {
        void operator()(csv_parser* parser) const;
    };

    void dropComment();

    char separator_;
    std::unique_ptr<csv_parser, FreeParser> parser_;
    std::vector<char> text_;  ///< Of all cells, one after another.
    std::vector<std::string_view> cells_;
    std::size_t width_ = 0;
    bool wellQuoted_ = true;
};

/// The lines of a table, with those joined that a quoted cell spans.
class TableLines {
public:
    explicit TableLines(Input& input) : lines_(input, "text") {}

    /// Passes over blank lines. The text lasts until the next call.
    std::optional<std::string_view> next();

    std::int64_t number() const { return lines_.number(); }
    [[noreturn]] void fail(std::string_view cause) const { lines_.fail(cause); }

private:
    TextLines lines_;
    std::string joined_;
};

}  // namespace cuscope::io
