#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace cuscope::io {

/// One line of a text table, in cells that last as long as the line.
class Row {
public:
    /// Split at whichever of the usual separators gives the most numbers.
    static Row guess(std::string_view line);

    /// A space stands for any run of spaces and tabs, and a tab for any run of tabs.
    static constexpr std::string_view separators = ";,\t ";

    Row(std::string_view line, char separator) : separator_(separator) { assign(line); }

    /// Cells lose their quotes and padding. A comment, and empty cells, at the end are dropped.
    void assign(std::string_view line);

    char separator() const { return separator_; }
    const std::vector<std::string_view>& cells() const { return cells_; }

    /// Where commas do not separate cells, one may be the decimal mark.
    std::optional<double> number(std::size_t column) const;
    std::size_t countNumbers() const;

private:
    char separator_;
    std::vector<std::string_view> cells_;
};

}  // namespace cuscope::io
