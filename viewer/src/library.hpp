#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/io/read_file.hpp"
#include "viewer/src/content.hpp"
#include "viewer/src/loader.hpp"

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

constexpr std::size_t mostLiveSources = 1000;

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

/// The sources, loaded in the background when they are wanted and evicted to keep within a budget.
/// One thread uses it; results take effect only in `update`.
class Library {
public:
    /// Decoding does not wait for the back end.
    Library(io::ReadOptions options, std::optional<DepthOptions> depth, std::int64_t budget,
            std::shared_future<Backend> backend);

    /// Adds a file, or a folder's DICOM series and then its files in natural order.
    /// A folder with none becomes a source that fails to load.
    void add(const std::filesystem::path& path, Role role = Role::picture);
    void addDemo();

    /// Gives the source of this name and origin its content, and adds it if it is new.
    std::size_t put(const std::string& name, Origin origin, std::shared_ptr<const Content> content);
    std::optional<std::size_t> find(std::string_view name, Origin origin) const;

    void freeze(std::size_t index, std::shared_ptr<const Content> frame);
    void thaw(std::size_t index);

    /// If live sources are too many or exceed the budget: the one idle longest that is not `needed`.
    std::optional<std::size_t> surplus(const std::vector<std::size_t>& needed) const;

    /// Later sources move down by one. It must not be loading.
    void remove(std::size_t index) { sources_.erase(sources_.begin() + static_cast<std::ptrdiff_t>(index)); }

    std::size_t size() const { return sources_.size(); }
    const Source& operator[](std::size_t index) const { return sources_[index]; }
    std::span<const Source> sources() const { return sources_; }

    /// Takes finished loads, and starts those that are due. The `needed` sources load whatever the budget; those
    /// around the first of them load as far as it allows. Gives the sources whose loads have just ended.
    std::vector<std::size_t> update(const std::vector<std::size_t>& needed);

    /// Starts loading the `needed` sources and no others. `settle` also waits for them.
    void prefetch(const std::vector<std::size_t>& needed);
    void settle(const std::vector<std::size_t>& needed);

    void reload(std::size_t index) { sources_[index].stale = true; }

    /// Marks for reloading the files that had changed by the last call, and adds those that are new in open folders.
    void watch();

    std::int64_t residentBytes() const;

    Loader& loader() { return loader_; }

private:
    void addNewFiles(const std::filesystem::path& folder);
    std::vector<std::size_t> collect();
    void load(std::size_t index);
    void evict();

    io::ReadOptions options_;
    std::optional<DepthOptions> depth_;
    std::int64_t budget_;
    std::shared_future<Backend> backend_;
    std::vector<Source> sources_;
    std::vector<std::filesystem::path> folders_;
    std::uint64_t clock_ = 0;
    std::uint64_t puts_ = 0;
    std::size_t jobs_ = 0;
    Loader loader_;
};

}  // namespace cuscope::viewer
