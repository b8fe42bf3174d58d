#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <exception>
#include <memory>
#include <set>
#include <sstream>
#include <system_error>
#include <utility>

#include "viewer/base/names.hpp"
#include "viewer/io/file_formats.hpp"
#include "viewer/io/formats/listers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::io {
namespace {

namespace fs = std::filesystem;

/// Runs a reader on the file that its part was found in.
using ReadPart = std::function<Part(const StoredPart&)>;

Listing listingOf(std::function<Part()> read) { return {.entries = {{.read = std::move(read)}}}; }

/// Nothing for a format whose files hold one tensor.
std::optional<Listing> listSeveral(Input& input, const ReadPart& readPart) {
    const FileFormat& format = recognise(input);
    if (format.list == nullptr) return std::nullopt;
    Listing listing{format.isContainer()};
    for (const StoredPart& part : format.partsOf(input))
        listing.entries.push_back({part.key, part.type, part.shape, [readPart, part] { return readPart(part); }});
    return listing;
}

/// Tells one version of a file from the next.
using Stamp = std::pair<fs::file_time_type, std::int64_t>;

Stamp stampOf(const Input& input) {
    std::error_code unknown;
    return {fs::last_write_time(input.path(), unknown), input.size()};
}

/// A training run overwrites its checkpoint, and the positions found in the old file mean nothing in the new one.
StoredPart findAgain(Input& input, const std::string& key) {
    const FileFormat& format = recognise(input);
    if (format.list != nullptr) {
        for (StoredPart& part : format.partsOf(input)) {
            if (part.key == key) return std::move(part);
        }
    }
    if (key.empty() && !format.isContainer()) return {key, format.read};
    throw InputError(fmt::format("the file has changed, and no longer has the part {}", quote(key)));
}

std::optional<Listing> listFile(const fs::path& path, const ReadOptions& options) {
    std::filebuf listedFile = openFile(path);
    Input listed(listedFile, path);
    const auto shared = std::make_shared<const std::pair<fs::path, ReadOptions>>(path, options);
    return listSeveral(listed, [shared, stamp = stampOf(listed)](const StoredPart& part) {
        return guarded([&] {
            std::filebuf file = openFile(shared->first);
            Input input(file, shared->first);
            const StoredPart::Reader read = stampOf(input) == stamp ? part.read : findAgain(input, part.key).read;
            input.seek(0);
            return read(input, shared->second);
        });
    });
}

/// The shard's entries that have one of the keys, and for each other key one that throws the cause.
void addShard(Listing& listing, const fs::path& path, std::set<std::string> keys, const ReadOptions& options) {
    const std::string subject = fmt::format("its shard {}: ", quote(fileName(path)));
    std::string cause = "it does not have this tensor";
    Listing shard;
    try {
        shard = listFile(path, options).value_or(Listing{});
    } catch (const InputError& error) {
        cause = error.what();
    }
    for (PartEntry& entry : shard.entries) {
        if (keys.erase(entry.key) > 0) listing.entries.push_back(std::move(entry));
    }
    for (const std::string& key : keys)
        listing.entries.push_back({.key = key, .read = [text = subject + cause]() -> Part { throw InputError(text); }});
}

Listing listShards(const fs::path& path, const ReadOptions& options) {
    std::filebuf file = openFile(path);
    Input input(file, path);
    Listing listing{.isContainer = true};
    for (auto& [name, keys] : readShardIndex(input))
        addShard(listing, path.parent_path() / viewer::pathFrom(name), std::move(keys), options);
    return listing;
}

}  // namespace

Listing listParts(const fs::path& path, const ReadOptions& options) {
    const auto readWhole = [path, options] { return readFile(path, options); };
    if (options.raw) return listingOf(readWhole);
    try {
        std::optional<Listing> listing =
            guarded([&] { return isShardIndex(path) ? listShards(path, options) : listFile(path, options); });
        return listing ? std::move(*listing) : listingOf(readWhole);
    } catch (const Error&) {
        // Reading meets the same cause, unless the file has been finished since, or is the .img of a NIfTI pair.
        if (!isShardIndex(path)) return listingOf(readWhole);
        return listingOf([error = std::current_exception()]() -> Part { std::rethrow_exception(error); });
    }
}

Listing listBytes(std::string_view bytes, const fs::path& name, const ReadOptions& options) {
    const auto contents = std::make_shared<const std::string>(bytes);
    const auto readWhole = [contents, name, options] { return readBytes(*contents, name, options); };
    if (options.raw) return listingOf(readWhole);
    const auto withInput = [contents, name](const auto& work) {
        return guarded([&] {
            std::stringbuf buffer(*contents, std::ios::in);
            Input input(buffer, name);
            return work(input);
        });
    };
    const auto readPart = [withInput, options](const StoredPart& part) {
        return withInput([&](Input& input) { return part.read(input, options); });
    };
    try {
        std::optional<Listing> listing = withInput([&](Input& input) { return listSeveral(input, readPart); });
        return listing ? std::move(*listing) : listingOf(readWhole);
    } catch (const Error&) {
        return listingOf(readWhole);
    }
}

}  // namespace cuscope::io
