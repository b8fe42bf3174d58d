#pragma once

#include "viewer/io/decoded.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

// One function and one file for each format. A reader gets its input at the first byte.
namespace cuscope::io {

Decoded readJpeg(Input& input, const ReadOptions& options);
Decoded readPng(Input& input, const ReadOptions& options);

}  // namespace cuscope::io
