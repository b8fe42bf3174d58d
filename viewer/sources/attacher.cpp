#include "viewer/sources/attacher.hpp"

#include <fmt/format.h>

#include "viewer/base/attachments.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/text_lines.hpp"

namespace cuscope::viewer {
namespace {

namespace fs = std::filesystem;

/// The attachments that come along with boxes and with keypoints, where their file has them.
std::vector<std::string> namesThatComeWith(const std::string& name) {
    if (name == "boxes" || name == "masks") return {name, "classes", "scores"};
    if (name == "keypoints") return {name, "edges"};
    return {name};
}

/// An archive's arrays go by their keys. Detectors call their classes labels.
std::map<std::string, Part> readArrays(const std::string& name, const fs::path& path, const io::ReadOptions& options) {
    const io::Listing listing = io::listParts(path, options);
    if (!listing.isContainer || listing.entries.size() == 1) return {{name, listing.entries.front().read()}};
    std::map<std::string, Part> arrays;
    for (const std::string& wanted : namesThatComeWith(name)) {
        for (const io::PartEntry& entry : listing.entries) {
            if (entry.key == wanted || (wanted == "classes" && entry.key == "labels")) arrays[wanted] = entry.read();
        }
    }
    if (!arrays.contains(name)) throw InputError(fmt::format("it holds several arrays, and none is named {}", name));
    return arrays;
}

}  // namespace

Attacher::Attacher(AttachOptions options, const io::ReadOptions& read)
    : options_(std::move(options)), read_{.sizeLimit = read.sizeLimit} {}

std::shared_ptr<const io::Coco> Attacher::cocoAt(const fs::path& path) const {
    const std::lock_guard lock(mutex_);
    auto& [version, coco] = cocos_[path];
    if (const FileVersion now = FileVersion::of({&path, 1}); !coco || version != now) {
        coco = std::make_shared<io::Coco>(path, read_);
        version = now;
    }
    return coco;
}

Attacher::Arrays Attacher::read(const std::string& name, const fs::path& path, Part& picture,
                                const fs::path& picturePath, Details& details) const {
    if (io::extensionOf(path) != ".json") {
        Arrays arrays = readArrays(name, path, read_);
        Part& array = arrays.at(name);
        if (array.straightened) array = array.straightened();
        // The readers of points keep only the columns that they know.
        if (!array.plain && array.kind() == Kind::points && name != "transform" && name != "vectors")
            throw InputError("it holds points, and not an array: save it as .npy");
        return arrays;
    }
    if (name != "boxes" && name != "keypoints") throw InputError("COCO JSON gives only boxes and keypoints");
    const std::shared_ptr<const io::Coco> coco = cocoAt(path);
    std::optional<Arrays> all = coco->of(picturePath);
    if (!all) {
        io::addNote(picture, fmt::format("{} does not list this picture", io::fileName(path)));
        return {};
    }
    details.names.insert(coco->names().begin(), coco->names().end());
    if (name == "boxes") details.boxFormat = BoxFormat::xywh;
    Arrays arrays;
    for (const std::string& wanted : namesThatComeWith(name)) arrays.insert(all->extract(wanted));
    return arrays;
}

void Attacher::attachTo(Part& part, const FilePlace& file) const {
    // A recorded frame has details of its own.
    Details details = part.details ? *part.details : options_.details;
    for (const auto& [id, name] : options_.details.names) details.names[id] = name;
    // Its corners were welded, and a machined part's edges would look round.
    if (part.format == "STL") details.style.set("mesh.shading", "flat");
    std::map<std::string, std::pair<Part, std::string>> found;  // Each with the flag and the file that it came from.
    for (const auto& [name, path] : file.attached) {
        const std::string origin = fmt::format("--{} {}", name, textOf(path));
        try {
            for (auto& [key, array] : read(name, path, part, file.path, details)) {
                if (key == name || !found.contains(key)) found[key] = {std::move(array), origin};
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", origin, error.what()));
        }
    }

    for (const Attachment& attachment : layerAttachments) {
        const auto given = found.find(std::string(attachment.name));
        const std::optional<Kind> kind =
            given != found.end() ? kindThatTakes(attachment, given->second.first.tensor) : std::nullopt;
        if (kind && part.plain && part.guessed && !part.depth) assignAxes(part, guessAxes(part.tensor, kind));
    }
    for (const Attachment& attachment : layerAttachments) {
        const auto given = found.find(std::string(attachment.name));
        if (given == found.end() || !hasPlaceFor(part, attachment)) continue;
        try {
            attach(part, attachment, {given->second.first}, details);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", given->second.second, error.what()));
        }
    }
    for (const auto& [axis, texts] : options_.ticks) addTicks(details, part, axis, texts);

    if (details != Details{}) part.details = std::make_shared<Details>(std::move(details));
    validateAttachments(part);
}

std::vector<std::string> readLines(const fs::path& path) {
    constexpr std::int64_t most = 1 << 20;
    std::vector<std::string> texts;
    try {
        std::filebuf file = io::openFile(path);
        io::Input input(file, path);
        io::TextLines lines(input, "text");
        while (const std::optional<std::string_view> line = lines.next()) {
            if (lines.number() > most) lines.fail(fmt::format("there may be at most {} lines", most));
            if (line->find('\0') != std::string_view::npos) lines.fail("it is not text in UTF-8");
            texts.resize(lines.number());
            texts.back() = *line;
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", textOf(path), error.what()));
    }
    return texts;
}

}  // namespace cuscope::viewer
