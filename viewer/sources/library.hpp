#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "viewer/sources/loader.hpp"
#include "viewer/sources/opener.hpp"

namespace cuscope::viewer {

/// The sources, in the order in which they were added. Files are loaded in the background when they are wanted, and
/// unloaded to keep within a budget. One thread uses it; loads take effect only in `update` and `settle`.
class Library {
public:
    /// With no opener it takes no files. Only a library that is `watching` keeps what `watch` needs.
    Library(std::shared_ptr<const Opener> opener, std::int64_t budget, bool watching, std::int64_t historyBytes = 0)
        : opener_(std::move(opener)), budget_(budget), watching_(watching), history_(historyBytes) {}

    /// Adds a file or its parts, a recording's sources, or a folder's DICOM series and then its files in natural order.
    /// A folder with none becomes a source that fails to load.
    std::vector<SourceId> add(const std::filesystem::path& path, Role role = Role::picture,
                              const AttachedFiles& attached = {});

    /// The source that is another part of a source's file. It is added if it is new.
    SourceId addPart(SourceId sibling, const std::string& key);

    /// The source of this name that no file backs. It is added if it is new.
    SourceId add(const std::string& name, Origin origin);
    void remove(SourceId id);

    /// For sources that no file backs. A frozen one keeps its frame, and takes the newest when it thaws.
    void put(SourceId id, FramePtr frame);
    void put(SourceId id, KeptFrame frame) { recall(change(id), std::move(frame)); }
    void park(SourceId id, FramePtr copy);  ///< It takes the place of the frame that it is a copy of.
    void drop(SourceId id, Failure why);

    /// A live source's program has made another call.
    void markSummarized(SourceId id, bool hasNan);
    void markEnded(SourceId id) { change(id).ended = true; }
    void freeze(SourceId id, FramePtr frame);
    void thaw(SourceId id);

    const std::map<SourceId, Source>& sources() const { return sources_; }
    bool contains(SourceId id) const { return sources_.contains(id); }
    const Source& operator[](SourceId id) const { return sources_.at(id); }

    /// Changes whenever a source is added or removed.
    std::uint64_t revision() const { return revision_; }

    /// Each gives 0 if there is no such source.
    SourceId find(const std::string& name, Origin origin) const;
    SourceId findPart(const std::filesystem::path& file, Role role, const std::string& key) const;
    SourceId nth(std::size_t place) const;  ///< Of those that are listed.

    /// The next source in the list, or the one before, going round.
    SourceId neighbour(SourceId id, int step) const;

    /// The source that a rank has for the same name as `id`, or else `id`. With no rank it is the gathered one, which
    /// is added if it is new.
    SourceId ofRank(SourceId id, std::optional<int> rank);

    /// The colour image of a depth frame: the only one, or the one at the same place in its folder.
    SourceId coloursOf(SourceId frame) const;

    /// Takes finished loads, and starts those that are due. The `needed` sources load whatever the budget; whole files
    /// after the first of them load as far as it allows. Gives the sources whose loads have just ended.
    std::vector<SourceId> update(const std::vector<SourceId>& needed);

    /// Starts loading the `needed` sources and no others. `settle` also waits for them.
    void prefetch(const std::vector<SourceId>& needed);
    void settle(const std::vector<SourceId>& needed);

    void reload(SourceId id) { change(id).stale = true; }

    /// Marks for reloading the `needed` files that had changed by the last call, and adds those that are new in open
    /// folders. Gives the sources whose files have gone from those, for the caller to remove.
    std::vector<SourceId> watch(const std::vector<SourceId>& needed);

    /// From now on, each source with a history shows its last frame up to this step, or with none its newest.
    void seek(std::optional<std::int64_t> step, const std::vector<SourceId>& needed);
    std::optional<std::int64_t> step() const { return step_; }
    History& history() { return history_; }
    const History& history() const { return history_; }

    /// Reads what has been added to the open recordings. True if there was anything.
    bool followRecordings();
    bool hasRecordings() const { return !recordings_.empty(); }

    /// What the user should know of the recording that a source is from. Mostly empty.
    std::string noteOn(const Source& source) const;

    /// Of the files that are loaded.
    std::int64_t residentBytes() const { return residentBytes_; }
    const Opener& opener() const { return *opener_; }
    Loader& loader() { return loader_; }

private:
    struct Folder {
        std::filesystem::path path;
        Role role;
        AttachedFiles attached;
        std::set<std::filesystem::path> known;
        SourceId placeholder = 0;                    ///< The error that stands for it while it is empty.
        std::vector<std::filesystem::path> watched;  ///< Itself, and the subfolders that hold its series.
        FileVersion version;
        int listingsDue = 1;
    };

    struct Followed {
        std::filesystem::path folder;
        Role role;
        std::string trackPrefix;
        std::unique_ptr<Recording> recording;
        std::set<std::string> known{};
    };

    Source& change(SourceId id) { return sources_.at(id); }
    SourceId insert(Source source, SourceId inPlaceOf = 0);
    std::vector<Source> seriesOf(Folder& folder) const;
    std::vector<Source> newFilesOf(Folder& folder) const;
    void relist(Folder& folder);
    void relistParts(SourceId id);

    void markRunning(Source& source);
    void joinRanks(Source& source);
    void leaveRanks(const Source& source);

    std::vector<SourceId> addRecording(const std::filesystem::path& folder, Role role,
                                       std::unique_ptr<Recording> recording);
    bool follow(Followed& followed);

    /// Chooses the frame of the history that each of the `needed` sources is to show.
    void aim(const std::vector<SourceId>& needed);
    void recall(Source& source, std::optional<KeptFrame> frame);
    void handToPrevious(const Source& source, const FramePtr& successor);

    void setFrame(Source& source, FramePtr frame);
    void want(Source& source);
    void load(Source& source);
    std::vector<SourceId> collect();
    void evict();
    void parkAllBut(const std::vector<SourceId>& needed);

    std::shared_ptr<const Opener> opener_;
    std::int64_t budget_;
    bool watching_;

    std::map<SourceId, Source> sources_;
    SourceId lastId_ = 0;
    std::uint64_t revision_ = 0;
    std::map<std::pair<Origin, std::string>, SourceId> byName_;
    std::map<std::tuple<std::filesystem::path, Role, std::string>, SourceId> byKey_;
    std::map<Role, std::vector<SourceId>> byRole_;
    std::vector<Folder> folders_;
    std::set<SourceId> deleted_;

    History history_;
    std::vector<Followed> recordings_;
    std::map<std::string, std::shared_ptr<Ranks>> ranks_;  ///< By the track of rank 0.
    std::optional<std::int64_t> step_;
    std::set<SourceId> rewound_;   ///< Live sources that show an earlier step.
    std::set<SourceId> unparked_;  ///< Sources whose frames have a `hostCopy`.
    SourceId current_ = 0;
    std::weak_ptr<const Frame> successorOfPrevious_;

    std::set<std::pair<std::uint64_t, SourceId>> resident_;  ///< Loaded files, by when they were last wanted.
    std::int64_t residentBytes_ = 0;
    std::uint64_t clock_ = 0;
    Loader loader_;
};

}  // namespace cuscope::viewer
