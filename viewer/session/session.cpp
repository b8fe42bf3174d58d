// Which sources a session shows.
#include "viewer/session/session.hpp"

#include <algorithm>

#include "viewer/base/details.hpp"

namespace cuscope::viewer {

SourceId Session::referenceOf(SourceId source) const {
    if (const Pins* pins = reference == 0 ? pinsOf(source) : nullptr)
        return library.contains(pins->lastGood) ? pins->lastGood : 0;
    if (reference == 0 && comparesRanks && source != 0 && library[source].ranks) {
        const auto first = library[source].ranks->sources.begin();
        return library[source].rank > first->first ? first->second : 0;
    }
    if (reference == 0 || reference == source) return 0;
    const FilePlace& own = library[source].file;
    const FilePlace& other = library[reference].file;
    const auto isKeyed = [](const FilePlace& file) { return file.key && !file.key->empty(); };
    const bool chosenByHand = other.role != Role::reference;
    if (!isKeyed(own) || !isKeyed(other) || (chosenByHand && own.path == other.path)) return reference;
    const SourceId match = library.findPart(other.path, other.role, *own.key);
    return match == 0 && chosenByHand ? reference : match != source ? match : 0;
}

bool Session::isCompared(SourceId source) const {
    return referenceOf(source) != 0 || (source != 0 && library[source].frame && library[source].frame->ownReference);
}

CompareMode Session::compareModeOf(SourceId source) const {
    const bool hasOwn = source != 0 && library[source].frame && detailsOf(*library[source].frame).tolerance;
    return compareMode.value_or(tolerance || hasOwn ? CompareMode::tolerance : CompareMode::absolute);
}

std::vector<SourceId> Session::neededSources() const {
    if (current == 0) return {};
    std::vector<SourceId> needed{current};
    const auto need = [&](SourceId id) {
        if (id != 0 && std::ranges::count(needed, id) == 0) needed.push_back(id);
    };
    for (const SourceId shown : group().sources) {
        for (const SourceId id : {shown, referenceOf(shown), labels, library.coloursOf(shown)}) need(id);
    }
    if (playing) need(library.coloursOf(library.neighbour(current, 1)));
    if (library[current].origin != Origin::gathered) return needed;
    for (const auto& [rank, id] : library[current].ranks->sources) need(id);
    return needed;
}

bool Session::isSettled() const {
    return std::ranges::all_of(neededSources(), [this](SourceId id) { return library[id].isSettled(); });
}

void Session::select(SourceId id) {
    if (!library.contains(id) || id == current) return;
    // A gathered frame is a copy, which is made again when it is needed.
    if (current != 0 && current != reference && library[current].origin == Origin::gathered)
        library.put(current, nullptr);
    if (pinsOf(current) != nullptr) pane().state.camera.reset();  // It is close on one element.
    // The range of the flags is for the first source, which a listener gets only later.
    const bool isInView = std::ranges::count(group().sources, id) > 0;
    if (std::exchange(current, id) != 0 && !isInView) pane().state.display.releaseRange();
    assignPanes(group().sources);
    lastNonFinite.reset();
}

void Session::setReference(SourceId id) {
    if (id != 0 && (!library.contains(id) || library[id].origin == Origin::demo)) return;
    if (std::exchange(reference, id) != id) pane().state.display.releaseRange();
}

void Session::close(SourceId id) {
    if (library[id].origin == Origin::live) inbox.forget(library[id].name);
    remove(id);
}

void Session::remove(SourceId id) {
    if (library[id].origin == Origin::live) frozenNames_.erase(library[id].name);
    if (id == current) select(library.neighbour(id, id == library.nth(0) ? 1 : -1));
    if (id == current) current = 0;
    if (id == reference) setReference(0);
    if (id == labels) labels = 0;
    chosenArrangements.erase(id);
    layout.chosen.erase(id);
    const std::shared_ptr<const Ranks> ranks = library[id].ranks;
    library.remove(id);
    if (ranks && ranks->gathered != 0 && !ranks->areSeveral()) remove(ranks->gathered);
}

void Session::notify(std::string text, bool isError) {
    notice = {std::move(text), isError, std::chrono::steady_clock::now() + std::chrono::seconds(isError ? 8 : 3)};
}

}  // namespace cuscope::viewer
