#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "viewer/base/failure.hpp"
#include "viewer/base/names.hpp"
#include "viewer/io/read_file.hpp"
#include "viewer/sources/frame.hpp"
#include "viewer/sources/track.hpp"

namespace cuscope::viewer {

/// Stays the same for as long as a source exists, and is never used again. Later sources have higher ones, and 0 is
/// none.
using SourceId = std::int64_t;

/// What tells one version of some files from another: a digest of their times and sizes.
struct FileVersion {
    std::uint64_t digest = 0;

    static FileVersion of(std::span<const std::filesystem::path> paths);
    friend bool operator==(const FileVersion&, const FileVersion&) = default;
};

/// What a file was opened as. Only pictures are played, and only they must fit the flags for reading.
enum class Role { picture, reference, labels, colours };

/// The files that hold a picture's attachments, by their names.
using AttachedFiles = std::map<std::string, std::filesystem::path, std::less<>>;

/// Where a source's tensor is read from.
struct FilePlace {
    std::filesystem::path path;
    Role role = Role::picture;
    std::optional<std::string> key;    ///< Of a part of the file. Unset: its first.
    std::filesystem::path folder;      ///< Set if the file was found by opening its folder.
    std::optional<io::Series> series;  ///< Set if `path` is a folder of DICOM slices.

    /// Set for a part of a container, which is listed once for them all.
    std::shared_ptr<const io::PartEntry> entry;

    /// Set for the frame of a history that is to be shown. A live source has one only while it shows an earlier step.
    std::optional<KeptFrame> kept;

    AttachedFiles attached{};
};

/// Only a file can be loaded again. A live source gets its frames from a program. The `previous` source has the
/// frame before the current source's. A `gathered` one puts the frames of a name's ranks together.
enum class Origin { file, demo, live, pinned, previous, gathered };

constexpr const char* previousName = "the frame before";

/// The sources that the ranks of a job have for one name. The list shows only the first that came.
struct Ranks {
    std::map<int, SourceId> sources;
    SourceId listed = 0;
    SourceId gathered = 0;  ///< All of them together, once that has been asked for.

    bool areSeveral() const { return sources.size() > 1; }
};

/// One entry in the list of sources.
struct Source {
    std::string name;
    Origin origin = Origin::file;
    FilePlace file;
    std::string track;  ///< Its name in the history, if it is live or recorded.
    SourceId id = 0;

    std::shared_ptr<Ranks> ranks;  ///< Set if it has a track.
    std::optional<int> rank = 0;   ///< A gathered source has none.

    FramePtr frame;  ///< The last good one. Null until there is one, and once the memory budget has taken it.

    /// These outlast the frame.
    std::string shape;
    std::int64_t bytes = 0;
    bool hasNan = false;
    std::string container;  ///< As its frames have it.
    bool together = false;  ///< Its frames ask to be in one scene with others.

    std::optional<Failure> failure;  ///< Of the last load. Its message names the file.
    bool loading = false;
    bool stale = false;                               ///< To be loaded again.
    std::vector<std::filesystem::path> dependencies;  ///< The files that are watched for it.
    FileVersion loaded;
    FileVersion lastSeen;
    FileVersion listed;  ///< When its file was last searched for new parts.
    std::uint64_t lastWanted = 0;
    std::size_t ordinal = 0;  ///< Its place among the files of its role.

    bool frozen = false;
    FramePtr waiting;             ///< The newest frame of a source that holds it back.
    bool ended = false;           ///< Its program has gone.
    bool isOfEarlierJob = false;  ///< Since then, another rank of its name has begun again.

    /// The source whose line in the list stands for this one.
    SourceId listedAs() const { return ranks ? ranks->listed : id; }
    bool isListed() const { return listedAs() == id; }

    bool followsProgram() const { return origin == Origin::live || origin == Origin::gathered; }

    /// What an error about it begins with.
    std::string subject() const {
        if (origin != Origin::file) return origin == Origin::demo ? "--demo" : name;
        return textOf(file.path) + (file.key && !file.key->empty() ? ':' + *file.key : "");
    }

    /// True for a live source that is frozen, or shows an earlier step.
    bool holdsBack() const { return frozen || (origin == Origin::live && file.kept); }

    /// Of the frame that it shows, or is loading.
    std::optional<Stamp> stamp() const {
        if (file.kept) return file.kept->stamp;
        return frame ? frame->stamp : std::nullopt;
    }

    /// Such a frame is shown once it is back on the GPU.
    bool isParked() const { return frame && frame->isParked; }
    bool canBeShown() const { return (frame && !isParked()) || origin == Origin::demo; }

    bool needsLoad() const {
        if (isParked() && !file.kept) return !loading;
        return (origin == Origin::file || file.kept) && !loading && (stale || (!frame && !failure));
    }
    bool isSettled() const { return !loading && !needsLoad(); }
};

}  // namespace cuscope::viewer
