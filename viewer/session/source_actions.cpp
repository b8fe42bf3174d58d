#include "viewer/session/actions.hpp"
#include "viewer/session/source_tree.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

using Needs = ActionRow::Needs;

/// Among the lines of the list.
void stepSource(Session& session, PaneState&, const Action& action) {
    const Source* current = session.currentSource();
    SourceId next = current != nullptr ? current->listedAs() : 0;
    for (std::size_t tried = 0; tried < session.library.sources().size(); ++tried) {
        next = session.library.neighbour(next, static_cast<int>(action.integer()));
        const Source& source = session.library[next];
        if (source.isListed() && passesFilter(source.name, session.filter)) return session.selectName(next);
    }
}

void selectRank(Session& session, PaneState&, const Action& action) {
    const auto rank = static_cast<int>(numberWithin(action, 0, INT32_MAX));
    if (session.current != 0) session.select(session.library.ofRank(session.current, rank));
}

/// Goes round the ranks. From all of them together, it goes to the first.
void nextRank(Session& session, PaneState&, const Action&) {
    const Source* current = session.currentSource();
    if (current == nullptr || !current->ranks) return;
    const std::map<int, SourceId>& sources = current->ranks->sources;
    const auto next = sources.upper_bound(current->rank.value_or(-1));
    session.select((next != sources.end() ? next : sources.begin())->second);
}

void toggleAllRanks(Session& session, PaneState& state, const Action& action) {
    if (session.current == 0) return;
    if (!session.currentSource()->rank) return nextRank(session, state, action);
    session.select(session.library.ofRank(session.current, std::nullopt));
}

void toggleRankComparison(Session& session, PaneState& state, const Action& action) {
    session.comparesRanks = !session.comparesRanks;
    session.setReference(0);
    state.display.releaseRange();
    // Neither the first rank nor all together have anything to be compared with.
    for (int i = 0; i < 2 && session.comparesRanks && session.referenceOf(session.current) == 0; ++i)
        nextRank(session, state, action);
}

void togglePlay(Session& session, PaneState&, const Action&) {
    const bool isLive = session.currentSource() != nullptr && session.currentSource()->origin == Origin::live;
    const bool freezes = isLive && !session.library.step();
    if (freezes) session.toggleFrozen();
    session.playing = !freezes && !session.playing;
}

/// A recording goes round. A live source ends at its newest frame, and follows the program from there.
void playHistory(Session& session) {
    const bool isLive = session.currentSource()->origin == Origin::live;
    if (!session.library.step() && !isLive) return session.act(Action("seek-first"));
    session.act(Action("step-time", 1));
    session.playing = !isLive || session.library.step();
}

/// A source's own volumes, a turn of its 3D view or its slices. False if it has none of them.
bool playWithin(const Layer& layer, PaneState& state) {
    const Frame& frame = *layer.subject().frame;
    const std::vector<std::size_t> outer = outerAxesOf(frame);
    if (frame.kind() != Kind::volume || outer.empty()) return layer.play(state);
    layer.subject().reading.step(state, outer.back(), frame.tensor.shape[outer.back()], 1, true);
    return true;
}

/// One step of playback, after the seconds that are given. A folder's files come before what is within one of them.
void advance(Session& session, PaneState& state, const Action& action) {
    const Source* current = session.currentSource();
    if (current == nullptr || !session.isSettled()) return;
    if (session.hasHistory()) return playHistory(session);
    if (current->followsProgram()) return;
    if (current->origin == Origin::demo) {
        state.seconds += action.number();
        return;
    }
    session.layOut();
    if (current->file.folder.empty() && session.layer() != nullptr && playWithin(*session.layer(), state)) return;

    for (SourceId next = current->id; (next = session.library.neighbour(next, 1)) != current->id;) {
        const Source& source = session.library[next];
        if (source.origin == Origin::file && source.file.role == Role::picture &&
            source.file.folder == current->file.folder)
            return session.select(next);
    }
    session.playing = false;
}

void closeEnded(Session& session, PaneState&, const Action&) {
    std::vector<SourceId> ended;
    for (const auto& [id, source] : session.library.sources()) {
        if (source.ended) ended.push_back(id);
    }
    for (const SourceId id : ended) session.close(id);
}

// clang-format off
using S = Session&;
using P = PaneState&;
using A = const Action&;
constexpr ActionRow rows[] = {
    {"select", Needs::nothing, [](S s, P, A a) { s.select(a.integer()); }},
    {"select-nth", Needs::nothing, [](S s, P, A a) { s.selectName(s.library.nth(a.integer())); }},
    {"select-name", Needs::nothing, [](S s, P, A a) { s.selectName(a.integer()); }},
    {"select-rank", Needs::nothing, selectRank},
    {"toggle-rank-comparison", Needs::nothing, toggleRankComparison},
    {"next-rank", Needs::nothing, nextRank},
    {"toggle-all-ranks", Needs::nothing, toggleAllRanks},
    {"step-source", Needs::nothing, stepSource},
    {"open", Needs::nothing, [](S s, P, A a) { s.select(s.library.add(pathFrom(a.text())).front()); }},
    {"open-part", Needs::frame, [](S s, P, A a) { s.select(s.library.addPart(s.current, a.text())); }},
    {"close", Needs::nothing, [](S s, P, A a) {
        if (const SourceId id = a.size() > 0 ? a.integer() : s.current; s.library.contains(id)) s.close(id);
    }},
    {"close-ended", Needs::nothing, closeEnded},
    {"watch", Needs::nothing, [](S s, P, A) { for (const SourceId id : s.library.watch(s.neededSources())) s.close(id); }},
    {"reload", Needs::nothing, [](S s, P, A) { for (const SourceId id : s.neededSources()) s.library.reload(id); }},

    {"toggle-play", Needs::nothing, togglePlay},
    {"advance", Needs::nothing, advance},

    {"filter", Needs::nothing, [](S s, P, A a) { s.filter = a.text(); }},
    {"toggle-group", Needs::nothing, [](S s, P, A a) { if (s.folded.erase(a.text()) == 0) s.folded.insert(a.text()); }},
    {"toggle-panel", Needs::nothing, [](S s, P, A) { s.showPanel = !s.showPanel; }},
    {"toggle-help", Needs::nothing, [](S s, P, A) { s.showHelp = !s.showHelp; }},
    {"close-help", Needs::nothing, [](S s, P, A) { s.showHelp = false; }},
    {"save", Needs::nothing, [](S s, P, A) { s.saveRequested = Saving::view; }},
    {"save-figure", Needs::nothing, [](S s, P, A) { s.saveRequested = Saving::figure; }},
    {"save-array", Needs::nothing, [](S s, P, A) { s.saveRequested = Saving::array; }},
    {"quit", Needs::nothing, [](S s, P, A) { s.quitRequested = true; }},
};
// clang-format on

}  // namespace

std::span<const ActionRow> sourceActions() { return rows; }

}  // namespace cuscope::viewer
