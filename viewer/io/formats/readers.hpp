#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "viewer/io/decoded.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

// One function and one file for each format. A reader gets its input at the first byte.
namespace cuscope::io {

Decoded readBmp(Input& input, const ReadOptions& options);
Decoded readDicom(Input& input, const ReadOptions& options);
Decoded readExr(Input& input, const ReadOptions& options);
Decoded readGif(Input& input, const ReadOptions& options);
Decoded readHdr(Input& input, const ReadOptions& options);
Decoded readJpeg(Input& input, const ReadOptions& options);
Decoded readKitti(Input& input, const ReadOptions& options);
Decoded readMetaImage(Input& input, const ReadOptions& options);
Decoded readNifti(Input& input, const ReadOptions& options);
Decoded readNpy(Input& input, const ReadOptions& options);
Decoded readNrrd(Input& input, const ReadOptions& options);
Decoded readPcd(Input& input, const ReadOptions& options);
Decoded readPfm(Input& input, const ReadOptions& options);
Decoded readPly(Input& input, const ReadOptions& options);
Decoded readPng(Input& input, const ReadOptions& options);
Decoded readPnm(Input& input, const ReadOptions& options);
Decoded readTga(Input& input, const ReadOptions& options);
Decoded readTiff(Input& input, const ReadOptions& options);
Decoded readXyz(Input& input, const ReadOptions& options);

/// `options.raw` is set.
Decoded readRaw(Input& input, const ReadOptions& options);

/// The slices of one series, of which there is at least one.
Decoded readDicomFiles(const std::vector<std::filesystem::path>& files, const ReadOptions& options);

// Tests of a file's first bytes, for the formats that have no fixed signature at the start.
bool startsAsDicom(std::string_view head);
bool startsAsMetaImage(std::string_view head);
bool startsAsPcd(std::string_view head);

/// The header beside a NIfTI or Analyze `.img` file. Any other path comes back as it is.
std::filesystem::path niftiHeaderFor(const std::filesystem::path& path);

}  // namespace cuscope::io
