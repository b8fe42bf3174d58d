#include "viewer/sources/opener.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "viewer/io/input.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

namespace fs = std::filesystem;

/// A dump or a CHW tensor may be compared with an ordinary file, which the flags for reading it would misread.
io::ReadOptions readOptionsFor(const FilePlace& file, io::ReadOptions options) {
    if (file.role == Role::picture) return options;
    if (io::hasKnownExtension(file.path) && io::extensionOf(file.path) != ".bin") options.raw.reset();
    options.asLabels = file.role == Role::labels;
    return options;
}

std::string keysOf(const io::Listing& listing) {
    constexpr std::size_t most = 8;
    if (listing.entries.front().key.empty()) return "it has no parts";
    std::vector<std::string_view> keys;
    for (std::size_t i = 0; i < std::min(listing.entries.size(), most); ++i) keys.push_back(listing.entries[i].key);
    return fmt::format("its parts are {}{}", fmt::join(keys, ", "),
                       listing.entries.size() > most ? fmt::format(" and {} more", listing.entries.size() - most) : "");
}

struct Decoded {
    Part part;
    std::vector<std::string> otherParts;
};

Decoded readPart(const FilePlace& file, const io::ReadOptions& options) {
    const io::Listing listing = io::listParts(file.path, options);
    const auto entry =
        file.key ? std::ranges::find(listing.entries, *file.key, &io::PartEntry::key) : listing.entries.begin();
    if (entry == listing.entries.end()) throw InputError("there is no such part: " + keysOf(listing));
    Decoded decoded{entry->read()};
    for (const io::PartEntry& other : listing.entries) {
        if ((!listing.isContainer || !file.key) && &other != &*entry) decoded.otherParts.push_back(other.key);
    }
    return decoded;
}

Decoded decode(const FilePlace& file, io::ReadOptions options) {
    if (file.kept) return {file.kept->read()};
    if (file.series) return {io::readSeries(*file.series, options)};
    if (std::error_code error; fs::is_directory(file.path, error)) {
        const fs::directory_iterator listing(file.path, error);
        throw InputError(error
                             ? error.message()
                             : "the folder has no file of a known format, and subfolders are searched only for DICOM");
    }
    options = readOptionsFor(file, options);
    const auto read = [&] { return file.entry ? Decoded{file.entry->read()} : readPart(file, options); };
    if (file.role == Role::picture || (!options.kind && !options.layout)) return read();

    // The kind and the layout hold for a reference, labels or colours only where they make an ordinary picture of it.
    try {
        if (Decoded decoded = read(); decoded.part.channels() <= 4 || !decoded.part.plain) return decoded;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): reading it again gives any error that remains.
    }
    options.kind.reset();
    options.layout.reset();
    return readPart(file, options);
}

void noteUnusedFlags(Part& part, const OpenOptions& options) {
    const auto note = [&](bool unused, std::string_view text) {
        if (unused) part.note += fmt::format("{}{}", part.note.empty() ? "" : "; ", text);
    };
    note(options.read.kind && options.read.kind != part.kind(), "--as does not apply to this format");
    note(options.read.layout && !part.plain && !options.read.raw, "--layout applies only to arrays and dumps");
    note(!options.spacing.empty() && part.kind() == Kind::points, "--spacing does not apply to points");
    note(options.patientAxes && !part.orientation, "--patient needs a scan that says where it lies in the patient");
}

}  // namespace

Opener::Opener(OpenOptions options, std::shared_future<Backend> backend)
    : options_(std::move(options)), attacher_(options_.attach, options_.read), backend_(std::move(backend)) {}

std::vector<Source> Opener::sourcesOf(const FilePlace& file) const {
    Source whole{.name = textOf(file.path.has_filename() ? file.path.filename() : file.path), .file = file};
    const auto listing = std::make_shared<io::Listing>(io::listParts(file.path, readOptionsFor(file, options_.read)));
    const bool picks = !options_.parts.empty() && !listing->entries.front().key.empty() &&
                       (file.role == Role::picture || file.role == Role::reference);
    if (!listing->isContainer && !picks) return {whole};

    std::vector<Source> parts;
    for (const io::PartEntry& entry : listing->entries) {
        if (picks && !takesPart(entry.key, file.role)) continue;
        Source& part = parts.emplace_back(whole);
        if (!entry.key.empty()) part.name += ':' + entry.key;
        if (entry.type) part.shape = describeShape({nullptr, *entry.type, entry.shape});
        part.file.key = entry.key;
        if (listing->isContainer) part.file.entry = {listing, &entry};
    }
    if (!parts.empty()) return parts;
    whole.file.key = options_.parts.front();
    return {whole};
}

FramePtr Opener::open(const FilePlace& file) const {
    auto [part, otherParts] = decode(file, options_.read);
    const bool isPicture = file.role == Role::picture;
    if (options_.straighten && part.straightened) part = part.straightened();
    part.straightened = nullptr;  // It would keep the host's copy alive.
    if (options_.patientAxes && isPicture) part = inPatientOrder(std::move(part));
    if (isPicture) noteUnusedFlags(part, options_);
    const bool axesFit = file.role == Role::reference && part.plain && options_.axes &&
                         options_.axes->names.size() == part.tensor.shape.size();
    if (options_.axes && !part.video && (isPicture || axesFit)) assignAxes(part, *options_.axes);
    if (isPicture && !options_.index.empty()) {
        validate(part.axes, part.tensor, options_.index);
        part.index = options_.index;
    }
    if (!options_.spacing.empty() && !part.orientation) {
        std::ranges::copy(options_.spacing, part.spacing.begin());
        part.guessed = false;
    } else if (!options_.spacing.empty() && isPicture) {
        throw InputError("--spacing does not apply to a file that says where its voxels lie in the patient");
    }
    if (options_.depth && (isPicture || file.role == Role::reference)) part.depth = options_.depth;
    if (isPicture) attacher_.attachTo(part, file);

    const auto frame = std::make_shared<Frame>(prepare(std::move(part), backend_.get()));
    frame->otherParts = std::move(otherParts);
    if (file.kept) frame->stamp = file.kept->stamp;
    return frame;
}

FramePtr Opener::recall(const KeptFrame& kept) const {
    const auto frame = std::make_shared<Frame>(prepare(kept.read(), backend_.get()));
    frame->stamp = kept.stamp;
    frame->plain = true;
    return frame;
}

std::unique_ptr<Recording> Opener::recordingIn(const fs::path& folder) const {
    return isRecording(folder) ? std::make_unique<Recording>(folder, options_.read.sizeLimit) : nullptr;
}

bool Opener::takesPart(const std::string& key, Role role) const {
    const auto matches = [&](const std::string& pattern) { return matchesGlob(pattern, key); };
    return options_.parts.empty() || (role != Role::picture && role != Role::reference) ||
           std::ranges::any_of(options_.parts, matches);
}

std::vector<fs::path> Opener::filesOf(const FilePlace& file) const {
    std::vector<fs::path> files = file.series ? file.series->files : io::filesOf(file.path);
    for (const auto& [name, path] : file.attached) files.push_back(path);
    return files;
}

std::vector<io::Series> Opener::seriesIn(const fs::path& folder) const { return io::findSeries(folder); }
bool Opener::takes(const fs::path& file) const { return options_.read.raw || io::hasKnownExtension(file); }

}  // namespace cuscope::viewer
