#pragma once

#include <filesystem>
#include <string_view>

#include "viewer/io/decoded.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Decodes a file into host memory. Throws an InputError that gives the cause; the caller adds the file's name.
/// Safe to call from several threads.
Decoded readFile(const std::filesystem::path& path, const ReadOptions& options = {});

/// Decodes a file's contents. `name` matters only to a format that has no signature.
Decoded readBytes(std::string_view bytes, const std::filesystem::path& name = {}, const ReadOptions& options = {});

/// True if the name ends as that of a format that `readFile` knows. It picks the files of a folder.
bool hasKnownExtension(const std::filesystem::path& path);

}  // namespace cuscope::io
