#include <cuscope/viewer.hpp>

#include "viewer/session/commands.hpp"
#include "viewer/session/kernel_frame.hpp"
#include "viewer/session/stage.hpp"
#include "viewer/session/still.hpp"
#include "viewer/window/window_loop.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope {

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
    }

    Scope enter() {
        if (!window) return {stage->enter()};
        return {stage->enter(), std::optional<Window::ContextScope>(std::in_place, &*window)};
    }

    /// After a change that the window knows nothing of.
    void redraw() {
        if (loop) loop->redraw();
    }

    std::optional<Extent> size;
    std::optional<Window> window;
    std::unique_ptr<viewer::Stage> stage;
    std::optional<viewer::WindowLoop> loop;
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
    state->stage = std::make_unique<viewer::Stage>(viewer::findBackend(std::nullopt));
    state->loop.emplace(window, state->stage->session(), viewer::Options{});
    return Viewer(std::move(state));
}

Viewer Viewer::offscreen(std::optional<Extent> size) {
    auto state = std::make_unique<State>(size);
    state->stage = std::make_unique<viewer::Stage>();
    return Viewer(std::move(state));
}

Viewer::Viewer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Viewer::Viewer(Viewer&&) noexcept = default;
Viewer& Viewer::operator=(Viewer&&) noexcept = default;
Viewer::~Viewer() = default;

void Viewer::set(std::string_view name, const Samples& samples, cudaStream_t stream, const SourceOptions& options) {
    state_->stage->set(name, samples, stream, options);
    state_->redraw();
}

void Viewer::select(std::string_view name) {
    state_->stage->session().select(state_->stage->indexOf(name));
    state_->redraw();
}

void Viewer::remove(std::string_view name) {
    state_->stage->session().remove(state_->stage->indexOf(name));
    state_->redraw();
}

void Viewer::press(std::string_view keys) {
    const std::shared_ptr<void> device = state_->stage->enter();
    viewer::Session& session = state_->stage->session();
    for (const std::string& chord : viewer::parseKeys(keys)) {
        if (!state_->window) viewer::fitCanvas(session, state_->size);
        viewer::press(session, chord);
    }
    state_->redraw();
}

bool Viewer::draw() {
    if (!state_->loop) return true;
    const State::Scope scope = state_->enter();
    return state_->loop->step(0);
}

Snapshot Viewer::snapshot() {
    const State::Scope scope = state_->enter();
    viewer::Session& session = state_->stage->session();
    if (session.library.size() == 0) throw InputError("there is no source");
    if (!state_->window) viewer::fitCanvas(session, state_->size);
    const viewer::Scene scene = session.picture(viewer::Pace::whole);
    if (scene.problem) scene.problem->raise();
    return viewer::snapshotOf(state_->window ? viewer::snapshot(scene, session.backend, true)
                                             : viewer::kernelFrame(scene, session.stream));
}

}  // namespace cuscope
