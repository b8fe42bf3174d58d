#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace cuscope::io {

/// Makes what `write` puts in the stream the contents of `path`, or leaves `path` as it was and throws as
/// write_file.hpp says. An existing file keeps its permissions, and a symbolic link stays one. A device or a pipe is
/// written to in place. `write` may stop early once the stream has failed.
void writeAtomically(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace cuscope::io
