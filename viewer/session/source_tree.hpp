#pragma once

#include <set>
#include <string>
#include <vector>

#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

/// A line of the list of sources: a source, or the head of a group of neighbours whose dotted names start alike.
struct TreeRow {
    std::string label;  ///< Without the start that the groups around it show.
    int depth = 0;
    SourceId first = 0;  ///< The source, or a group's first and last.
    SourceId last = 0;

    std::string group;  ///< The start that its names share, with the last dot. Empty for a source.
    std::size_t count = 1;
};

/// A filter is any part of a name, in any case, in which `*` stands for any text.
bool passesFilter(std::string_view name, std::string_view filter);

/// The sources keep their order, so only neighbours are grouped. Nothing is folded while there is a filter.
std::vector<TreeRow> treeOf(const Library& library, std::string_view filter, const std::set<std::string>& folded);

}  // namespace cuscope::viewer
