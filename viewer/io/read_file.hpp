#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/decoded.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Decodes a file into host memory. Throws an InputError that gives the cause; the caller adds the file's name.
/// Safe to call from several threads.
Decoded readFile(const std::filesystem::path& path, const ReadOptions& options = {});

/// Decodes a file's contents. `name` matters only to a format that has no signature, or has separate data files.
Decoded readBytes(std::string_view bytes, const std::filesystem::path& name = {}, const ReadOptions& options = {});

/// True if the name ends as that of a format that `readFile` knows. It picks the files of a folder, so it
/// leaves out DICOM, which `findSeries` picks, the data files that a header names, and .txt, .csv and .tsv,
/// which in a folder are more often notes or labels than points.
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
Decoded readSeries(const Series& series, const ReadOptions& options = {});

}  // namespace cuscope::io
