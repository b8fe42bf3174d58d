#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Decodes a file into host memory. Throws an InputError that gives the cause; the caller adds the file's name.
/// A container is refused unless it holds just one tensor. Safe to call from several threads.
Part readFile(const std::filesystem::path& path, const ReadOptions& options = {});

/// Decodes a file's contents. `name` matters only to a format that has no signature, or has separate data files.
Part readBytes(std::string_view bytes, const std::filesystem::path& name = {}, const ReadOptions& options = {});

/// A tensor of a file, before it is read.
struct PartEntry {
    /// Nested keys are joined by dots. Empty for the only tensor of an ordinary file, or of `torch.save(tensor)`.
    std::string key;

    /// Set, with `shape`, only where listing finds them cheaply, as in a container.
    std::optional<Type> type;
    std::vector<std::int64_t> shape;

    /// Reads only this tensor's bytes, on any thread, and throws as `readFile` does.
    std::function<Part()> read;
};

struct Listing {
    /// If true, each entry is a source. If false, the first is what `readFile` gives, and the rest are the file's
    /// other parts.
    bool isContainer = false;

    std::vector<PartEntry> entries;  ///< In the file's order. There is at least one, and no two have the same key.
};

/// Reads headers only, and keeps no file open. A file that cannot be listed gives one entry, whose `read` throws the
/// cause. If the file changes later, an entry reads what then has its key.
Listing listParts(const std::filesystem::path& path, const ReadOptions& options = {});

/// Lists a file's contents, of which the entries keep a copy.
Listing listBytes(std::string_view bytes, const std::filesystem::path& name = {}, const ReadOptions& options = {});

/// True if the name ends as that of a format that `readFile` knows. It picks the files of a folder, so it
/// leaves out DICOM, which `findSeries` picks, the data files that a header names, the index of a set of shards,
/// and .txt, .csv and .tsv, which in a folder are more often notes or labels than points.
bool hasKnownExtension(const std::filesystem::path& path);

/// DICOM files that make one image, volume or sequence.
struct Series {
    std::string name;  ///< Its number and description, in ASCII. No other series of the folder has it.
    std::vector<std::filesystem::path> files;
};

/// The series among a folder's own files, by series number. Only headers are read. A DICOM file whose header cannot
/// be read is a series to itself, so that reading it gives the cause.
std::vector<Series> findSeries(const std::filesystem::path& folder);

/// Like `readFile`. The files may be in any order.
Part readSeries(const Series& series, const ReadOptions& options = {});

}  // namespace cuscope::io
