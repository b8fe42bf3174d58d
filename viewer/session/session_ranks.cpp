// Sources that several ranks of a job have sent.
#include "viewer/layers/first_view.hpp"
#include "viewer/session/session.hpp"
#include "viewer/sources/gathering.hpp"

namespace cuscope::viewer {

void Session::selectName(SourceId id) {
    if (library.contains(id))
        select(current != 0 && library[current].ranks ? library.ofRank(id, library[current].rank) : id);
}

void Session::gather() {
    std::map<int, FramePtr> ofRanks;
    for (const auto& [rank, id] : library[current].ranks->sources) {
        if (library[id].isParked()) return;
        if (library[id].frame && !library[id].isOfEarlierJob) ofRanks[rank] = library[id].frame;
    }
    if (ofRanks.empty()) return library.drop(current, {"no rank has a frame of it yet", success});
    try {
        library.put(current, gathered_.get(ofRanks, [&] {
            // The axes of one rank's piece say more than those of all would.
            const Arrangement own = usefulArrangement(*ofRanks.begin()->second);
            FramePtr all = gathered(ofRanks, own.axes, liveBudget_, stream);
            if (!areShards(ofRanks) && all->kind() != Kind::points)
                chosenArrangements.try_emplace(current, Arrangement{all->axes, {0}});
            return all;
        }));
    } catch (const std::exception& error) {
        library.drop(current, Failure::of(error, library[current].name));
    }
}

}  // namespace cuscope::viewer
