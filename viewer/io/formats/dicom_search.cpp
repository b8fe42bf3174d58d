#include "viewer/io/formats/dicom_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <system_error>
#include <utility>

#include "viewer/io/formats/dicom_segmentation.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::io::dicom {
namespace {

namespace fs = std::filesystem;

constexpr int deepestFolder = 8;

/// No further subfolder is searched once this many images are found.
constexpr std::size_t mostImages = 50'000;

/// Nor after this much work on subfolders without images. Listing a name counts 1, and opening a file or folder more.
constexpr std::size_t mostMisses = 30'000;
constexpr std::size_t missesToOpen = 10;

/// A subfolder is taken to hold no DICOM if this many of its files do not, and none is named as DICOM.
constexpr std::size_t mostProbes = 32;

bool isNamedAsDicom(const fs::path& path) { return extensionOf(path) == ".dcm" && !fileName(path).starts_with('.'); }

bool isNamedAsOtherData(const fs::path& path) {
    constexpr std::array<std::string_view, 10> others{".bin", ".csv", ".gz",  ".json", ".pcd",
                                                      ".ply", ".raw", ".txt", ".xml",  ".xyz"};
    return hasKnownExtension(path) || std::ranges::count(others, extensionOf(path)) > 0;
}

/// Nothing for a report, a plan or an index.
std::optional<FoundFile> describe(Input& input) {
    const ReadOptions options;
    const File file(input, options);
    const Attributes& attributes = file.attributes();
    if (!file.pixels() && !attributes.word(Tag::rows)) return std::nullopt;

    FoundFile found{
        .path = input.path(),
        .studyUid = std::string(attributes.text(Tag::studyUid)),
        .seriesUid = std::string(attributes.text(Tag::seriesUid)),
        .seriesNumber = attributes.number(Tag::seriesNumber).value_or(0),
        .seriesName = fmt::format("{} {}", attributes.text(Tag::seriesNumber), attributes.text(Tag::seriesDescription)),
        .format = PixelFormat::of(file, options)};
    if (const std::vector<Frame> frames = framesOf(file, found.format); frames.size() == 1 && !isSegmentation(file)) {
        found.identity = identityOf(file, frames.front());
        found.slice = frames.front();
    }
    return found;
}

/// Adds the file if it is a DICOM image. Returns false if it is no DICOM at all.
bool probe(const fs::path& path, std::vector<FoundFile>& images) {
    constexpr std::int64_t headBytes = 132;
    bool isDicom = isNamedAsDicom(path);
    try {
        std::filebuf file = openFile(path);
        Input input(file, path);
        if (startsAsDicom(input.text(std::min(input.size(), headBytes)))) {
            isDicom = true;
            input.seek(0);
            if (std::optional<FoundFile> found = describe(input)) images.push_back(std::move(*found));
            return true;
        }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): reading it gives the cause.
    }
    if (isDicom) images.push_back({.path = path, .seriesName = fileName(path)});
    return isDicom;
}

struct Contents {
    std::set<fs::path> candidates;
    std::set<fs::path> subfolders;
    std::size_t others = 0;
};

/// Nothing if it has over `mostOthers` files that are named as something else.
std::optional<Contents> contentsOf(const fs::path& folder, std::size_t mostOthers) {
    Contents contents;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (std::error_code vanished; entry->is_directory(vanished)) {
            if (!fileName(entry->path()).starts_with('.')) contents.subfolders.insert(entry->path());
        } else if (!isNamedAsOtherData(entry->path())) {
            contents.candidates.insert(entry->path());
        } else if (++contents.others > mostOthers) {
            return std::nullopt;
        }
    }
    return contents;
}

/// Tells the folders that are new from those that a link leads back to.
class Visits {
public:
    /// A link to a folder above the root would lead to all that lies beside it.
    explicit Visits(const fs::path& root) {
        std::error_code error;
        fs::path above = fs::canonical(root, error);
        while (seen_.insert(above).second) above = above.parent_path();
    }

    bool isNew(const fs::path& folder) {
        std::error_code error;
        const fs::path real = fs::canonical(folder, error);
        return seen_.insert(error ? folder : real).second;
    }

private:
    std::set<fs::path> seen_;
};

}  // namespace

Search search(const fs::path& folder) {
    Search found;
    Visits visits(folder);
    std::size_t images = 0;
    std::size_t misses = 0;
    for (std::deque<std::pair<fs::path, int>> waiting{{folder, 0}}; !waiting.empty(); waiting.pop_front()) {
        const auto& [path, depth] = waiting.front();
        if (depth > 0 && !visits.isNew(path)) continue;
        std::optional<Contents> contents;
        if (depth <= deepestFolder && images < mostImages && misses < mostMisses) {
            contents = contentsOf(path, depth == 0 ? SIZE_MAX : mostMisses - misses);
        }
        if (!contents) {
            found.complete = false;
            break;
        }

        std::vector<FoundFile> own;
        bool promising = depth == 0 || std::ranges::any_of(contents->candidates, isNamedAsDicom);
        std::size_t probes = 0;
        for (const fs::path& candidate : contents->candidates) {
            promising = probe(candidate, own) || promising;
            if (++probes == mostProbes && !promising) break;
        }
        images += own.size();
        if (own.empty() && depth > 0) {
            misses += missesToOpen * (1 + probes) + contents->others + contents->candidates.size();
        }
        if (!own.empty()) found.folders.push_back(std::move(own));
        for (const fs::path& subfolder : contents->subfolders) waiting.emplace_back(subfolder, depth + 1);
    }
    return found;
}

}  // namespace cuscope::io::dicom
