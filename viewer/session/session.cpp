#include "viewer/session/session.hpp"

#include <algorithm>
#include <utility>

namespace cuscope::viewer {

Scene Session::sceneAt(Extent size) {
    Scene scene{state, size};
    if (library.size() == 0) return scene;
    const Source& source = library[state.current];
    scene.demo = source.isDemo();
    scene.source = source.content;
    scene.steadier = &steadier;
    if (!scene.source) {
        scene.problem = source.failure;
        return scene;
    }

    // Labels, colours or a comparison that fail leave the source on screen, with the reason.
    const auto attempt = [&](bool withLabels, bool withComparison) {
        try {
            const std::optional<std::size_t> colours =
                withLabels && source.origin == Origin::file ? library.coloursOf(state.current) : std::nullopt;
            if (colours && library[*colours].failure) scene.problem = library[*colours].failure;
            scene.image = colours ? library[*colours].content : withLabels ? scene.source->image : nullptr;
            scene.labels = withLabels ? labelsFor(scene) : nullptr;
            compose(scene, withComparison ? comparisonFor(scene) : nullptr, stream);
            return true;
        } catch (const std::exception& error) {
            if (!scene.problem) scene.problem = Failure::of(error, source.subject());
            scene.panes.clear();
            return false;
        }
    };
    if (!attempt(true, true) && !attempt(false, true) && !attempt(true, false)) attempt(false, false);
    return scene;
}

std::shared_ptr<Comparison> Session::comparisonFor(Scene& scene) {
    if (!state.reference) comparison_.reset();
    if (!state.reference || *state.reference == state.current) return nullptr;
    const Source& reference = library[*state.reference];
    if (!reference.content) {
        if (reference.failure) scene.problem = reference.failure;
        return nullptr;
    }
    if (!comparison_ || !comparison_->isOf(scene.source, reference.content)) {
        comparison_.reset();
        comparison_ = std::make_shared<Comparison>(scene.source, reference.content, stream);
    }
    return comparison_;
}

std::shared_ptr<const Labels> Session::labelsFor(Scene& scene) {
    if (!state.showLabels || (!scene.source->labels && !state.labels)) return nullptr;
    const Source& owner = library[scene.source->labels ? state.current : *state.labels];
    const std::shared_ptr<const Content>& ids = scene.source->labels ? scene.source->labels : owner.content;
    if (!ids) {
        if (owner.failure) scene.problem = owner.failure;
        return nullptr;
    }
    if (labelled_ != ids) {
        try {
            labels_ = std::make_shared<const Labels>(ids, stream);
        } catch (const InputError& error) {
            labels_ = Failure::of(error, owner.subject());
        }
        labelled_ = ids;
    }
    if (const auto* labels = std::get_if<0>(&labels_)) return *labels;
    scene.problem = std::get<Failure>(labels_);
    return nullptr;
}

Scene Session::picture(Pace pace) {
    Scene result = scene();
    if (result.panes.empty()) return result;
    try {
        if (castsRays(result.mode)) {
            for (std::size_t i = 0; i < result.panes.size(); ++i)
                projectors_.at(i).project(result, result.panes[i], pace, stream);
            return result;
        }
        projectors_ = {};
        const ScenePane& pane = result.paneAt(cursor.value_or(glm::dvec2(0)));
        if (const std::optional<Texel> texel = cursor ? pane.texelUnder(*cursor) : std::nullopt; texel && pane.labels) {
            const Array id =
                engineFor(pane.view.memory).probe(pane.labels->slice(texel->z).crop(texel->x, texel->y, 1, 1), stream);
            result.labelStyle.highlighted = loadLabel(id.view.type, id.view.data);
        }
    } catch (const std::exception& error) {
        result.problem = Failure::of(error, library[state.current].subject());
        result.panes.clear();
    }
    return result;
}

std::vector<std::size_t> Session::neededSources() const {
    if (library.size() == 0) return {};
    std::vector<std::size_t> needed{state.current};
    for (const std::optional<std::size_t> other :
         {state.reference, state.labels, library.coloursOf(state.current),
          state.playing ? library.coloursOf(state.current + 1) : std::nullopt}) {
        if (other && std::count(needed.begin(), needed.end(), *other) == 0) needed.push_back(*other);
    }
    return needed;
}

bool Session::isSettled() const {
    const std::vector<std::size_t> needed = neededSources();
    return std::all_of(needed.begin(), needed.end(), [this](std::size_t i) { return library[i].isSettled(); });
}

void Session::select(std::size_t index) {
    if (index >= library.size() || index == state.current) return;
    const Source& from = library[state.current];
    const Source& to = library[index];
    // The frames of one sequence share their framing.
    if (to.folder != from.folder || (!state.playing && to.folder.empty())) state.cloud.ball.reset();
    state.current = index;
    lastNonFinite.reset();
    releaseRange();
}

void Session::toggleReference(std::size_t index) {
    if (index >= library.size() || library[index].isDemo()) return;
    state.reference = state.reference == index ? std::nullopt : std::optional(index);
    releaseRange();
}

void Session::remove(std::size_t index) {
    if (index == state.current) select(index > 0 ? index - 1 : 1);
    if (state.reference == index) toggleReference(index);
    library.remove(index);
    for (std::size_t* kept :
         {&state.current, state.reference ? &*state.reference : nullptr, state.labels ? &*state.labels : nullptr}) {
        if (kept != nullptr && *kept > index) --*kept;
    }
}

void Session::setPointColour(PointColour colour) {
    state.cloud.colour = colour;
    releaseRange();
}

void Session::setFlatDepth(bool flat) {
    // A cloud's range is in metres, and its image's in samples.
    if (const std::shared_ptr<const Content>& points = library[state.current].content; points && state.range) {
        const double scale = flat ? 1.0 / points->depthCamera.scale : points->depthCamera.scale;
        state.range = {state.range->lo * scale, state.range->hi * scale};
    }
    state.cloud.flat = flat;
    releaseRange();
}

void Session::setMode(Mode mode) {
    // A radiograph has other units than its volume.
    if ((std::exchange(state.mode, mode) == Mode::drr) != (mode == Mode::drr)) releaseRange();
}

void Session::setCompareMode(CompareMode mode) {
    state.compareMode = mode;
    releaseRange();
}

void Session::releaseRange() {
    steadier.reset();
    if (!state.rangeLocked) state.range.reset();
}

void Session::notify(std::string text, bool isError) {
    notice = {std::move(text), isError, std::chrono::steady_clock::now() + std::chrono::seconds(isError ? 8 : 3)};
}

}  // namespace cuscope::viewer
