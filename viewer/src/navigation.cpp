#include "viewer/src/navigation.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>

namespace cuscope::viewer {
namespace {

/// Part of the picture always stays in the middle of the pane, so it cannot be lost.
void moveCamera(Session& session, Camera camera) {
    camera.centre = glm::clamp(camera.centre, glm::dvec2(0), glm::dvec2(camera.picture.x, camera.picture.y));
    session.state.camera = camera;
}

void zoomTo(Session& session, const Scene& scene, double zoom) {
    Camera camera = scene.camera;
    camera.zoom = std::clamp(zoom, std::min(scene.fitZoom / 4, 1.0), std::max(scene.fitZoom, 512.0));
    if (session.cursor) {
        const Rect region = scene.paneAt(*session.cursor).region;
        const glm::dvec2 middle = glm::dvec2(region.x, region.y) + glm::dvec2(region.width, region.height) / 2.0;
        camera.centre += (*session.cursor - middle) * (1 / scene.camera.zoom - 1 / camera.zoom);
    }
    moveCamera(session, camera);
}

}  // namespace

void drag(Session& session, glm::dvec2 distance) {
    const Scene scene = session.scene();
    if (scene.demo) {
        Orbit& orbit = session.state.orbit;
        const glm::vec2 turn(distance * 4.0 / static_cast<double>(scene.size.y));
        orbit.yaw -= turn.x;
        orbit.pitch = std::clamp(orbit.pitch + turn.y, -1.55f, 1.55f);
    } else if (!scene.panes.empty()) {
        Camera camera = scene.camera;
        camera.centre -= distance / camera.zoom;
        moveCamera(session, camera);
    }
}

void zoomBy(Session& session, double factor) {
    const Scene scene = session.scene();
    if (scene.demo) {
        float& distance = session.state.orbit.distance;
        distance = std::clamp(distance / static_cast<float>(factor), 0.3f, 20.f);
    } else if (!scene.panes.empty()) {
        zoomTo(session, scene, scene.camera.zoom * factor);
    }
}

void zoomToActualSize(Session& session) {
    if (const Scene scene = session.scene(); !scene.panes.empty()) zoomTo(session, scene, 1);
}

void jumpToNonFinite(Session& session) {
    const Scene scene = session.scene();
    if (scene.panes.empty()) return;
    const View& view = scene.panes.front().samples.view;
    const std::int64_t start = session.lastNonFinite ? *session.lastNonFinite + 1 : 0;
    const std::optional<std::int64_t> found = engineFor(view.memory).findNonFinite(view, start, session.stream);
    session.lastNonFinite = found;
    if (!found) return session.notify("There is no NaN or infinity");

    const Texel texel{*found % view.size.x, *found / view.size.x % view.size.y, *found / view.size.x / view.size.y};
    session.state.slice = texel.z;
    Camera camera = scene.camera;
    camera.centre = session.scene().panes.front().positionOf(texel) + 0.5;
    camera.zoom = std::max(camera.zoom, 32.0);
    moveCamera(session, camera);
    session.notify(view.size.z == 1 ? fmt::format("Not finite at {}, {}", texel.x, texel.y)
                                    : fmt::format("Not finite at {}, {}, {}", texel.x, texel.y, texel.z));
}

void advancePlayback(Session& session) {
    const Library& library = session.library;
    if (library.size() == 0) return;
    const Source& current = library[session.state.current];
    if (current.isDemo()) return;
    if (current.folder.empty() && current.content && current.content->view.size.z > 1) {
        session.state.slice = (session.scene().slice + 1) % current.content->view.size.z;
        return;
    }
    if (!current.isSettled()) return;
    std::size_t next = session.state.current;
    do {
        next = (next + 1) % library.size();
    } while (library[next].folder != current.folder || library[next].isDemo());
    session.select(next);
}

}  // namespace cuscope::viewer
