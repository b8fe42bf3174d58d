// Which sources are the ranks of one name.
#include "viewer/base/ranks.hpp"
#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

void Library::joinRanks(Source& source) {
    const auto [track, rank] = rankedName(source.track);
    std::shared_ptr<Ranks>& ranks = ranks_[track];
    if (!ranks) ranks = std::make_shared<Ranks>(Ranks{.listed = source.id});
    source.ranks = ranks;
    if (source.rank) source.rank = rank;
    (source.rank ? ranks->sources[rank] : ranks->gathered) = source.id;
}

void Library::markRunning(Source& source) {
    if (source.ended && !source.isOfEarlierJob && source.ranks) {
        for (const auto& [rank, id] : source.ranks->sources) change(id).isOfEarlierJob = change(id).ended;
    }
    source.ended = source.isOfEarlierJob = false;
}

void Library::leaveRanks(const Source& source) {
    Ranks& ranks = *source.ranks;
    if (!source.rank) {
        ranks.gathered = 0;
        return;
    }
    ranks.sources.erase(*source.rank);
    if (ranks.sources.empty()) {
        ranks_.erase(rankedName(source.track).name);
    } else if (ranks.listed == source.id) {
        ranks.listed = ranks.sources.rbegin()->second;
    }
}

SourceId Library::ofRank(SourceId id, std::optional<int> rank) {
    const Source& source = (*this)[id];
    if (!source.ranks || !source.ranks->areSeveral()) return id;
    const std::map<int, SourceId>& sources = source.ranks->sources;
    if (rank) return sources.contains(*rank) ? sources.at(*rank) : id;
    if (source.ranks->gathered != 0) return source.ranks->gathered;
    // Its timeline is that of the lowest rank.
    return insert({.name = rankedName(source.name).name + " (all ranks)",
                   .origin = Origin::gathered,
                   .track = (*this)[sources.begin()->second].track,
                   .rank = std::nullopt});
}

}  // namespace cuscope::viewer
