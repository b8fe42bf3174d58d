// How a library follows changes on disk. At rest it looks only at the open folders and at the files on screen.
#include <algorithm>
#include <utility>

#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

namespace fs = std::filesystem;

FileVersion FileVersion::of(std::span<const fs::path> paths) {
    FileVersion version;
    for (const fs::path& path : paths) {
        std::error_code missing;
        const auto time = static_cast<std::uint64_t>(fs::last_write_time(path, missing).time_since_epoch().count());
        version.digest = (version.digest * 1'000'003 + time) * 1'000'003 + fs::file_size(path, missing);
    }
    return version;
}

std::vector<SourceId> Library::watch(const std::vector<SourceId>& needed) {
    for (Folder& folder : folders_) {
        // A file may come within the same tick of the folder's clock as the last listing, so each change is read twice.
        const FileVersion now = FileVersion::of(folder.watched);
        if (std::exchange(folder.version, now) != now) folder.listingsDue = 2;
        if (!contains(folder.placeholder)) folder.placeholder = 0;
        if (folder.listingsDue == 0 || (folder.placeholder != 0 && (*this)[folder.placeholder].loading)) continue;
        --folder.listingsDue;
        relist(folder);
    }

    for (const SourceId id : needed) {
        Source& source = change(id);
        if (source.origin != Origin::file || source.file.kept || (!source.frame && !source.failure)) continue;
        // One period's wait lets most writers finish, and does not starve behind one that never stops.
        if (source.lastSeen != source.loaded) source.stale = true;
        source.lastSeen = FileVersion::of(source.dependencies);
        if (source.isSettled() && !source.file.series && std::exchange(source.listed, source.loaded) != source.loaded)
            relistParts(id);
    }

    // A source that is on screen keeps its last good picture until the user moves on.
    std::vector<SourceId> gone;
    std::erase_if(deleted_, [&](SourceId id) {
        if (std::ranges::count(needed, id) > 0) return false;
        if (contains(id)) gone.push_back(id);
        return true;
    });
    for (const SourceId id : gone) {
        if (std::error_code error; fs::exists((*this)[id].file.path, error)) continue;
        for (Folder& folder : folders_) folder.known.erase((*this)[id].file.path);
    }
    return gone;
}

/// A container may gain and lose parts, and one that was first found half written was taken for an ordinary file.
void Library::relistParts(SourceId id) {
    const FilePlace file = (*this)[id].file;
    SourceId whole = file.key ? 0 : id;
    std::vector<Source> parts =
        opener_->sourcesOf({.path = file.path, .role = file.role, .folder = file.folder, .attached = file.attached});
    if (!parts.front().file.entry) return;

    std::set<SourceId> kept;
    for (const Source& part : parts) kept.insert(findPart(file.path, file.role, *part.file.key));
    for (auto known = byKey_.lower_bound({file.path, file.role, ""});
         known != byKey_.end() && std::get<0>(known->first) == file.path && std::get<1>(known->first) == file.role;
         ++known) {
        if (!kept.contains(known->second)) deleted_.insert(known->second);
    }
    for (Source& part : parts) {
        if (findPart(file.path, file.role, *part.file.key) != 0) continue;
        if (whole != 0) setFrame(change(whole), nullptr);
        insert(std::move(part), std::exchange(whole, 0));
    }
}

void Library::relist(Folder& folder) {
    std::vector<Source> found = seriesOf(folder);
    for (auto& [id, source] : sources_) {
        bool exists = true;
        if (std::error_code error; source.file.folder == folder.path) {
            exists = fs::exists(source.file.path, error) || error;
        } else if (source.file.series && source.file.path == folder.path) {
            const auto same = std::ranges::find(found, source.name, &Source::name);
            exists = same != found.end();
            if (exists && same->file.series->files != source.file.series->files) {
                source.file.series = same->file.series;
                source.stale = true;
            }
            if (exists) found.erase(same);
        } else {
            continue;
        }
        if (exists) deleted_.erase(id);
        if (!exists) deleted_.insert(id);
    }
    std::ranges::move(newFilesOf(folder), std::back_inserter(found));
    // The first file of an empty folder takes the place of its error.
    for (Source& source : found) insert(std::move(source), std::exchange(folder.placeholder, 0));
}

}  // namespace cuscope::viewer
