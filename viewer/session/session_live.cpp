// Sources that a program sends or lends, which no file backs.
#include <algorithm>

#include "viewer/base/details.hpp"
#include "viewer/session/session.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {

std::vector<std::string> Session::shownLiveNames() const {
    std::vector<std::string> names;
    for (const SourceId id : neededSources()) {
        if (library[id].origin == Origin::live) names.push_back(library[id].name);
    }
    return names;
}

bool Session::isAtEndOfList() const {
    if (current == 0) return true;
    const auto isAside = [](const auto& entry) {
        const Source& source = entry.second;
        return source.origin == Origin::pinned || source.origin == Origin::previous || !source.isListed();
    };
    return !library[current].holdsBack() && pinsOf(current) == nullptr && library[current].isListed() &&
           std::all_of(library.sources().upper_bound(current), library.sources().end(), isAside);
}

bool Session::receive() {
    const std::string complaint = inbox.takeComplaint();
    bool changed = !complaint.empty();
    if (changed) {
        if (!notice || notice->text != complaint) report(complaint);
        notify(complaint, true);
    }

    std::vector<std::pair<Inbox::Trapped, FramePtr>> traps;
    for (auto& [rank, trapped] : inbox.takeTrapped()) {
        const SourceId id = library.find(trapped.name, Origin::live);
        traps.emplace_back(std::move(trapped), id != 0 ? library[id].frame : nullptr);
    }

    std::set<SourceId> renewed;
    for (Inbox::News& news : inbox.take()) {
        SourceId id = library.find(news.name, Origin::live);
        if (news.removed) {
            if (id != 0) remove(id);
            changed = true;
            continue;
        }
        if (id == 0) {
            const bool follows = isAtEndOfList();
            id = library.add(news.name, Origin::live);
            if (follows && library[id].isListed()) select(id);
            changed = true;
        }

        const Source& source = library[id];
        const auto listed = std::tuple(source.shape, source.hasNan, source.ended);
        // The program has been run again, so the viewer leaves what its last run had trapped.
        if (source.ended && (news.frame || news.hasNan) && pinsOf(current) != nullptr) {
            select(id);
            act(Action("seek-newest"));
        }
        const bool isAskedFor = news.frame && detailsOf(*news.frame).isAskedFor;
        if (news.frame) library.put(id, std::move(news.frame));
        if (news.parked) library.park(id, std::move(news.parked));
        if (isAskedFor && id != current && library[id].isListed()) select(id);
        if (news.hasNan) library.markSummarized(id, *news.hasNan);
        if (news.dropped)
            library.drop(id, {news.name + ": its last frame did not fit within --memory-budget", machineCannot});
        if (news.ended) library.markEnded(id);
        changed |= listed != std::tie(source.shape, source.hasNan, source.ended);
        if (!source.frozen) renewed.insert(id);
    }
    changed |= std::ranges::any_of(neededSources(), [&](SourceId id) { return renewed.contains(id); });

    for (const auto& [trapped, newest] : traps) pinTrapped(trapped, newest);

    std::set<std::string> kept = frozenNames_;
    for (const std::string& name : shownLiveNames()) kept.insert(name);
    inbox.protect(std::move(kept));
    return changed || !traps.empty();
}

void Session::toggleFrozen() {
    const bool thaws = library[current].frozen;
    for (const SourceId id : group().sources) {
        const Source& source = library[id];
        if (thaws && source.frozen) {
            library.thaw(id);
            frozenNames_.erase(source.name);
        } else if (!thaws && !source.frozen && source.frame && source.origin == Origin::live) {
            library.freeze(id, owned(source.frame, stream));
            frozenNames_.insert(source.name);
        }
    }
}

void Session::pinCurrent() {
    const Source* source = currentSource();
    if (source == nullptr || !source->frame || source->origin == Origin::pinned) return;
    FramePtr copy = owned(source->frame, stream);
    const SourceId pinned = library.add(source->name + " (pinned)", Origin::pinned);
    library.put(pinned, std::move(copy));
    setReference(pinned);
}

}  // namespace cuscope::viewer
