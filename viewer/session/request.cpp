#include "viewer/session/request.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuscope::viewer {
namespace {

/// Warns of what was asked for and plays no part in this picture.
void reportUnused(const Session& session, const PaneState& asked) {
    const Layer& layer = *session.layer();
    const Subject& subject = layer.subject();
    const Mode mode = subject.reading.mode;
    const bool points = subject.frame->kind() == Kind::points;
    const auto warn = [&](bool unused, std::string_view text) {
        if (unused) report(fmt::format("{}: {}", session.currentSource()->name, text));
    };
    if (subject.labels && subject.labels->mayBeMirrored) report(fmt::format("--labels: {}", unorientedCaution));
    warn(subject.labels && mode == Mode::plot, "labels are not drawn in this mode");
    warn(session.layout.grouping == Grouping::together && subject.frame->kind() == Kind::image,
         "a picture has no place in a 3D scene");
    warn(asked.mode == subject.state.mode && asked.mode.value_or(mode) != mode && !needsVolume(*asked.mode),
         "that mode does not apply to it");
    warn(asked.radiography != Radiography{} && mode != Mode::drr,
         "the set-up of a radiograph applies only to the mode drr");
    warn(session.hidesSigns(), "rays show the absolute error, since they would hide a negative one");
    warn(points && session.comparison && session.panes.size() == 1,
         "a cloud has no picture of its error: give --atol or --rtol, or compare side-by-side");
    warn(session.currentSource()->frame->depthImage && !points && (session.reference != 0 || session.labels != 0),
         "a reference and labels are not drawn while depth is shown as an image");
    warn(points && !asked.display.channels.empty(),
         "channels cannot be chosen for points: the style points.column colours them by one");
    warn(session.grouping == Grouping::single && !layer.mapsValues() && asked.display != DisplayState{},
         points ? "its points have colours of their own, which no range or colour map changes"
                : "no range or colour map changes this picture");
}

}  // namespace

void checkRequest(const Session& session, const PaneState& asked) {
    const Subject& subject = session.layer()->subject();
    if (!subject.frame) return;
    const std::string& name = session.currentSource()->name;
    if (asked.mode && needsVolume(*asked.mode) && subject.frame->kind() != Kind::volume)
        throw InputError(fmt::format("{}: the {} mode needs a volume", name, wordFor(*asked.mode, modeNames)));

    const std::optional<std::size_t> axis = subject.reading.sliceAxis;
    if (const std::int64_t slices = axis ? subject.frame->tensor.shape[*axis] : 1; asked.slice >= slices)
        throw InputError(fmt::format("--slice: {} has slices 0 to {}", name, slices - 1));
    if (const std::int64_t count = subject.frame->channels();
        std::ranges::any_of(asked.display.channels, [&](auto c) { return c >= count; }))
        throw InputError(fmt::format("--channels: {} has channels 0 to {} with the axes {}", name, count - 1,
                                     subject.frame->axes.text()));
    if (asked.complexPart && !subject.state.complexPart && !subject.error)
        throw InputError(fmt::format("--complex: {} holds real numbers", name));
    reportUnused(session, asked);
}

}  // namespace cuscope::viewer
