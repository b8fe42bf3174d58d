#include "viewer/session/source_tree.hpp"

#include <algorithm>
#include <span>

#include "viewer/base/ranks.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::viewer {
namespace {

constexpr int deepest = 12;

/// A name up to its next dot or colon after `from`, and with it. Empty if there is none. A file's own name is not
/// split, nor a pinned copy's.
std::string_view groupOf(const Source& source, std::size_t from) {
    if (source.origin == Origin::pinned) return {};
    if (source.origin == Origin::file) {
        if (!source.file.key || source.file.key->empty() || !source.name.ends_with(*source.file.key)) return {};
        from = std::max(from, source.name.size() - source.file.key->size() - 1);
    }
    const std::size_t separator = source.name.find_first_of(".:", from);
    return std::string_view(source.name).substr(0, separator < source.name.size() - 1 ? separator + 1 : 0);
}

void addRows(std::span<const Source* const> sources, std::size_t shown, int depth, const std::set<std::string>& folded,
             std::vector<TreeRow>& rows) {
    while (!sources.empty()) {
        const Source& first = *sources.front();
        const auto countSharing = [&](std::size_t from) {
            const std::string_view group = depth < deepest ? groupOf(first, from) : "";
            const auto differs = [&](const Source* other) { return group.empty() || groupOf(*other, from) != group; };
            return static_cast<std::size_t>(std::ranges::find_if(sources, differs) - sources.begin());
        };
        const std::size_t count = std::max<std::size_t>(countSharing(shown), 1);
        if (count == 1) {
            const bool isOneOfRanks = first.ranks && first.ranks->areSeveral();
            rows.push_back(
                {(isOneOfRanks ? rankedName(first.name).name : first.name).substr(shown), depth, first.id, first.id});
        } else {
            // A group that holds nothing but one other group is a single line.
            std::string group(groupOf(first, shown));
            while (countSharing(group.size()) == count) group = groupOf(first, group.size());
            rows.push_back(
                {group.substr(shown, group.size() - shown - 1), depth, first.id, sources[count - 1]->id, group, count});
            if (!folded.contains(group)) addRows(sources.first(count), group.size(), depth + 1, folded, rows);
        }
        sources = sources.subspan(count);
    }
}

}  // namespace

bool passesFilter(std::string_view name, std::string_view filter) {
    return filter.empty() || matchesGlob('*' + io::lowerCase(filter) + '*', io::lowerCase(name));
}

std::vector<TreeRow> treeOf(const Library& library, std::string_view filter, const std::set<std::string>& folded) {
    std::vector<const Source*> sources;
    for (const auto& [id, source] : library.sources()) {
        if (source.isListed() && passesFilter(source.name, filter)) sources.push_back(&source);
    }
    std::vector<TreeRow> rows;
    addRows(sources, 0, 0, filter.empty() ? folded : std::set<std::string>{}, rows);
    return rows;
}

}  // namespace cuscope::viewer
