#include <fmt/format.h>

#include "viewer/base/ranks.hpp"
#include "viewer/live/recording_writer.hpp"
#include "viewer/session/actions.hpp"

namespace cuscope::viewer {
namespace {

using Needs = ActionRow::Needs;

void seek(Session& session, std::optional<std::int64_t> step) {
    if (session.currentSource() != nullptr && session.currentSource()->frozen) session.toggleFrozen();
    session.library.seek(step, session.neededSources());
    session.lastNonFinite.reset();
}

/// The kept frame before the current source's, or after it. Nothing at either end.
std::optional<KeptFrame> neighbour(const Session& session, int direction) {
    const Source* source = session.currentSource();
    const std::optional<Stamp> shown = source != nullptr ? source->stamp() : std::nullopt;
    return shown ? session.library.history().beside(source->track, shown->step, direction) : std::nullopt;
}

void stepTime(Session& session, PaneState&, const Action& action) {
    const int direction = action.integer() > 0 ? 1 : -1;
    if (const std::optional<KeptFrame> next = neighbour(session, direction)) return seek(session, next->stamp.step);
    if (direction > 0) seek(session, std::nullopt);
}

void seekFirst(Session& session, PaneState&, const Action&) {
    if (session.currentSource() == nullptr) return;
    if (const std::optional<KeptFrame> first = session.library.history().at(session.currentSource()->track, 0))
        seek(session, first->stamp.step);
}

void togglePrevious(Session& session, PaneState&, const Action&) {
    if (const SourceId id = session.library.find(previousName, Origin::previous)) {
        const bool wasReference = id == session.reference;
        session.close(id);
        if (wasReference) return;
    }
    if (session.hasHistory()) session.setReference(session.library.add(previousName, Origin::previous));
}

void saveHistory(Session& session, PaneState&, const Action&) {
    if (!session.mayWriteFiles) return session.notify("Only a window can save the history. Use --record.", true);
    std::vector<live::Frame> frames;
    for (const auto& [id, source] : session.library.sources()) {
        if (source.origin != Origin::live) continue;
        for (std::int64_t step = -1; const auto kept = session.library.history().beside(source.track, step, 1);) {
            // The stamp has the rank.
            const std::string name = kept->stamp.rank != 0 ? rankedName(source.name).name : source.name;
            frames.push_back({.name = name, .part = kept->read(), .stamp = kept->stamp});
            step = kept->stamp.step;
        }
    }
    if (frames.empty()) return session.notify("No live source has a history to save.", true);

    std::filesystem::path folder = "history";
    for (int n = 2; std::filesystem::exists(folder); ++n) folder = fmt::format("history-{}", n);
    live::RecordingWriter(folder, INT64_MAX).write(frames);
    session.notify("Saved " + textOf(std::filesystem::absolute(folder)));
}

// clang-format off
using S = Session&;
using P = PaneState&;
using A = const Action&;
constexpr ActionRow rows[] = {
    {"seek", Needs::nothing, [](S s, P, A a) { seek(s, static_cast<std::int64_t>(numberWithin(a, 0, highestStep))); }},
    {"seek-first", Needs::nothing, seekFirst},
    {"seek-newest", Needs::nothing, [](S s, P, A) { s.playing &= !s.hasHistory(); seek(s, std::nullopt); }},
    {"step-time", Needs::nothing, stepTime},
    {"save-history", Needs::nothing, saveHistory},
    {"toggle-previous", Needs::nothing, togglePrevious},
};
// clang-format on

}  // namespace

std::span<const ActionRow> historyActions() { return rows; }

}  // namespace cuscope::viewer
