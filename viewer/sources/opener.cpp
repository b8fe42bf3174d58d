#include "viewer/sources/opener.hpp"

#include <algorithm>

#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

namespace fs = std::filesystem;

io::Decoded decode(const Source& source, io::ReadOptions options) {
    if (source.series) return io::readSeries(*source.series, options);
    if (std::error_code error; fs::is_directory(source.path, error)) {
        const fs::directory_iterator listing(source.path, error);
        throw InputError(error ? error.message()
                               : "the folder has no file of a known format, and subfolders are not searched");
    }
    if (source.role == Role::picture) return io::readFile(source.path, options);

    // A dump or a CHW tensor may be compared with an ordinary file, which the flags for reading it would misread.
    if (io::hasKnownExtension(source.path) && source.path.extension() != ".bin") options.raw.reset();
    options.asLabels = source.role == Role::labels;
    if (options.kind || options.layout) {
        try {
            return io::readFile(source.path, options);
        } catch (const InputError&) {
            options.kind.reset();
            options.layout.reset();
        }
    }
    return io::readFile(source.path, options);
}

}  // namespace

std::shared_ptr<const Content> Opener::open(const Source& source) const {
    io::Decoded decoded = decode(source, read);
    if (!decoded.orientation) {
        std::ranges::copy(spacing, decoded.spacing.begin());
    } else if (!spacing.empty() && source.role == Role::picture) {
        throw InputError("--spacing does not apply to a file that says where its voxels lie in the patient");
    }
    auto content = std::make_shared<const Content>(prepare(std::move(decoded), backend.get()));
    if (!depth || source.role == Role::labels || source.role == Role::colours) return content;
    return std::make_shared<Content>(unprojected(content, *depth, backend.get().enter()));
}

}  // namespace cuscope::viewer
