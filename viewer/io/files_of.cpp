#include <exception>
#include <set>

#include "viewer/base/names.hpp"
#include "viewer/io/file_formats.hpp"
#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::io {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> filesNamedIn(const fs::path& path) {
    std::filebuf file = openFile(path);
    Input input(file, path);
    std::vector<fs::path> files;
    if (isShardIndex(path)) {
        for (const auto& [name, keys] : readShardIndex(input)) {
            files.push_back(path.parent_path() / viewer::pathFrom(name));
        }
        return files;
    }
    const FileFormat& format = recognise(input);
    if (format.read == readMetaImage) return metaImageDataFiles(input);
    if (format.read == readNifti) return niftiDataFiles(input);
    if (format.read == readNrrd) return nrrdDataFiles(input);
    return files;
}

}  // namespace

std::vector<fs::path> filesOf(const fs::path& path) {
    std::vector<fs::path> files{path};
    try {
        const fs::path header = niftiHeaderFor(path);
        if (header != path) files.push_back(header);
        std::set<fs::path> listed{path, header};
        for (const fs::path& named : filesNamedIn(header)) {
            if (listed.insert(named).second) files.push_back(named);
        }
    } catch (const std::exception&) {
        return files;  // Reading the file reports the cause.
    }
    return files;
}

}  // namespace cuscope::io
