#include "viewer/io/read_file.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <new>
#include <sstream>
#include <string>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/input.hpp"

namespace cuscope::io {
namespace {

using namespace std::string_view_literals;

struct FileFormat {
    std::string_view name;
    std::vector<std::string_view> extensions;
    std::vector<std::string_view> signatures;  ///< A file has one of these. With none, its name decides.
    Part (*read)(Input&, const ReadOptions&);
    bool (*startsAs)(std::string_view head) = nullptr;  ///< For what no fixed first bytes give away.
};

/// The first row that matches is taken.
const std::vector<FileFormat>& fileFormats() {
    static const std::vector<FileFormat> table{
        // Its first 128 bytes are free, and may be another format's header.
        {"DICOM", {".dcm", ".dicom", ".ima"}, {}, readDicom, startsAsDicom},
        {"PNG", {".png"}, {"\x89PNG\r\n\x1a\n"}, readPng},
        {"JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, {"\xff\xd8\xff"}, readJpeg},
        {"BMP", {".bmp", ".dib"}, {"BM"}, readBmp},
        {"TGA", {".tga"}, {}, readTga},
        {"GIF", {".gif"}, {"GIF87a", "GIF89a"}, readGif},
        {"Radiance HDR", {".hdr", ".rgbe"}, {"#?"}, readHdr},
        {"OpenEXR", {".exr"}, {"\x76\x2f\x31\x01"}, readExr},
        {"TIFF", {".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, readTiff},
        {"PNM", {".pbm", ".pgm", ".ppm", ".pnm", ".pam"}, {"P1", "P2", "P3", "P4", "P5", "P6", "P7"}, readPnm},
        {"PFM", {".pfm"}, {"PF", "Pf"}, readPfm},
        {"NumPy", {".npy"}, {"\x93NUMPY"}, readNpy},
        {"NRRD", {".nrrd", ".nhdr"}, {"NRRD", "\xef\xbb\xbfNRRD"}, readNrrd},
        // The header's size, 348 or 540, in either byte order; or gzip.
        {"NIfTI",
         {".nii", ".nii.gz", ".hdr.gz"},
         {"\x5c\x01\0\0"sv, "\0\0\x01\x5c"sv, "\x1c\x02\0\0"sv, "\0\0\x02\x1c"sv, "\x1f\x8b"},
         readNifti},
        {"MetaImage", {".mha", ".mhd"}, {}, readMetaImage, startsAsMetaImage},
        {"PLY", {".ply"}, {"ply\n", "ply\r", "ply ", "PLY\n", "PLY\r", "\xef\xbb\xbfply"}, readPly},
        {"PCD", {".pcd"}, {}, readPcd, startsAsPcd},
        {"XYZ text", {".xyz", ".xyzn", ".xyzrgb", ".pts", ".csv", ".tsv", ".txt"}, {}, readXyz},
        {"KITTI", {".bin"}, {}, readKitti},
    };
    return table;
}

/// Every signature lies within this many bytes.
constexpr std::int64_t headBytes = 512;

template <class Predicate>
const FileFormat* findFormat(Predicate matches) {
    const auto found = std::find_if(fileFormats().begin(), fileFormats().end(), matches);
    return found == fileFormats().end() ? nullptr : &*found;
}

const FileFormat* formatByName(const std::filesystem::path& path) {
    const std::string name = lowerCase(fileName(path));
    return findFormat([&](const FileFormat& format) {
        return std::ranges::any_of(format.extensions, [&](std::string_view end) { return name.ends_with(end); });
    });
}

/// Points with no header may start with any bytes, or have none.
bool isNamedAsBarePoints(const std::filesystem::path& name) {
    const FileFormat* format = formatByName(name);
    return format != nullptr && (format->read == readXyz || format->read == readKitti);
}

const FileFormat& recognise(std::string_view head, const std::filesystem::path& name) {
    // One lidar scan in a few thousand starts with some format's two-byte signature.
    const std::size_t shortestSignature = isNamedAsBarePoints(name) ? 3 : 0;
    const FileFormat* signedAs = findFormat([&](const FileFormat& format) {
        if (format.startsAs != nullptr) return format.startsAs(head);
        return std::ranges::any_of(format.signatures, [&](std::string_view start) {
            return start.size() >= shortestSignature && head.starts_with(start);
        });
    });
    if (signedAs != nullptr) return *signedAs;

    if (const FileFormat* namedAs = formatByName(name)) {
        if (namedAs->signatures.empty()) return *namedAs;
        const auto continuesHead = [&](std::string_view signature) { return signature.starts_with(head); };
        if (std::ranges::any_of(namedAs->signatures, continuesHead)) throwTruncated();
        throw InputError(fmt::format("unknown format: it is named as {}, but does not start as such", namedAs->name));
    }
    std::vector<std::string_view> names;
    for (const FileFormat& format : fileFormats()) names.push_back(format.name);
    throw InputError(fmt::format("unknown format: not {}; --raw reads a dump with no header", fmt::join(names, ", ")));
}

/// Turns the standard library's failures into the project's.
template <class Work>
Part guarded(Work work) {
    try {
        return work();
    } catch (const std::ios::failure& failure) {
        throw InputError("the file cannot be read: " + failure.code().message());
    } catch (const std::bad_alloc&) {
        throw MachineError("there is not enough memory to decode it");
    }
}

Part decode(std::streambuf& bytes, const std::filesystem::path& name, const ReadOptions& options) {
    return guarded([&] {
        Input input(bytes, name);
        if (input.size() == 0 && !isNamedAsBarePoints(name)) throw InputError("the file is empty");
        if (options.raw) return readRaw(input, options);

        const std::string head = input.text(std::min(input.size(), headBytes));
        input.seek(0);
        return recognise(head, name).read(input, options);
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

bool hasKnownExtension(const std::filesystem::path& path) {
    const FileFormat* format = formatByName(path);
    const std::string extension = lowerCase(fileName(path.extension()));
    const bool likelyNotes = extension == ".txt" || extension == ".csv" || extension == ".tsv";
    return format != nullptr && format->read != readDicom && !likelyNotes;
}

Part readSeries(const Series& series, const ReadOptions& options) {
    if (series.files.empty()) throw InputError("the series has no files");
    return guarded([&] { return readDicomFiles(series.files, options); });
}

}  // namespace cuscope::io
