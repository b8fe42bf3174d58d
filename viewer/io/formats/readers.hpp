#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

// One function and one file for each format. A reader gets its input at the first byte.
namespace cuscope::io {

Part readBmp(Input& input, const ReadOptions& options);
Part readDicom(Input& input, const ReadOptions& options);
Part readExr(Input& input, const ReadOptions& options);
Part readFlo(Input& input, const ReadOptions& options);
Part readGif(Input& input, const ReadOptions& options);
Part readHdr(Input& input, const ReadOptions& options);
Part readJpeg(Input& input, const ReadOptions& options);
Part readKitti(Input& input, const ReadOptions& options);
Part readLas(Input& input, const ReadOptions& options);
Part readMetaImage(Input& input, const ReadOptions& options);
Part readMrc(Input& input, const ReadOptions& options);
Part readNifti(Input& input, const ReadOptions& options);
Part readNpy(Input& input, const ReadOptions& options);
Part readNrrd(Input& input, const ReadOptions& options);
Part readObj(Input& input, const ReadOptions& options);
Part readPcd(Input& input, const ReadOptions& options);
Part readPfm(Input& input, const ReadOptions& options);
Part readPly(Input& input, const ReadOptions& options);
Part readPng(Input& input, const ReadOptions& options);
Part readPnm(Input& input, const ReadOptions& options);
Part readStl(Input& input, const ReadOptions& options);
Part readTga(Input& input, const ReadOptions& options);
Part readTiff(Input& input, const ReadOptions& options);
Part readWebp(Input& input, const ReadOptions& options);
Part readXyz(Input& input, const ReadOptions& options);

/// `options.raw` is set.
Part readRaw(Input& input, const ReadOptions& options);

/// The slices of one series, of which there is at least one.
Part readDicomFiles(const std::vector<std::filesystem::path>& files, const ReadOptions& options);

// Tests of a file's first bytes, for the formats that have no fixed signature at the start.
bool startsAsDicom(std::string_view head);
bool startsAsMetaImage(std::string_view head);
bool startsAsMrc(std::string_view head);
bool startsAsPcd(std::string_view head);
inline bool startsAsWebp(std::string_view head) {
    return head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP";
}

// The files that a header says its samples are in. None if they follow it.
std::vector<std::filesystem::path> metaImageDataFiles(Input& input);
std::vector<std::filesystem::path> niftiDataFiles(Input& input);
std::vector<std::filesystem::path> nrrdDataFiles(Input& input);

/// The header beside a NIfTI or Analyze `.img` file. Any other path comes back as it is.
std::filesystem::path niftiHeaderFor(const std::filesystem::path& path);

}  // namespace cuscope::io
