#include <fmt/format.h>

#include "viewer/base/values.hpp"
#include "viewer/session/actions.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

using Needs = ActionRow::Needs;

void toggleReference(Session& session, SourceId id) {
    if (id != 0) session.setReference(id == session.reference ? 0 : id);
}

void setComparison(Session& session, CompareMode mode) {
    session.compareMode = mode;
    session.pane().state.display.releaseRange();
}

/// Goes round some modes, which any other enters at the first.
void stepThrough(Session& session, const std::vector<CompareMode>& modes, std::int64_t steps) {
    const auto now = std::ranges::find(modes, session.compareModeOf(session.current));
    setComparison(session, modes[now == modes.end() ? 0 : cycled(now - modes.begin(), steps, modes.size())]);
}

void setTolerance(Session& session, PaneState&, const Action& action) {
    const Tolerance tolerance{action.number(0), action.number(1), action.number(2) != 0};
    validate(tolerance);
    session.tolerance = tolerance;
}

void jumpToNextWorst(Session& session, PaneState&, const Action&) {
    const std::shared_ptr<const Comparison> comparison = session.comparison;
    if (!comparison && session.isWorking()) return session.notify("The comparison is not ready yet");
    if (!comparison) return session.notify("There is no reference to compare with");
    if (std::exchange(session.lastWorstIn, comparison).lock() != comparison) session.lastWorst.reset();

    const ComparedPair pair = comparison->pair(session.stream);
    const bool isFirst = !session.lastWorst;
    session.lastWorst = pair.nextWorst(session.lastWorst);
    if (!session.lastWorst) return session.notify(isFirst ? "No element is wrong" : "No other element is wrong");
    const auto [error, position] = *session.lastWorst;
    const Index element = unravel(position, pair.shape());
    session.notify(fmt::format("The {} is at {}, {}", isFirst ? "worst" : "next worst", indexText(element),
                               std::isfinite(error) ? "off by " + brief(error) : "and is not finite"));
    session.act(Action("reveal", element));
}

// clang-format off
using S = Session&;
using P = PaneState&;
using A = const Action&;
using enum CompareMode;
constexpr ActionRow rows[] = {
    {"reference", Needs::nothing, [](S s, P, A a) { s.setReference(a.integer()); }},
    {"toggle-reference", Needs::nothing, [](S s, P, A a) { toggleReference(s, a.integer()); }},
    {"toggle-nth-reference", Needs::nothing, [](S s, P, A a) { toggleReference(s, s.library.nth(a.integer())); }},
    {"pin", Needs::nothing, [](S s, P, A) { s.pinCurrent(); }},

    {"compare", Needs::nothing, [](S s, P, A a) { setComparison(s, choiceOf<CompareMode>(a.text(), compareModeNames)); }},
    {"step-comparison", Needs::nothing, [](S s, P, A a) { stepThrough(s, {signedError, absolute, squared, relative, sideBySide}, a.integer()); }},
    {"step-pairing", Needs::nothing, [](S s, P, A) { stepThrough(s, {sideBySide, wipe, checkerboard, flicker}, 1); }},
    {"step-tolerance-mode", Needs::nothing, [](S s, P, A) { stepThrough(s, {tolerance, ulp}, 1); }},

    {"tolerance", Needs::nothing, setTolerance},
    {"next-worst", Needs::frame, jumpToNextWorst},
};
// clang-format on

}  // namespace

std::span<const ActionRow> comparisonActions() { return rows; }

}  // namespace cuscope::viewer
