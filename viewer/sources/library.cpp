// The list of sources. library_loading.cpp has how they are loaded, library_watch.cpp how they are watched,
// library_history.cpp which of their steps they show, and library_ranks.cpp which of them are ranks of one name.
#include "viewer/sources/library.hpp"

#include <algorithm>
#include <utility>

namespace cuscope::viewer {

namespace fs = std::filesystem;

std::vector<SourceId> Library::add(const fs::path& path, Role role, const AttachedFiles& attached) {
    if (!opener_) throw InputError("this viewer opens no files");
    if (path.empty()) throw InputError("a path is empty");
    std::vector<SourceId> added;
    if (std::error_code error; !fs::is_directory(path, error)) {
        for (Source& source : opener_->sourcesOf({.path = path, .role = role, .attached = attached}))
            added.push_back(insert(std::move(source)));
        return added;
    }
    if (auto recording = opener_->recordingIn(path)) {
        if (!attached.empty())
            throw InputError(textOf(path) + ": a recording brings its own layers, and takes no --" +
                             attached.begin()->first);
        return addRecording(path, role, std::move(recording));
    }
    Folder folder{path, role, attached};
    for (Source& source : seriesOf(folder)) added.push_back(insert(std::move(source)));
    for (Source& source : newFilesOf(folder)) added.push_back(insert(std::move(source)));
    if (added.empty()) {
        folder.placeholder =
            insert({.name = textOf(path.has_filename() ? path.filename() : path), .file = {path, role}});
        added.push_back(folder.placeholder);
    }
    if (watching_ && (role == Role::picture || role == Role::colours)) folders_.push_back(std::move(folder));
    return added;
}

std::vector<Source> Library::seriesOf(Folder& folder) const {
    std::vector<Source> sources;
    std::set<fs::path> holders{folder.path};
    for (const io::Series& series : opener_->seriesIn(folder.path)) {
        sources.push_back(
            {.name = series.name,
             .file = {.path = folder.path, .role = folder.role, .series = series, .attached = folder.attached}});
        for (const fs::path& file : series.files) holders.insert(file.parent_path());
    }
    folder.watched.assign(holders.begin(), holders.end());
    return sources;
}

std::vector<Source> Library::newFilesOf(Folder& folder) const {
    std::vector<std::pair<std::string, fs::path>> files;
    std::error_code error;
    for (fs::directory_iterator file(folder.path, error), end; !error && file != end; file.increment(error)) {
        std::string name = textOf(file->path().filename());
        std::error_code vanished;
        if (name.starts_with('.') || folder.known.contains(*file) || !file->is_regular_file(vanished)) continue;
        if (opener_->takes(*file)) files.emplace_back(std::move(name), *file);
    }
    std::ranges::sort(files, [](const auto& a, const auto& b) { return naturalLess(a.first, b.first); });

    std::vector<Source> sources;
    for (const auto& [name, path] : files) {
        folder.known.insert(path);
        std::ranges::move(
            opener_->sourcesOf({.path = path, .role = folder.role, .folder = folder.path, .attached = folder.attached}),
            std::back_inserter(sources));
    }
    return sources;
}

SourceId Library::addPart(SourceId sibling, const std::string& key) {
    const FilePlace& file = (*this)[sibling].file;
    if (const SourceId known = findPart(file.path, file.role, key)) return known;
    return insert({.name = textOf(file.path.filename()) + ':' + key, .file = {file.path, file.role, key}});
}

SourceId Library::add(const std::string& name, Origin origin) {
    if (const SourceId known = find(name, origin)) return known;
    return byName_[{origin, name}] =
               insert({.name = name, .origin = origin, .track = origin == Origin::live ? name : ""});
}

SourceId Library::insert(Source source, SourceId inPlaceOf) {
    const SourceId id = source.id = inPlaceOf != 0 ? inPlaceOf : ++lastId_;
    if (inPlaceOf != 0) {
        source.ordinal = (*this)[id].ordinal;
    } else if (source.origin == Origin::file) {
        source.ordinal = byRole_[source.file.role].size();
        byRole_[source.file.role].push_back(id);
    }
    if (source.file.key) byKey_[{source.file.path, source.file.role, *source.file.key}] = id;
    if (!source.track.empty()) joinRanks(source);
    sources_.insert_or_assign(id, std::move(source));
    ++revision_;
    return id;
}

void Library::remove(SourceId id) {
    Source& source = change(id);
    setFrame(source, nullptr);
    rewound_.erase(id);
    unparked_.erase(id);
    if (source.rank) history_.forget(source.track);
    if (source.ranks) leaveRanks(source);
    byName_.erase({source.origin, source.name});
    if (source.file.key) byKey_.erase({source.file.path, source.file.role, *source.file.key});
    sources_.erase(id);
    ++revision_;
}

void Library::put(SourceId id, FramePtr frame) {
    Source& source = change(id);
    markRunning(source);
    source.failure.reset();
    if (source.holdsBack()) {
        source.waiting = std::move(frame);
    } else {
        handToPrevious(source, frame);
        setFrame(source, std::move(frame));
    }
}

void Library::park(SourceId id, FramePtr copy) {
    Source& source = change(id);
    if (source.frame && source.frame->arrival == copy->arrival) source.frame = std::move(copy);
}

void Library::markSummarized(SourceId id, bool hasNan) {
    Source& source = change(id);
    markRunning(source);
    if (!source.holdsBack()) source.hasNan = hasNan;
}

void Library::drop(SourceId id, Failure why) {
    Source& source = change(id);
    if (source.holdsBack()) return;
    setFrame(source, nullptr);
    source.failure = std::move(why);
}

void Library::freeze(SourceId id, FramePtr frame) {
    Source& source = change(id);
    source.frozen = true;
    source.waiting = source.frame;
    setFrame(source, std::move(frame));
}

void Library::thaw(SourceId id) {
    Source& source = change(id);
    source.frozen = false;
    setFrame(source, std::exchange(source.waiting, nullptr));
}

SourceId Library::find(const std::string& name, Origin origin) const {
    const auto found = byName_.find({origin, name});
    return found != byName_.end() ? found->second : 0;
}

SourceId Library::findPart(const fs::path& file, Role role, const std::string& key) const {
    const auto found = byKey_.find({file, role, key});
    return found != byKey_.end() ? found->second : 0;
}

SourceId Library::nth(std::size_t place) const {
    for (const auto& [id, source] : sources_) {
        if (source.isListed() && place-- == 0) return id;
    }
    return 0;
}

SourceId Library::neighbour(SourceId id, int step) const {
    if (sources_.empty()) return 0;
    if (step > 0) {
        const auto next = sources_.upper_bound(id);
        return (next != sources_.end() ? next : sources_.begin())->first;
    }
    const auto own = sources_.lower_bound(id);
    return std::prev(own != sources_.begin() ? own : sources_.end())->first;
}

SourceId Library::coloursOf(SourceId frame) const {
    const auto found = byRole_.find(Role::colours);
    if (found == byRole_.end() || (*this)[frame].origin != Origin::file) return 0;
    const std::vector<SourceId>& colours = found->second;
    const std::size_t place = colours.size() == 1 ? 0 : (*this)[frame].ordinal;
    return place < colours.size() && contains(colours[place]) ? colours[place] : 0;
}

}  // namespace cuscope::viewer
