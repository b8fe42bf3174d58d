#pragma once

#include <string_view>
#include <vector>

#include "viewer/io/cloud.hpp"
#include "viewer/io/formats/xyz_row.hpp"

// What the names in a table's header say about its columns.
namespace cuscope::io {

/// The cells of a header, with a unit that spaces have split from its name left out.
std::vector<std::string_view> namesIn(const Row& header);

/// One field for each name. No two have the same role.
std::vector<Field> columnsNamed(const std::vector<std::string_view>& names);

/// True for the names that programs give to a column of row numbers or labels, which include no name.
bool isIndexName(std::string_view name);

}  // namespace cuscope::io
