#include "viewer/session/layout.hpp"

#include <algorithm>
#include <cmath>

namespace cuscope::viewer {
namespace {

constexpr std::size_t usualPanes = 9;
constexpr std::size_t mostInScene = 32;

template <class Predicate>
std::vector<SourceId> sourcesWhere(const Library& library, const Predicate& holds) {
    std::vector<SourceId> ids;
    for (const auto& [id, source] : library.sources()) {
        if (holds(source)) ids.push_back(id);
    }
    return ids;
}

/// The sources that came together with one: those that ask for one scene, or the entries of one dict.
std::vector<SourceId> familyOf(const Source& current, const Library& library) {
    if (!current.together && current.container.empty()) return {};
    return sourcesWhere(library, [&](const Source& other) {
        return other.rank == current.rank && (current.together ? other.together : other.container == current.container);
    });
}

/// A source that has yet to be loaded may turn out to.
bool mayBeInScene(const Source& source) {
    return source.origin != Origin::demo && (!source.frame || source.frame->kind() != Kind::image);
}

}  // namespace

PaneLayout::Group PaneLayout::groupAround(SourceId id, const Library& library, bool isCompared) const {
    const Source& current = library[id];
    if (grouping == Grouping::single) return {Grouping::single, {id}};
    const bool isChosen = chosen.contains(id);
    Group group{Grouping::single, isChosen ? std::vector(chosen.begin(), chosen.end()) : familyOf(current, library)};
    if (isChosen || (group.sources.size() <= usualPanes && !isCompared)) group.grouping = Grouping::panes;
    if (current.together && !isChosen) group.grouping = Grouping::together;
    if (grouping) group.grouping = *grouping;

    if (grouping && group.sources.size() < 2) {
        group.sources = sourcesWhere(library, [&](const Source& other) {
            const bool isOrdinary = other.file.role == Role::picture && other.origin != Origin::previous;
            return other.id == id ||
                   (isOrdinary && (other.ranks && current.ranks ? other.rank == current.rank : other.isListed()));
        });
    }
    if (group.grouping == Grouping::together) {
        if (!mayBeInScene(current)) return {Grouping::single, {id}};
        std::erase_if(group.sources, [&](SourceId other) { return !mayBeInScene(library[other]); });
    }
    if (group.grouping == Grouping::single || group.sources.size() < 2) return {Grouping::single, {id}};

    const auto perPage = static_cast<std::int64_t>(group.grouping == Grouping::together ? mostInScene
                                                   : grid                               ? grid->count()
                                                                                        : usualPanes);
    const std::int64_t first = (std::ranges::find(group.sources, id) - group.sources.begin()) / perPage * perPage;
    const auto page = std::span(group.sources).subspan(first, std::min(perPage, std::ssize(group.sources) - first));
    return {group.grouping, {page.begin(), page.end()}};
}

Extent PaneLayout::gridFor(std::int64_t count) const {
    const auto rows = static_cast<std::int64_t>(std::sqrt(static_cast<double>(count)));
    return grid.value_or(Extent{(count + rows - 1) / rows, rows});
}

}  // namespace cuscope::viewer
