#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "viewer/base/names.hpp"
#include "viewer/io/formats/dicom_acquisitions.hpp"
#include "viewer/io/formats/dicom_search.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::io {
namespace {

namespace fs = std::filesystem;
using dicom::FoundFile;

/// A scanner may put a localizer, or a screenshot, in the series of the slices.
bool belongTogether(const FoundFile& a, const FoundFile& b) {
    return a.slice && b.slice && areAlike(a.format, b.format) && areParallel(*a.slice, *b.slice);
}

/// The files of one series UID that can lie in one volume.
struct Group {
    std::vector<const FoundFile*> files;
    std::set<std::pair<double, std::array<double, 3>>> places;  ///< Their instance numbers and positions.

    void add(const FoundFile& file) {
        files.push_back(&file);
        places.emplace(file.identity.instance, file.identity.position);
    }

    bool sharesPlaceWith(const Group& other) const {
        return std::ranges::any_of(other.places, [&](const auto& place) { return places.contains(place); });
    }
};

class Groups {
public:
    /// The first group that the file belongs to and that `accepts` allows, or else a new one.
    template <class Accepts>
    Group& of(const FoundFile& file, Accepts accepts) {
        if (!file.slice) return all_.emplace_back();
        std::vector<std::size_t>& candidates = byUid_[{file.seriesUid, file.seriesNumber}];
        for (const std::size_t index : candidates) {
            if (belongTogether(*all_[index].files.front(), file) && accepts(all_[index])) return all_[index];
        }
        candidates.push_back(all_.size());
        return all_.emplace_back();
    }

    const std::vector<Group>& all() const { return all_; }

private:
    std::vector<Group> all_;
    std::map<std::pair<std::string, double>, std::vector<std::size_t>> byUid_;
};

/// A disc may spread a series over several folders. A folder that has the same slices again is a backup or a processed
/// version, and stays apart.
std::vector<Group> groupsOf(const dicom::Search& search) {
    Groups joined;
    for (const std::vector<FoundFile>& folder : search.folders) {
        Groups own;
        for (const FoundFile& file : folder) own.of(file, [](const Group&) { return true; }).add(file);
        for (const Group& group : own.all()) {
            Group& whole = joined.of(*group.files.front(), [&](const Group& other) {
                return !group.files.front()->seriesUid.empty() && !other.sharesPlaceWith(group);
            });
            for (const FoundFile* file : group.files) whole.add(*file);
        }
    }
    return joined.all();
}

/// Descriptions come in many character sets.
std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : trimmed(text)) shown += c >= ' ' && c <= '~' ? c : '?';
    return shown.empty() ? "series" : shown;
}

/// One for each acquisition. A copy goes with its original, and reading leaves it out.
std::vector<Series> seriesOf(const Group& group) {
    const FoundFile& first = *group.files.front();
    if (!first.slice) return {{printable(first.seriesName), {first.path}}};

    std::vector<dicom::Frame> slices;
    std::vector<std::vector<fs::path>> paths;
    std::map<dicom::Identity, std::size_t> sliceOf;
    for (const FoundFile* file : group.files) {
        const auto [entry, isNew] = sliceOf.emplace(file->identity, slices.size());
        if (isNew) {
            slices.push_back(*file->slice);
            paths.emplace_back();
        }
        paths[entry->second].push_back(file->path);
    }
    std::vector<Series> all;
    for (const dicom::Acquisition& acquisition : acquisitionsOf(slices)) {
        std::vector<fs::path> files;
        for (const std::int64_t slice : acquisition.slices) {
            files.insert(files.end(), paths[slice].begin(), paths[slice].end());
        }
        all.push_back({printable(first.seriesName) + acquisition.name, std::move(files)});
    }
    return all;
}

}  // namespace

std::vector<Series> findSeries(const fs::path& folder) {
    const dicom::Search search = dicom::search(folder);
    const std::vector<Group> groups = groupsOf(search);

    // The folder's own series come first, and then one study after another.
    std::map<std::string, std::size_t> studies;
    std::multimap<std::pair<std::size_t, double>, const Group*> ordered;
    const auto subfolderOf = [&](const Group& group) {
        return group.files.front()->path.lexically_relative(folder).parent_path();
    };
    for (const Group& group : groups) {
        const FoundFile& first = *group.files.front();
        const std::size_t study = studies.emplace(first.studyUid, studies.size() + 1).first->second;
        ordered.emplace(std::pair(subfolderOf(group).empty() ? 0 : study, first.seriesNumber), &group);
    }

    std::vector<Series> all;
    std::map<std::string, int> uses;
    for (const auto& [place, group] : ordered) {
        const fs::path subfolder = subfolderOf(*group);
        for (Series& series : seriesOf(*group)) {
            if (uses.contains(series.name) && !subfolder.empty()) {
                series.name += " in " + printable(viewer::textOf(subfolder.generic_u8string()));
            }
            for (int use = ++uses[series.name]; use > 1; use = ++uses[series.name]) {
                series.name += fmt::format(" ({})", use);
            }
            if (!search.complete && !subfolder.empty()) {
                series.note = "the folder was too large or too deep to search whole, so open a subfolder to see it all";
            }
            all.push_back(std::move(series));
        }
    }
    return all;
}

}  // namespace cuscope::io
