#include "viewer/session/still.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "viewer/session/commands.hpp"

namespace cuscope::viewer {

void validateSize(Extent size) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > 1'000'000 || size.z != 1)
        throw InputError("each side must be from 1 to 1000000");
}

void fitCanvas(Session& session, std::optional<Extent> size) {
    session.library.settle(session.neededSources());
    session.canvas = size ? *size : session.sceneAt({2, 1}).naturalSize();
}

Scene stillOf(Session& session, const Options& options) {
    for (const std::string& chord : options.keys) {
        fitCanvas(session, options.size);
        press(session, chord);
    }
    fitCanvas(session, options.size);
    Scene scene = session.picture(Pace::whole);
    if (scene.problem) scene.problem->raise();
    if (scene.labels && scene.labels->mayBeMirrored(*scene.source))
        report(fmt::format("--labels: {}", unorientedCaution));
    if (options.state.mode != Mode::slice && options.state.mode != Mode::grid && scene.source &&
        scene.source->kind != Kind::volume) {
        throw InputError(fmt::format("{}: the {} mode needs a volume", session.library[session.state.current].name,
                                     modeNames.at(static_cast<std::size_t>(options.state.mode))));
    }
    if (const std::int64_t slices = scene.source ? scene.source->view.size[scene.axis] : 1;
        options.state.slice >= slices) {
        throw InputError(
            fmt::format("--slice: {} has slices 0 to {}", session.library[session.state.current].name, slices - 1));
    }
    return scene;
}

}  // namespace cuscope::viewer
