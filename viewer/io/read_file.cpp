#include "viewer/io/read_file.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "viewer/io/file_formats.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

Part decode(std::streambuf& bytes, const std::filesystem::path& name, const ReadOptions& options) {
    return guarded([&] {
        Input input(bytes, name);
        if (options.raw && input.size() == 0) throw InputError("the file is empty");
        if (options.raw) return readRaw(input, options);
        if (isShardIndex(name)) throw InputError("it is the index of several files, and not one tensor");

        const FileFormat& format = recognise(input);
        if (!format.isContainer()) return format.read(input, options);
        const std::vector<StoredPart> parts = format.partsOf(input);
        if (parts.size() > 1) throw InputError(fmt::format("it holds {} tensors, and not one", parts.size()));
        input.seek(0);
        return parts.front().read(input, options);
    });
}

}  // namespace

Part readFile(const std::filesystem::path& path, const ReadOptions& options) {
    const std::filesystem::path header = options.raw ? path : niftiHeaderFor(path);
    std::filebuf file = openFile(header);
    return decode(file, header, options);
}

Part readBytes(std::string_view bytes, const std::filesystem::path& name, const ReadOptions& options) {
    std::stringbuf buffer(std::string(bytes), std::ios::in);
    return decode(buffer, name, options);
}

Part readSeries(const Series& series, const ReadOptions& options) {
    if (series.files.empty()) throw InputError("the series has no files");
    Part part = guarded([&] { return readDicomFiles(series.files, options); });
    addNote(part, series.note);
    return part;
}

}  // namespace cuscope::io
