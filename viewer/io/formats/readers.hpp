#pragma once

#include "viewer/io/decoded.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

// One function and one file for each format. A reader gets its input at the first byte.
namespace cuscope::io {

Decoded readBmp(Input& input, const ReadOptions& options);
Decoded readExr(Input& input, const ReadOptions& options);
Decoded readGif(Input& input, const ReadOptions& options);
Decoded readHdr(Input& input, const ReadOptions& options);
Decoded readJpeg(Input& input, const ReadOptions& options);
Decoded readNpy(Input& input, const ReadOptions& options);
Decoded readPfm(Input& input, const ReadOptions& options);
Decoded readPng(Input& input, const ReadOptions& options);
Decoded readPnm(Input& input, const ReadOptions& options);
Decoded readTga(Input& input, const ReadOptions& options);
Decoded readTiff(Input& input, const ReadOptions& options);

/// `options.raw` is set.
Decoded readRaw(Input& input, const ReadOptions& options);

}  // namespace cuscope::io
