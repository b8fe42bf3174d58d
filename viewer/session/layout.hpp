#pragma once

#include <set>

#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

/// Whether the current source is shown alone, beside others, or with others in one scene.
enum class Grouping { single, panes, together };
constexpr std::array<std::string_view, 3> groupingNames{"one", "panes", "scene"};

constexpr std::int64_t mostPanes = 64;

/// Which sources are shown with the current one. What is unset follows from the sources.
struct PaneLayout {
    std::optional<Grouping> grouping;
    std::optional<Extent> grid;  ///< Columns and rows.
    std::set<SourceId> chosen;   ///< By the user. They count while the current source is among them.
    bool linksRanges = false;

    struct Group {
        Grouping grouping = Grouping::single;
        std::vector<SourceId> sources;  ///< In the order of the list, with the current one among them.
    };

    /// Where there are more than fit, this is the page that holds the current source. A dict does not open as panes
    /// by itself while it `isCompared`.
    Group groupAround(SourceId current, const Library& library, bool isCompared) const;

    /// The columns and the rows for so many panes.
    Extent gridFor(std::int64_t count) const;
};

}  // namespace cuscope::viewer
