#include <cuscope/viewer.hpp>

#include "kernels/src/tone.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/session/embedded_session.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/offscreen.hpp"
#include "viewer/ui/event_loop.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/window/window_screen.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope {

using viewer::Action;
using viewer::Window;

struct Viewer::State {
    /// The caller's GL context and CUDA device come back when it ends.
    struct Scope {
        std::shared_ptr<void> device;
        std::optional<Window::ContextScope> context;
    };

    explicit State(std::optional<Extent> wanted) : size(wanted) {
        if (size) viewer::validateSize(*size);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (!window) return;
        const Window::ContextScope context(&*window);
        loop.reset();
        screen.reset();
    }

    Scope enter() {
        if (!window) return {embedded->enter()};
        return {embedded->enter(), std::optional<Window::ContextScope>(std::in_place, &*window)};
    }

    void act(const Action& action) {
        const std::shared_ptr<void> device = embedded->enter();
        if (!window) viewer::fitCanvas(embedded->session(), size);
        embedded->session().act(action);
        if (loop) loop->redraw();
    }

    std::optional<Extent> size;
    std::optional<Window> window;
    std::unique_ptr<viewer::EmbeddedSession> embedded;
    std::optional<viewer::WindowScreen> screen;
    std::optional<viewer::EventLoop> loop;
};

namespace {

/// Finding a back end makes its device current.
std::shared_ptr<void> keepDevice() {
#if CUSCOPE_HAS_CUDA
    if (int device = 0; succeeded(cudaGetDevice(&device)))
        return {nullptr, [device](void*) { succeeded(cudaSetDevice(device)); }};
#endif
    return nullptr;
}

}  // namespace

Viewer Viewer::windowed(std::optional<Extent> size) {
    const std::shared_ptr<void> device = keepDevice();
    const Window::ContextScope context(nullptr);
    auto state = std::make_unique<State>(size);
    Window& window = state->window.emplace(size, Window::Visibility::shown);
    window.presentAtOnce();
    std::promise<viewer::Backend> found;
    found.set_value(viewer::findBackend(std::nullopt));
    const std::shared_future<viewer::Backend> backend = found.get_future();
    state->embedded = std::make_unique<viewer::EmbeddedSession>(
        backend.get(), std::make_shared<viewer::Opener>(viewer::OpenOptions{}, backend));
    viewer::Session& session = state->embedded->session();
    state->loop.emplace(state->screen.emplace(window, session.backend), session);
    return Viewer(std::move(state));
}

Viewer Viewer::offscreen(std::optional<Extent> size) {
    auto state = std::make_unique<State>(size);
    state->embedded = std::make_unique<viewer::EmbeddedSession>();
    return Viewer(std::move(state));
}

Viewer::Viewer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Viewer::Viewer(Viewer&&) noexcept = default;
Viewer& Viewer::operator=(Viewer&&) noexcept = default;
Viewer::~Viewer() = default;

void Viewer::set(std::string_view name, const Samples& samples, cudaStream_t stream, const SourceOptions& options) {
    state_->embedded->set(live::readFrame(name, samples, options), stream);
    if (state_->loop) state_->loop->redraw();
}

void Viewer::select(std::string_view name) { state_->act(Action("select", state_->embedded->idOf(name))); }
void Viewer::remove(std::string_view name) { state_->act(Action("close", state_->embedded->idOf(name))); }

void Viewer::setReference(std::optional<std::string_view> name) {
    state_->act(Action("reference", name ? state_->embedded->idOf(*name) : 0));
}

void Viewer::press(std::string_view keys) {
    for (const Action& action : viewer::parseKeys(keys)) state_->act(action);
}

void Viewer::setRange(std::optional<Range> range) {
    state_->act(range ? Action("range", range->lo, range->hi) : Action("range"));
}
void Viewer::setColormap(Colormap colormap) {
    state_->act(Action("colormap", viewer::wordFor(colormap, colormapNames())));
}
void Viewer::setExposure(float stops) { state_->act(Action("exposure", stops)); }
void Viewer::setOffset(float offset) { state_->act(Action("offset", offset)); }
void Viewer::setGamma(float gamma) { state_->act(Action("gamma", gamma)); }
void Viewer::setChannels(const std::vector<std::int64_t>& channels) { state_->act(Action("channels", channels)); }
void Viewer::setMode(std::string_view mode) { state_->act(Action("mode", mode)); }
void Viewer::setComparison(std::string_view kind) { state_->act(Action("compare", kind)); }
void Viewer::setIndex(const std::vector<std::int64_t>& index) { state_->act(Action("indices", index)); }
void Viewer::setPanes(int columns, int rows) { state_->act(Action("panes", columns, rows)); }
void Viewer::setZoom(double pixelsPerTexel) { state_->act(Action("zoom-to", pixelsPerTexel)); }
void Viewer::setLabelOpacity(float opacity) { state_->act(Action("label-opacity", opacity)); }
void Viewer::setPointSize(int pixels) { state_->act(Action("point-size", pixels)); }
void Viewer::setPointColor(std::string_view by) { state_->act(Action("point-colour", by)); }
void Viewer::setUpAxis(std::string_view axis) { state_->act(Action("up", axis)); }

void Viewer::setSlice(std::int64_t slice, std::string_view across) {
    state_->act(Action("across", across));
    state_->act(Action("slice", slice));
}

bool Viewer::draw() {
    if (!state_->loop) return true;
    const State::Scope scope = state_->enter();
    return state_->loop->step(0);
}

Snapshot Viewer::snapshot() {
    const State::Scope scope = state_->enter();
    viewer::Session& session = state_->embedded->session();
    if (session.current == 0) throw InputError("there is no source");
    if (!state_->window) viewer::fitCanvas(session, state_->size);
    const Array pixels = viewer::snapshot(session, state_->window.has_value());
    if (session.problem) session.problem->raise();
    return viewer::snapshotOf(pixels);
}

Snapshot Viewer::figure() {
    const State::Scope scope = state_->enter();
    viewer::Session& session = state_->embedded->session();
    if (!state_->window) viewer::fitCanvas(session, state_->size);
    const bool isExact = !state_->window && state_->size;
    return viewer::snapshotOf(
        ui::annotatedFigure(session, isExact ? ui::FigureSize::canvas : ui::FigureSize::aroundCanvas));
}

std::string Viewer::info(const std::vector<std::vector<std::int64_t>>& elements) {
    const std::shared_ptr<void> device = state_->embedded->enter();
    return viewer::describeCurrent(state_->embedded->session(), {.elements = elements});
}

}  // namespace cuscope
