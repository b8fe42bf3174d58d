#include "viewer/src/session.hpp"

#include <algorithm>

#include "viewer/src/names.hpp"

namespace cuscope::viewer {

Scene Session::sceneAt(Extent size) {
    Scene scene{state, size};
    if (library.size() == 0) return scene;
    const Source& source = library[state.current];
    scene.demo = source.isDemo();
    scene.source = source.content;
    if (!scene.source) {
        scene.problem = source.failure;
        return scene;
    }

    const auto attempt = [&](const auto& step) {
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            scene.problem = Failure::of(error, textOf(source.path));
            return false;
        }
    };
    // A comparison that fails leaves the source on screen, with the reason.
    if (state.reference && *state.reference != state.current) {
        const Source& reference = library[*state.reference];
        const auto compare = [&] {
            if (!comparison_ || !comparison_->isOf(source.content, reference.content)) {
                comparison_.reset();
                comparison_ = std::make_shared<Comparison>(source.content, reference.content, stream);
            }
            compose(scene, comparison_, stream);
        };
        if (reference.content && attempt(compare)) return scene;
        if (!reference.content) scene.problem = reference.failure;
    } else if (!state.reference) {
        comparison_.reset();
    }
    attempt([&] { compose(scene, nullptr, stream); });
    return scene;
}

std::vector<std::size_t> Session::neededSources() const {
    if (library.size() == 0) return {};
    if (state.reference && *state.reference != state.current) return {state.current, *state.reference};
    return {state.current};
}

bool Session::isSettled() const {
    const std::vector<std::size_t> needed = neededSources();
    return std::all_of(needed.begin(), needed.end(), [this](std::size_t i) { return library[i].isSettled(); });
}

void Session::select(std::size_t index) {
    if (index >= library.size() || index == state.current) return;
    state.current = index;
    lastNonFinite.reset();
    releaseRange();
}

void Session::toggleReference(std::size_t index) {
    if (index >= library.size() || library[index].isDemo()) return;
    state.reference = state.reference == index ? std::nullopt : std::optional(index);
    releaseRange();
}

void Session::setCompareMode(CompareMode mode) {
    state.compareMode = mode;
    releaseRange();
}

void Session::releaseRange() {
    if (!state.rangeLocked) state.range.reset();
}

void Session::notify(std::string text, bool isError) {
    notice = {std::move(text), isError, std::chrono::steady_clock::now() + std::chrono::seconds(isError ? 8 : 3)};
}

}  // namespace cuscope::viewer
