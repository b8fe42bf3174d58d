// Where a session's panes lie, and which of them leads.
#include <algorithm>

#include "viewer/session/session.hpp"

namespace cuscope::viewer {

PaneLayout::Group Session::group() const {
    if (current == 0) return {};
    if (isCompared(current) && compareMode >= CompareMode::sideBySide) return {Grouping::single, {current}};
    return layout.groupAround(current, library, referenceOf(current) != 0);
}

void Session::assignPanes(const std::vector<SourceId>& sources) {
    while (panes.size() < sources.size()) panes.emplace_back().state = pane().state;
    if (sources.empty()) return;

    const auto place = static_cast<std::size_t>(std::ranges::find(sources, current) - sources.begin());
    if (place != focus_ && panes[place].source == current) {
        panes[place].follow(pane(), library[current].frame.get());
    } else if (place != focus_) {
        panes[place].state = pane().state;
    }
    focus_ = place;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (std::exchange(panes[i].source, sources[i]) != sources[i] && i != focus_)
            panes[i].state.display.releaseRange();
    }
}

void Session::clearPanes() {
    if (grouping == Grouping::single) {
        panes.front().state = pane().state;
        panes.resize(1);
        focus_ = 0;
    }
    for (Pane& each : panes) each.clear();
}

/// Of a pair, the second takes the odd pixel. The panes of a grid all have one size, so that they line up exactly.
Rect Session::regionOf(std::int64_t cell) const {
    const std::int64_t width = canvas.x / cells.x;
    const std::int64_t height = canvas.y / cells.y;
    const std::int64_t odd = grouping == Grouping::single && cell == 1 ? canvas.x % 2 : 0;
    if (width <= margins.x || height <= margins.y) throw InputError("the picture is too small for its panes");
    return {cell % cells.x * width, cell / cells.x * height + margins.y, width + odd - margins.x, height - margins.y};
}

Pane::Setting Session::settingFor(SourceId source, const Contents& contents, Rect region) const {
    const auto chosen = chosenArrangements.find(source);
    return {region, em, firstViews, contents.arrangedAs,
            chosen != chosenArrangements.end() ? &chosen->second : nullptr};
}

std::optional<Cutout> Session::cutoutOfPair() const {
    const std::int64_t width = canvas.x - margins.x;
    if (compareMode == CompareMode::wipe) return Cutout{std::llround(wipe * static_cast<double>(width))};
    if (compareMode == CompareMode::checkerboard)
        return Cutout{0, std::max<std::int64_t>(1, std::min(width, canvas.y - margins.y) / 8)};
    if (compareMode == CompareMode::flicker) return Cutout{isFlickered ? 0 : width};
    return std::nullopt;
}

void Session::layOutAlone(const Source& source) {
    memos_.resize(1);
    Contents contents = contentsOf(source, memos_.front(), canvas.x > 1);
    const std::optional<Cutout> cutout = contents.beside && !contents.besideDisplay ? cutoutOfPair() : std::nullopt;
    panes.resize(contents.beside ? 2 : 1);
    cells = {contents.beside && !cutout ? 2 : 1};
    const bool isLaidOut = attempt(current, [&] {
        Pane::Setting setting = settingFor(current, contents, regionOf(0));
        pane().layOut(std::move(contents.own), setting, stream);
        if (!contents.beside) return;
        setting.region = regionOf(cells.x - 1);
        setting.isLinked = true;
        setting.leader = &pane();
        setting.isGuest = cutout.has_value();
        setting.ownDisplay = contents.besideDisplay;
        // Pictures that cannot be compared each keep their own axes and range.
        if (cutout && contents.beside->probed.empty() && contents.beside->frame->kind() != Kind::points) {
            setting.link = Pane::Link::view;
            setting.arrangedAs = nullptr;
            setting.chosen = nullptr;
        }
        panes.back().source = contents.beside->source;
        panes.back().layOut(std::move(*contents.beside), setting, stream);
        if (cutout) pane().host({&panes.back()}, cutout);
    });
    if (isLaidOut) return;
    clearPanes();
    // With no layer the panel has no axes to change, so those that were chosen must go by themselves.
    if (chosenArrangements.erase(current) == 0) return;
    notify(problem->message, true);
    layOut();
}

/// A source that is loading, or cannot be shown, leaves its pane empty, and the others stay.
void Session::layOutGroup(const std::vector<SourceId>& sources) {
    const bool isScene = grouping == Grouping::together;
    panes.resize(sources.size());
    memos_.resize(sources.size());
    cells = isScene ? Extent{} : layout.gridFor(std::ssize(sources));
    std::vector<std::pair<SourceId, FramePtr>> company;
    for (const SourceId id : sources) {
        if (isScene && library[id].frame && !library[id].isParked()) company.emplace_back(id, library[id].frame);
    }

    std::vector<Pane*> guests;
    for (std::size_t turn = 0; turn < sources.size(); ++turn) {
        const std::size_t i = (focus_ + turn) % sources.size();
        const Source& source = library[sources[i]];
        const Pane* leader = i != focus_ && layer() != nullptr ? &pane() : nullptr;
        if (!source.frame && !problem) problem = source.failure;
        Rect region{};
        const bool isLaidOut = attempt(source.id, [&] {
            region = regionOf(isScene ? 0 : static_cast<std::int64_t>(i));
            if (!source.canBeShown() || (isScene && i != focus_ && leader == nullptr)) return panes[i].clear(region);
            Contents contents = contentsOf(source, memos_[i], false);
            contents.own.company = company;
            Pane::Setting setting = settingFor(source.id, contents, region);
            if (isScene) setting.chosen = nullptr;
            setting.isLinked = true;
            setting.leader = leader;
            setting.link = layout.linksRanges ? Pane::Link::viewAndRange : Pane::Link::view;
            setting.isGuest = isScene && leader != nullptr;
            panes[i].layOut(std::move(contents.own), setting, stream);
            if (setting.isGuest) guests.push_back(&panes[i]);
        });
        if (!isLaidOut) panes[i].clear(region);
    }
    if (!guests.empty()) pane().host(std::move(guests));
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
    const PaneLayout::Group shown = group();
    grouping = shown.grouping;
    assignPanes(shown.sources);
    if (grouping != Grouping::single) return layOutGroup(shown.sources);
    if (source != nullptr && source->canBeShown()) return layOutAlone(*source);
    if (source != nullptr) problem = source->failure;
    cells = {};
    clearPanes();
}

std::vector<std::uint64_t> Session::paneVersions() const {
    std::vector<std::uint64_t> versions;
    for (const Pane& each : panes) versions.push_back(each.isDrawn() ? each.version() : 0);
    return versions;
}

const Pane* Session::hoveredPane() const {
    const auto found =
        std::ranges::find_if(panes, [this](const Pane& each) { return each.isDrawn() && each.local(cursor); });
    return found != panes.end() ? &*found : nullptr;
}

std::optional<glm::dvec2> Session::cursorInPane() const {
    const Pane* hovered = hoveredPane();
    return hovered != nullptr ? hovered->local(cursor) : std::nullopt;
}

std::optional<glm::dvec2> Session::probePlaceIn(const Pane& each) const {
    const Pane* hovered = hoveredPane();
    if (hovered == nullptr || each.layer() == nullptr) return std::nullopt;
    // Searching a cloud for the point under the cursor is wasted while the view is being dragged.
    const Subject& subject = each.layer()->subject();
    if (grip && subject.frame && subject.frame->kind() == Kind::points) return std::nullopt;
    if (hovered == &each) return cursorInPane();
    // The probe of a comparison has both values already.
    if (grouping == Grouping::single && (!pane().cutout() || !subject.probed.empty())) return std::nullopt;
    const glm::dvec2 place = each.layer()->pixelAt(hovered->layer()->shareAt(glm::floor(*cursorInPane()) + 0.5));
    return each.local(place + glm::dvec2(each.region().x, each.region().y));
}

void Session::prepare(const Drawing& drawing) {
    const auto preparePane = [&](Pane& each) {
        if (attempt(current, [&] { each.prepare(drawing, probePlaceIn(each), stream); })) return;
        if (background != nullptr) background->noteFailure();
        clearPanes();
    };
    layOut();
    preparePane(pane());
    if (panes.size() == 1) return;
    // Preparing a radiograph finds its range, which the other panes follow.
    if (layer() != nullptr && layer()->shown() != layer()->subject().frame) layOut();
    for (std::size_t i = 0; i < panes.size(); ++i) {
        if (i != focus_) preparePane(panes[i]);
    }
}

}  // namespace cuscope::viewer
