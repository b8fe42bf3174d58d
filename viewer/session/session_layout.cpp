// What a session's panes show.
#include <fmt/format.h>

#include <cstdlib>

#include "viewer/session/session.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {

template <class Work>
bool Session::attempt(const Work& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        if (!problem) problem = Failure::of(error, library[current].subject());
        return false;
    }
}

FramePtr Session::companion(SourceId id) {
    if (id == 0) return nullptr;
    if (!library[id].frame && !problem) problem = library[id].failure;
    return library[id].frame;
}

FramePtr Session::colourImageOf(const Source& source) {
    const FramePtr& depthImage = source.frame->depthImage;
    FramePtr image = source.frame->colourImage ? source.frame->colourImage : companion(library.coloursOf(source.id));
    if (!depthImage || !image) return nullptr;
    const Extent depth = depthImage->view().size;
    const Extent colours = image->view().size;
    if (image->kind() != Kind::image || stackAxisOf(*image) ||
        std::abs(colours.x * depth.y - colours.y * depth.x) > colours.x)
        throw InputError("the colour image must be registered with the depth image, and so have its proportions");
    if (image->tensor.memory != depthImage->tensor.memory)
        throw MachineError("the depth and the colours do not both fit the GPU");
    return image;
}

std::optional<Labels> Session::labelsOf(const Source& source) {
    const std::shared_ptr<const Part> ids = source.frame->labels ? source.frame->labels : companion(labels);
    if (!ids || !pane().state.showLabels) return std::nullopt;
    const std::string& whyNot = labelChecks_.get(ids, [&] { return whyNotLabels(*ids, stream); });
    if (!whyNot.empty()) {
        problem = Failure::of(InputError(whyNot), (source.frame->labels ? source : library[labels]).subject());
        return std::nullopt;
    }
    const auto& placed = placedLabels_.get({ids, source.frame}, [&]() -> std::variant<Labels, std::string> {
        try {
            return placeLabels(ids, *source.frame, stream);
        } catch (const InputError& error) {
            return error.what();
        }
    });
    if (const auto* why = std::get_if<std::string>(&placed)) throw InputError(*why);
    return std::get<Labels>(placed);
}

std::optional<Content> Session::compare(Content& content) {
    const SourceId id = referenceOf(current);
    if (id == 0 && reference != 0 && library[current].file.role == Role::picture &&
        library[reference].file.role == Role::reference)
        throw InputError("the reference has no part of this name");
    const FramePtr other = companion(id);
    if (!other) return std::nullopt;

    const bool sideBySide = compareMode == CompareMode::sideBySide && canvas.x > 1;
    const bool clouds = content.frame->kind() == Kind::points && other->kind() == Kind::points;
    Content beside{.source = id, .frame = other, .colourImage = other->colourImage, .arrival = other->arrival};
    // Two clouds can be looked at together whatever their sizes.
    if (clouds && sideBySide && content.frame->tensor.shape != other->tensor.shape) return beside;

    comparison = comparisons_.get({content.frame, other},
                                  [&] { return std::make_shared<Comparison>(content.frame, other, stream); });
    content.probed =
        beside.probed = {{"source", content.frame->tensor}, {"reference", comparison->reference()->tensor}};
    if (!sideBySide) {
        if (content.frame->kind() == Kind::points || content.frame->isEmpty()) return std::nullopt;
        const auto metric =
            static_cast<Metric>(compareMode == CompareMode::sideBySide ? CompareMode::absolute : compareMode);
        content.frame = errors_.get({comparison, metric}, [&] { return comparison->error(metric, stream); });
        content.error = metric;
        if (content.labels && content.labels->ids.memory != content.frame->tensor.memory) content.labels.reset();
        return std::nullopt;
    }

    // The reference shows no labels but its own, which are turned as it is.
    beside.frame = comparison->reference();
    if (other->labels && pane().state.showLabels) {
        beside.labels = placeLabels(other->labels, *other, stream);
        Part ids = *other;
        ids.tensor = beside.labels->ids;
        beside.labels->ids = alignedTo(*content.frame, ids, Fit::exact);
    }
    return beside;
}

void Session::layOut() {
    problem.reset();
    comparison.reset();
    const Source* source = currentSource();
    if (source != nullptr && source->origin == Origin::gathered) {
        gather();
    } else {
        gathered_.reset();
    }
    if (source == nullptr || (!source->frame && source->origin != Origin::demo)) {
        if (source != nullptr) problem = source->failure;
        return clearPanes();
    }

    // Labels, colours or a comparison that fail leave the source on screen, with the reason.
    Content content{.source = current, .frame = source->frame, .playing = playing};
    std::optional<Content> beside;
    Pane::Setting setting{{0, 0, canvas.x, canvas.y}, em, firstViews, source->frame.get()};
    if (const FramePtr& frame = source->frame) {
        content.arrival = frame->arrival;
        attempt([&] { content.colourImage = colourImageOf(*source); });
        if (frame->depthImage && pane().state.cloud.flat) {
            content.frame = frame->depthImage;
            setting.arrangedAs = nullptr;
            if (content.colourImage && canvas.x > 1) beside = {.source = current, .frame = content.colourImage};
            if (beside) setting.ownDisplay = content.colourImage->nominalDisplay();
        } else {
            attempt([&] { content.labels = labelsOf(*source); });
            attempt([&] { beside = compare(content); });
        }
    }
    if (!content.labels && !problem) labelChecks_.reset();
    if (!content.labels && !problem) placedLabels_.reset();
    if (!content.error) errors_.reset();
    if (!comparison) comparisons_.reset();

    panes.resize(beside ? 2 : 1);
    if (beside) setting.region.width = canvas.x / 2;
    const bool laidOut = attempt([&] {
        pane().layOut(std::move(content), setting, stream);
        if (!beside) return;
        setting.region = {canvas.x / 2, 0, canvas.x - canvas.x / 2, canvas.y};
        setting.leader = &pane();
        panes.back().layOut(std::move(*beside), setting, stream);
    });
    if (laidOut) return;
    clearPanes();
    // With no layer the panel has no axes to change, so those that were chosen must go by themselves.
    if (pane().chosenArrangements.erase(current) == 0) return;
    notify(problem->message, true);
    layOut();
}

std::vector<std::uint64_t> Session::paneVersions() const {
    std::vector<std::uint64_t> versions;
    for (const Pane& each : panes) versions.push_back(each.layer() != nullptr ? each.version() : 0);
    return versions;
}

void Session::prepare(const Drawing& drawing) {
    // Searching a cloud for the point under the cursor is wasted while the view is being dragged.
    const Frame* shown = layer() != nullptr ? layer()->subject().frame.get() : nullptr;
    const bool searches = grip && shown != nullptr && shown->kind() == Kind::points;
    for (std::size_t i = 0; i < panes.size(); ++i) {
        // Preparing a radiograph finds its range, which the next pane follows.
        layOut();
        if (i < panes.size() && !attempt([&] { panes[i].prepare(drawing, searches ? std::nullopt : cursor, stream); }))
            clearPanes();
    }
}

}  // namespace cuscope::viewer
