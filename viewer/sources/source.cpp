#include "viewer/sources/source.hpp"

#include "viewer/base/names.hpp"

namespace cuscope::viewer {

std::string Source::subject() const { return origin == Origin::file ? textOf(path) : isDemo() ? "--demo" : name; }

Stamp Stamp::of(const std::filesystem::path& path) {
    std::error_code missing;
    return {std::filesystem::last_write_time(path, missing), std::filesystem::file_size(path, missing)};
}

}  // namespace cuscope::viewer
