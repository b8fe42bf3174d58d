#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/cloud.hpp"
#include "viewer/io/formats/xyz_row.hpp"

namespace cuscope::io {

/// How a table of points is laid out.
struct Table {
    std::vector<Field> columns;  ///< A flat table has x and y but no z.
    bool named = false;
    char separator = ' ';
    bool alignedByTabs = false;  ///< A run of tabs is one separator, and not a run of empty cells.

    std::int64_t headerLine = 0;  ///< The number of the line that names x, y and z, or 0.
    std::int64_t firstLine = 0;   ///< The number of the line that ends the first row, or 0 if there are no rows.
    std::optional<std::int64_t> claimedRows;  ///< PTS puts a count before each of its scans. This is the first.

    std::vector<std::string> notes;  ///< What was assumed about the columns.

    /// Splits one of its lines.
    void split(std::string_view line, Row& row) const;

    /// False for a comment, a count, and a spreadsheet's empty row.
    bool isRow(std::string_view line) const;
};

/// Reads the titles and the header, and as many rows as it takes to tell an index from a coordinate.
Table layoutOfTable(Input& input);

}  // namespace cuscope::io
