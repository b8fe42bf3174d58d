#include "viewer/session/navigation.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cuscope::viewer {
namespace {

/// Part of the picture always stays in the middle of the pane, so it cannot be lost.
void moveCamera(Session& session, Camera camera) {
    camera.centre = glm::clamp(camera.centre, glm::dvec2(0), glm::dvec2(camera.picture.x, camera.picture.y));
    session.state.camera = camera;
}

/// Moves the middle of the three planes by some pixels of one of them.
void moveFocus(Session& session, const ScenePane& pane, glm::dvec2 pixels) {
    const glm::dvec2 share = pixels / pane.scale() / glm::dvec2(pane.view.size.x, pane.view.size.y);
    for (const int i : {0, 1}) {
        double& centre = session.state.focus.centre[pane.order.axes[i]];
        centre = std::clamp(centre + (pane.order.flips[i] ? -share[i] : share[i]), 0.0, 1.0);
    }
}

/// How far the middle must move, in pixels before the zoom, for what is under the cursor to stay there.
glm::dvec2 shiftForZoom(const Session& session, const Scene& scene, double factor) {
    if (!session.cursor) return {0, 0};
    const Rect region = scene.paneAt(*session.cursor).region;
    return (*session.cursor - glm::dvec2(region.x, region.y) - glm::dvec2(region.width, region.height) / 2.0) *
           (1 - 1 / factor);
}

void zoomTo(Session& session, const Scene& scene, double zoom) {
    Camera camera = scene.camera;
    camera.zoom = std::clamp(zoom, std::min(scene.fitZoom / 4, 1.0), std::max(scene.fitZoom, 512.0));
    camera.centre += shiftForZoom(session, scene, camera.zoom / scene.camera.zoom) / scene.panes.front().scale();
    moveCamera(session, camera);
}

Orbit& orbitOf(Session& session, const Scene& scene) {
    return scene.cloud ? session.state.cloud.orbit : session.state.orbit;
}

void turn(Session& session, const Scene& scene, glm::dvec2 distance) {
    const glm::vec2 radians(distance * 4.0 / static_cast<double>(scene.size.y));
    if (scene.mode == Mode::drr) {
        session.state.radiography.degrees += glm::degrees(glm::vec3(-radians.y, radians.x, 0));
        return;
    }
    Orbit& orbit = orbitOf(session, scene);
    orbit.yaw -= radians.x;
    orbit.pitch = std::clamp(orbit.pitch + radians.y, -1.55f, 1.55f);
}

/// `heights` is a distance in heights of the canvas.
void pan(Session& session, const CloudScene& cloud, glm::vec2 heights) {
    const Vec3 move =
        -2 * session.state.cloud.orbit.distance * (heights.x * cloud.camera.right + heights.y * cloud.camera.down);
    session.state.cloud.pan += glm::vec3(move.x, move.y, move.z);
}

/// Across widens the window, and down raises the level.
void adjustWindow(Session& session, const Scene& scene, glm::dvec2 distance) {
    const glm::dvec2 share = distance / static_cast<double>(scene.size.y);
    const double half = (scene.range.hi / 2 - scene.range.lo / 2) * std::exp2(3 * share.x);
    const double level = scene.range.lo / 2 + scene.range.hi / 2 + 2 * half * share.y;
    if (std::isfinite(std::abs(level) + std::abs(half)) && level - half != level + half)
        session.state.range = {level - half, level + half};
}

void moveTo(Session& session, Texel stored) { session.state.position = {stored.x, stored.y, stored.z}; }

}  // namespace

void drag(Session& session, glm::dvec2 distance, Grip grip) {
    const Scene scene = grip.button == Button::right ? session.rangedScene(Pace::interactive) : session.scene();
    if (scene.cloud && grip.button != Button::left)
        return pan(session, *scene.cloud, distance / static_cast<double>(scene.size.y));
    if (scene.demo || scene.cloud) return turn(session, scene, distance);
    if (scene.panes.empty()) return;
    if (grip.button == Button::right && scene.source->isScan()) return adjustWindow(session, scene, distance);
    if (castsRays(scene.mode)) return turn(session, scene, distance);
    const ScenePane& pane = scene.paneAt(grip.start);
    if (scene.mode != Mode::mpr) {
        Camera camera = scene.camera;
        camera.centre -= distance / pane.scale();
        moveCamera(session, camera);
    } else if (grip.button != Button::left) {
        moveFocus(session, pane, -distance);
    } else if (const std::optional<Texel> texel = pane.texelUnder(session.cursor.value_or(glm::dvec2(-1e9)))) {
        moveTo(session, pane.order.toStored(*texel, pane.samples.view.size));
    }
}

void zoomBy(Session& session, double factor) {
    const Scene scene = session.scene();
    ViewState& state = session.state;
    if (scene.mode == Mode::drr) {
        state.radiography.magnification =
            std::clamp(state.radiography.magnification * static_cast<float>(factor), 0.1f, 100.f);
    } else if (scene.demo || scene.cloud || castsRays(scene.mode)) {
        float& distance = orbitOf(session, scene).distance;
        distance = std::clamp(distance / static_cast<float>(factor), scene.cloud ? 0.001f : 0.3f, 20.f);
    } else if (scene.mode == Mode::mpr && !scene.panes.empty()) {
        const double before =
            std::exchange(state.focus.magnification, std::clamp(state.focus.magnification * factor, 0.5, 256.0));
        moveFocus(session, scene.paneAt(session.cursor.value_or(glm::dvec2(0))),
                  shiftForZoom(session, scene, state.focus.magnification / before));
    } else if (!scene.panes.empty()) {
        zoomTo(session, scene, scene.camera.zoom * factor);
    }
}

void zoomToActualSize(Session& session) {
    const Scene scene = session.scene();
    if (!scene.panes.empty() && !castsRays(scene.mode)) zoomBy(session, 1 / scene.panes.front().viewport.zoom);
    if (session.state.camera && std::abs(session.state.camera->zoom - 1) < 1e-9) session.state.camera->zoom = 1;
}

void stepSlice(Session& session, int step, bool wrap) {
    Scene scene = session.scene();
    if (scene.panes.empty() && !scene.cloud) return;
    const int axis = scene.cloud ? 2 : scene.paneAt(session.cursor.value_or(glm::dvec2(0))).order.axes[2];
    const std::int64_t count = scene.source->view.size[axis];
    const std::int64_t next = scene.position[axis] + step;
    session.state.position[axis] = wrap ? (next + count) % count : std::clamp<std::int64_t>(next, 0, count - 1);
}

void jumpToNonFinite(Session& session) {
    const Scene before = session.scene();
    if (before.panes.empty()) return;
    const Content& shown = *before.shown;
    const View& view = shown.view;
    const auto find = [&](std::int64_t item, std::int64_t start) {
        return shown.engine().find(shown.item(item), Oddity::notFinite, start, session.stream);
    };
    std::int64_t item = before.shown == before.source ? before.item : 0;
    std::optional<std::int64_t> found = find(item, session.lastNonFinite.value_or(-1) + 1);
    // Where the search has gone round, the other items come first.
    for (std::int64_t step = 1; step <= shown.items && (step == 1 ? found <= session.lastNonFinite : !found); ++step) {
        item = (item + 1) % shown.items;
        found = find(item, 0);
    }
    session.lastNonFinite = found;
    if (!found) return session.notify("There is no NaN or infinity");
    if (shown.items > 1) session.state.item = item;

    const Texel texel = Texel::at(*found, view.size);
    session.notify(view.size.z == 1 ? fmt::format("Not finite at {}, {}", texel.x, texel.y)
                                    : fmt::format("Not finite at {}, {}, {}", texel.x, texel.y, texel.z));
    moveTo(session, texel);
    if (before.mode != Mode::grid) session.setMode(Mode::slice);
    const Scene scene = session.scene();
    const ScenePane& pane = scene.panes.front();
    const glm::dvec2 centre = pane.positionOf(pane.order.fromStored(texel, pane.samples.view.size)) + 0.5;
    constexpr double legible = 96;  // Pixels a texel, which hold its values.
    moveCamera(session, {centre, std::max(scene.camera.zoom, legible), scene.camera.picture});
}

void advancePlayback(Session& session) {
    const Library& library = session.library;
    if (library.size() == 0) return;
    const Source& current = library[session.state.current];
    if (current.isDemo() || current.origin == Origin::live || !session.isSettled()) return;
    if (const std::optional<CloudScene> cloud = session.scene().cloud;
        cloud && std::isfinite(current.content->statistics[0].min)) {
        session.state.cloud.ball = cloud->ball;
    }
    if (current.folder.empty() && current.content) {
        if (current.content->items > 1) {
            session.state.item = (session.scene().item + 1) % current.content->items;
            return;
        }
        if (castsRays(session.scene().mode)) return turn(session, session.scene(), {session.canvas.y / 150, 0});
        if (current.content->view.size.z > 1) return stepSlice(session, 1, true);
    }
    for (std::size_t step = 1; step < library.size(); ++step) {
        const std::size_t next = (session.state.current + step) % library.size();
        if (library[next].folder == current.folder && library[next].role == Role::picture &&
            library[next].origin == Origin::file)
            return session.select(next);
    }
    session.state.playing = false;
}

}  // namespace cuscope::viewer
