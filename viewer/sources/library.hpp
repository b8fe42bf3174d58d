#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/sources/loader.hpp"
#include "viewer/sources/opener.hpp"

namespace cuscope::viewer {

constexpr std::size_t mostLiveSources = 1000;

/// The sources, loaded in the background when they are wanted and evicted to keep within a budget.
/// One thread uses it; results take effect only in `update`.
class Library {
public:
    Library(Opener opener, std::int64_t budget) : opener_(std::move(opener)), budget_(budget) {}

    /// Adds a file, or a folder's DICOM series and then its files in natural order.
    /// A folder with none becomes a source that fails to load.
    void add(const std::filesystem::path& path, Role role = Role::picture);
    void addDemo();

    /// Gives the source of this name and origin its content, and adds it if it is new.
    std::size_t put(const std::string& name, Origin origin, std::shared_ptr<const Content> content);
    std::optional<std::size_t> find(std::string_view name, Origin origin) const;

    /// The colour image of a depth frame: the only one, or the one at the same place in its folder.
    std::optional<std::size_t> coloursOf(std::size_t frame) const;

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

    Opener opener_;
    std::int64_t budget_;
    std::vector<Source> sources_;
    std::vector<std::filesystem::path> folders_;
    std::uint64_t clock_ = 0;
    std::uint64_t puts_ = 0;
    std::size_t jobs_ = 0;
    Loader loader_;
};

}  // namespace cuscope::viewer
