#include "viewer/session/offscreen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "viewer/sources/alignment.hpp"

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
    warn(subject.labels && (castsRays(mode) || mode == Mode::plot), "labels are not drawn in this mode");
    warn(asked.mode == subject.state.mode && asked.mode.value_or(mode) != mode && !needsVolume(*asked.mode),
         "that mode does not apply to it");
    warn(asked.radiography != Radiography{} && mode != Mode::drr,
         "the set-up of a radiograph applies only to the mode drr");
    warn(points && session.comparison && session.panes.size() == 1,
         "a cloud has no picture of its error: compare side-by-side");
    warn(session.currentSource()->frame->depthImage && !points && (session.reference != 0 || session.labels != 0),
         "a reference and labels are not drawn while depth is shown as an image");
    warn(points && !asked.display.channels.empty(), "channels cannot be chosen for points");
    warn(!layer.mapsValues() && asked.display != DisplayState{},
         "its points have colours of their own, which no range or colour map changes");
}

}  // namespace

void validateSize(Extent size) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > 1'000'000 || size.z != 1)
        throw InputError("each side must be from 1 to 1000000");
}

void fitCanvas(Session& session, std::optional<Extent> size) {
    session.library.settle(session.neededSources());
    session.canvas = size.value_or(Extent{2, 1});
    if (size) return;
    session.layOut();
    session.canvas = session.layer() != nullptr ? session.layer()->naturalSize() : Extent{1280, 720};
    session.canvas.x *= std::ssize(session.panes);
}

void playActions(Session& session, std::optional<Extent> size, const std::vector<Action>& actions) {
    const PaneState asked = session.pane().state;
    for (const Action& action : actions) {
        fitCanvas(session, size);
        session.act(action);
    }
    fitCanvas(session, size);
    session.layOut();
    if (session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no source");

    const Subject& subject = session.layer()->subject();
    if (!subject.frame) return;
    const std::string& name = session.currentSource()->name;
    reportUnused(session, asked);
    if (asked.mode && needsVolume(*asked.mode) && subject.frame->kind() != Kind::volume)
        throw InputError(fmt::format("{}: the {} mode needs a volume", name, wordFor(*asked.mode, modeNames)));

    const std::optional<std::size_t> axis = subject.reading.sliceAxis;
    if (const std::int64_t slices = axis ? subject.frame->tensor.shape[*axis] : 1; asked.slice >= slices)
        throw InputError(fmt::format("--slice: {} has slices 0 to {}", name, slices - 1));
    if (const std::int64_t count = subject.frame->channels();
        std::ranges::any_of(asked.display.channels, [&](auto c) { return c >= count; }))
        throw InputError(fmt::format("--channels: {} has channels 0 to {}", name, count - 1));
    if (asked.complexPart && !subject.state.complexPart && !subject.error)
        throw InputError(fmt::format("--complex: {} holds real numbers", name));
}

Array paintWithoutGl(Session& session) {
    session.prepare({Pace::whole, false});
    if (session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no source");

    // Each pane is painted where its tensor is.
    std::vector<Array> pictures;
    for (const Pane& pane : session.panes) {
        const Frame& frame = *pane.layer()->subject().frame;
        const Extent size = pane.layer()->subject().size;
        const std::shared_ptr<void> pixels = frame.engine().allocate(4 * size.count());
        pane.layer()->paint(Target(pixels.get(), size, frame.tensor.memory), {0, 0, size.x, size.y}, 0, session.stream);
        const Array picture{View::packed(pixels.get(), Type::u8, size, 4, frame.tensor.memory), pixels};
        pictures.push_back(frame.tensor.memory == Memory::host ? picture
                                                               : frame.engine().probe(picture.view, session.stream));
    }
    if (pictures.size() == 1) return pictures.front();

    const auto whole = std::make_shared<std::vector<Rgba8>>(session.canvas.count());
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const Rect region = session.panes[i].region();
        for (std::int64_t y = 0; y < region.height; ++y)
            std::memcpy(&(*whole)[(region.y + y) * session.canvas.x + region.x], pictures[i].view.address(0, y),
                        4 * region.width);
    }
    return {View::packed(whole->data(), Type::u8, session.canvas, 4, Memory::host), whole};
}

}  // namespace cuscope::viewer
