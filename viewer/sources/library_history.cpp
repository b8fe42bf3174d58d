// Which of its frames a source with a history shows.
#include <algorithm>

#include "interop/src/text.hpp"
#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

namespace fs = std::filesystem;

std::vector<SourceId> Library::addRecording(const fs::path& folder, Role role, std::unique_ptr<Recording> recording) {
    // No live name has a zero in it.
    Followed followed{folder, role, std::to_string(recordings_.size()) + '\0', std::move(recording)};
    const SourceId last = lastId_;
    follow(followed);
    std::vector<SourceId> added;
    for (auto source = sources_.upper_bound(last); source != sources_.end(); ++source) added.push_back(source->first);
    if (added.empty()) {
        const std::string& note = followed.recording->note();
        throw InputError(textOf(folder) + ": the recording has no frames" +
                         (followed.known.empty() ? "" : " that --part picks") + (note.empty() ? "" : "; " + note));
    }
    recordings_.push_back(std::move(followed));
    return added;
}

bool Library::follow(Followed& followed) {
    const std::vector<std::string> names = followed.recording->follow(history_, followed.trackPrefix);
    const fs::path& folder = followed.folder;
    const std::string title = textOf(folder.has_filename() ? folder.filename() : folder.parent_path().filename());
    for (const std::string& name : names) {
        if (!followed.known.insert(name).second || !opener_->takesPart(name, followed.role)) continue;
        insert({.name = concat(title, ':', name),
                .file = {.path = folder, .role = followed.role, .key = name},
                .track = followed.trackPrefix + name});
    }
    return !names.empty();
}

bool Library::followRecordings() {
    bool hasNews = false;
    for (Followed& followed : recordings_) hasNews |= follow(followed);
    return hasNews;
}

std::string Library::noteOn(const Source& source) const {
    for (const Followed& followed : recordings_) {
        if (source.track.starts_with(followed.trackPrefix)) return followed.recording->note();
    }
    return {};
}

void Library::seek(std::optional<std::int64_t> step, const std::vector<SourceId>& needed) {
    step_ = step;
    aim(needed);
}

void Library::recall(Source& source, std::optional<KeptFrame> frame) {
    const auto identity = [](const std::optional<KeptFrame>& kept) {
        return kept ? std::optional(std::pair(kept->stamp.step, kept->stamp.time)) : std::nullopt;
    };
    if (identity(frame) == identity(source.file.kept)) return;
    const bool wasHoldingBack = source.holdsBack();
    source.file.kept = std::move(frame);
    source.stale = source.file.kept.has_value();
    if (source.origin != Origin::live) return;

    if (source.file.kept) {
        rewound_.insert(source.id);
        if (!wasHoldingBack) source.waiting = source.frame;
    } else {
        rewound_.erase(source.id);
        source.failure.reset();
        setFrame(source, std::exchange(source.waiting, nullptr));
    }
}

void Library::aim(const std::vector<SourceId>& needed) {
    for (const SourceId id : std::set(rewound_)) {
        if (std::ranges::count(needed, id) == 0) recall(change(id), std::nullopt);
    }
    for (const SourceId id : needed) {
        Source& source = change(id);
        if (source.track.empty() || source.frozen || !source.rank) continue;
        const FramePtr& newest = source.holdsBack() ? source.waiting : source.frame;
        const bool isNewest =
            source.origin == Origin::live && (!step_ || (newest && newest->stamp.value_or(Stamp{}).step <= *step_));
        recall(source, isNewest ? std::nullopt : history_.at(source.track, step_.value_or(highestStep)));
    }
    if (needed.empty()) return;

    const Source& current = (*this)[current_ = needed.front()];
    const SourceId previous = find(previousName, Origin::previous);
    if (std::ranges::count(needed, previous) == 0 || previous == current_) return;
    if (!current.file.kept && current.frame && current.frame == successorOfPrevious_.lock()) return;
    successorOfPrevious_.reset();
    const std::optional<Stamp> shown = current.stamp();
    std::optional<KeptFrame> before = shown ? history_.beside(current.track, shown->step, -1) : std::nullopt;
    change(previous).file.path = current.file.path;  // The flags for reading then apply to both alike.
    change(previous).failure.reset();
    if (!before) drop(previous, {"there is no earlier frame to compare with", badInput});
    recall(change(previous), std::move(before));
}

/// The frame that a live one replaces is still at hand, so the two are never out of step.
void Library::handToPrevious(const Source& source, const FramePtr& successor) {
    const SourceId id = source.id == current_ ? find(previousName, Origin::previous) : 0;
    if (id == 0 || !source.frame || source.frame->lent) return;
    recall(change(id), std::nullopt);
    change(id).failure.reset();
    setFrame(change(id), source.frame);
    successorOfPrevious_ = successor;
}

}  // namespace cuscope::viewer
