#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "viewer/base/failure.hpp"
#include "viewer/io/read_file.hpp"
#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

/// What tells one version of a file from another.
struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;

    static Stamp of(const std::filesystem::path& path);
    friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// What a source was opened as. Only pictures are played, and only they must fit the flags for reading.
enum class Role { picture, reference, labels, colours };

/// Only a file can be loaded again. A live source gets its frames from a program.
enum class Origin { file, demo, live, pinned };

/// One entry in the list of sources.
struct Source {
    std::string name;
    std::filesystem::path path;        ///< Only a file has one.
    std::filesystem::path folder;      ///< Set if the file was found by opening its folder.
    std::optional<io::Series> series;  ///< Set if `path` is a folder of DICOM slices.
    Role role = Role::picture;
    Origin origin = Origin::file;

    std::shared_ptr<const Content> content;  ///< The last good one. Null until it is loaded, and once it is evicted.
    std::string shape;                       ///< Outlasts eviction, as does `bytes`.
    std::int64_t bytes = 0;
    std::optional<Failure> failure;  ///< Of the last load. Its message names the file.
    std::size_t loading = 0;         ///< The number of the job that is at work on it, if one is.
    bool stale = false;              ///< To be loaded again.

    bool frozen = false;
    std::shared_ptr<const Content> waiting;  ///< The newest frame of a frozen source.

    Stamp loaded;
    Stamp lastSeen;
    std::uint64_t lastWanted = 0;
    std::uint64_t lastPut = 0;

    /// What an error about it begins with.
    std::string subject() const;

    bool isDemo() const { return origin == Origin::demo; }
    bool needsLoad() const { return origin == Origin::file && !loading && (stale || (!content && !failure)); }
    bool isSettled() const { return !loading && !needsLoad(); }
};

}  // namespace cuscope::viewer
