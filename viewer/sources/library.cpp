#include "viewer/sources/library.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "viewer/base/names.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::viewer {
namespace {

namespace fs = std::filesystem;

/// With the current source, all that the keys 1 to 9 reach.
constexpr std::size_t lookAhead = 8;
constexpr std::size_t mostEarlyLoads = 2;

/// Holding a key down in a folder of slow files must not start a thread for each.
constexpr std::size_t mostLoads = 4;

void assign(Source& source, std::shared_ptr<const Content> content) {
    source.shape = describeShape(*content);
    source.bytes = content->bytes();
    source.content = std::move(content);
}

}  // namespace

void Library::add(const fs::path& path, Role role) {
    if (path.empty()) throw InputError("a path is empty");
    const std::size_t before = size();
    if (std::error_code error; fs::is_directory(path, error)) {
        if (role == Role::picture || role == Role::colours) folders_.push_back(path);
        for (io::Series& series : io::findSeries(path)) sources_.push_back({series.name, path, {}, std::move(series)});
        addNewFiles(path);
    }
    if (size() == before) sources_.push_back({textOf(path.has_filename() ? path.filename() : path), path});
    for (std::size_t i = before; i < size(); ++i) sources_[i].role = role;
}

void Library::addNewFiles(const fs::path& folder) {
    std::set<fs::path> known;
    Role role = Role::picture;
    for (const Source& source : sources_) {
        if (source.folder == folder) known.insert(source.path);
        if (source.folder == folder || source.path == folder) role = source.role;
    }
    const std::size_t before = size();
    std::error_code error;
    for (fs::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
        std::string name = textOf(file->path().filename());
        std::error_code vanished;
        if (name.starts_with('.') || known.contains(*file) || !file->is_regular_file(vanished)) continue;
        if (opener_.read.raw || io::hasKnownExtension(*file))
            sources_.push_back({std::move(name), *file, folder, {}, role});
    }
    std::sort(sources_.begin() + static_cast<std::ptrdiff_t>(before), sources_.end(),
              [](const Source& a, const Source& b) { return naturalLess(a.name, b.name); });
}

void Library::addDemo() { sources_.push_back({.name = "demo", .origin = Origin::demo, .shape = "animated surface"}); }

std::optional<std::size_t> Library::find(std::string_view name, Origin origin) const {
    const auto found =
        std::ranges::find_if(sources_, [&](const Source& s) { return s.origin == origin && s.name == name; });
    return found != sources_.end() ? std::optional<std::size_t>(found - sources_.begin()) : std::nullopt;
}

std::optional<std::size_t> Library::coloursOf(std::size_t frame) const {
    std::vector<std::size_t> colours;
    std::size_t place = 0;
    for (std::size_t i = 0; opener_.depth && i < size(); ++i) {
        if (sources_[i].role == Role::colours) colours.push_back(i);
        if (sources_[i].role == Role::picture && i < frame) ++place;
    }
    if (colours.size() == 1) return colours.front();
    return place < colours.size() ? std::optional(colours[place]) : std::nullopt;
}

std::size_t Library::put(const std::string& name, Origin origin, std::shared_ptr<const Content> content) {
    const std::size_t index = find(name, origin).value_or(size());
    if (index == size()) sources_.push_back({.name = name, .origin = origin});
    Source& source = sources_[index];
    source.lastPut = ++puts_;
    if (source.frozen) {
        source.waiting = std::move(content);
    } else {
        assign(source, std::move(content));
    }
    return index;
}

void Library::freeze(std::size_t index, std::shared_ptr<const Content> frame) {
    Source& source = sources_[index];
    source.frozen = true;
    source.waiting = source.content;
    assign(source, std::move(frame));
}

void Library::thaw(std::size_t index) {
    Source& source = sources_[index];
    source.frozen = false;
    assign(source, std::exchange(source.waiting, nullptr));
}

std::optional<std::size_t> Library::surplus(const std::vector<std::size_t>& needed) const {
    std::optional<std::size_t> idlest;
    std::size_t count = 0;
    std::int64_t bytes = 0;
    for (std::size_t i = 0; i < size(); ++i) {
        const Source& source = sources_[i];
        if (source.origin != Origin::live && source.origin != Origin::pinned) continue;
        ++count;
        bytes += source.bytes;
        if (source.frozen || source.lastPut == puts_ || std::ranges::count(needed, i) > 0) continue;
        if (!idlest || source.lastPut < sources_[*idlest].lastPut) idlest = i;
    }
    return count > mostLiveSources || bytes > budget_ ? idlest : std::nullopt;
}

std::vector<std::size_t> Library::collect() {
    std::vector<std::size_t> ended;
    for (Loader::Result& result : loader_.take()) {
        const auto source = std::ranges::find(sources_, result.job, &Source::loading);
        source->loading = 0;
        source->failure.reset();
        if (auto* failure = std::get_if<Failure>(&result.outcome)) {
            source->failure = std::move(*failure);
        } else {
            assign(*source, std::get<0>(std::move(result.outcome)));
        }
        ended.push_back(source - sources_.begin());
    }
    return ended;
}

void Library::load(std::size_t index) {
    Source& source = sources_[index];
    source.stale = false;
    source.loading = ++jobs_;
    source.loaded = source.lastSeen = Stamp::of(source.path);
    const Source unloaded{source.name, source.path, source.folder, source.series, source.role};
    loader_.start(source.loading, source.subject(), [unloaded, opener = opener_] { return opener.open(unloaded); });
}

/// Evicts the sources that were wanted longest ago, but none that is wanted in this update.
void Library::evict() {
    for (std::int64_t resident = residentBytes(); resident > budget_;) {
        Source* oldest = nullptr;
        for (Source& source : sources_) {
            if (source.origin == Origin::file && source.content &&
                source.lastWanted < (oldest ? oldest->lastWanted : clock_))
                oldest = &source;
        }
        if (oldest == nullptr) return;
        oldest->content.reset();
        resident -= oldest->bytes;
    }
}

std::vector<std::size_t> Library::update(const std::vector<std::size_t>& needed) {
    std::vector<std::size_t> ended = collect();
    if (needed.empty()) return ended;
    ++clock_;
    std::int64_t wantedBytes = 0;
    for (const std::size_t index : needed) {
        Source& source = sources_[index];
        source.lastWanted = clock_;
        wantedBytes += source.bytes;
        if (source.needsLoad() && loader_.pending() < mostLoads) load(index);
    }

    // The neighbours wait their turn, and one that was never loaded is taken to be as large as the current source.
    const Source& current = sources_[needed.front()];
    for (std::size_t step = 1; current.isSettled() && step <= lookAhead && step < size(); ++step) {
        const std::size_t index = (needed.front() + step) % size();
        Source& source = sources_[index];
        if (source.lastWanted == clock_) continue;
        wantedBytes += source.bytes != 0 ? source.bytes : current.bytes;
        if (wantedBytes > budget_) break;
        source.lastWanted = clock_;
        if (source.needsLoad() && loader_.pending() < mostEarlyLoads) load(index);
    }
    evict();
    return ended;
}

void Library::prefetch(const std::vector<std::size_t>& needed) {
    ++clock_;
    for (const std::size_t index : needed) {
        sources_[index].lastWanted = clock_;
        if (sources_[index].needsLoad()) load(index);
    }
}

void Library::settle(const std::vector<std::size_t>& needed) {
    const auto isSettled = [this](std::size_t index) { return sources_[index].isSettled(); };
    for (prefetch(needed); !std::all_of(needed.begin(), needed.end(), isSettled); prefetch(needed)) {
        loader_.waitForResult();
        collect();
    }
    evict();
}

void Library::watch() {
    for (Source& source : sources_) {
        if (source.origin != Origin::file || (!source.content && !source.failure)) continue;
        std::error_code missing;
        if (fs::is_directory(source.path, missing)) continue;
        const Stamp now = Stamp::of(source.path);
        // One period's wait lets most writers finish, and does not starve behind one that never stops.
        if (source.lastSeen != source.loaded) source.stale = true;
        source.lastSeen = now;
    }
    for (const fs::path& folder : folders_) {
        const auto first = static_cast<std::ptrdiff_t>(size());
        addNewFiles(folder);
        // The first file of an empty folder takes the place of its error.
        const auto empty = std::find_if(sources_.begin(), sources_.end(), [&](const Source& s) {
            return s.path == folder && !s.series && s.isSettled();
        });
        if (empty == sources_.end() || std::ssize(sources_) == first) continue;
        *empty = std::move(sources_[first]);
        sources_.erase(sources_.begin() + first);
    }
}

std::int64_t Library::residentBytes() const {
    std::int64_t total = 0;
    for (const Source& source : sources_) total += source.content ? source.bytes : 0;
    return total;
}

}  // namespace cuscope::viewer
