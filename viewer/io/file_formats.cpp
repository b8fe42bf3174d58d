#include "viewer/io/file_formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <string>

#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::io {
namespace {

using namespace std::string_view_literals;

std::vector<StoredPart> listZip(Input& input) {
    const std::vector<ZipMember> members = readZipDirectory(input);
    return isTorchArchive(members) ? listTorch(input, members) : listNpz(input, members);
}

/// The first row that matches is taken.
const std::vector<FileFormat>& fileFormats() {
    static const std::vector<FileFormat> table{
        // It starts with a length, which may look like any short signature.
        {"safetensors", {".safetensors"}, {}, nullptr, startsAsSafetensors, listSafetensors},
        // Its first 128 bytes are free, and may be another format's header.
        {"DICOM", {".dcm", ".dicom", ".ima"}, {}, readDicom, startsAsDicom},
        // It starts with a length too.
        {"MRC", {".mrc", ".mrcs", ".ccp4", ".mrc.gz", ".map.gz"}, {}, readMrc, startsAsMrc},
        {"PNG", {".png"}, {"\x89PNG\r\n\x1a\n"}, readPng},
        {"JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, {"\xff\xd8\xff"}, readJpeg},
        {"BMP", {".bmp", ".dib"}, {"BM"}, readBmp},
        {"TGA", {".tga"}, {}, readTga},
        {"GIF", {".gif"}, {"GIF87a", "GIF89a"}, readGif},
        {"WebP", {".webp"}, {}, readWebp, startsAsWebp},
        {"Radiance HDR", {".hdr", ".rgbe"}, {"#?"}, readHdr},
        {"OpenEXR", {".exr"}, {"\x76\x2f\x31\x01"}, readExr, nullptr, listExr},
        {"TIFF", {".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, readTiff, nullptr, listTiff},
        {"PNM", {".pbm", ".pgm", ".ppm", ".pnm", ".pam"}, {"P1", "P2", "P3", "P4", "P5", "P6", "P7"}, readPnm},
        {"PFM", {".pfm"}, {"PF", "Pf"}, readPfm},
        {"Middlebury flow", {".flo"}, {"PIEH"}, readFlo},
        {"NumPy", {".npy"}, {"\x93NUMPY"}, readNpy},
        {"NumPy or PyTorch archive", {".npz", ".pt", ".pth", ".ckpt"}, {"PK\3\4", "PK\5\6"}, nullptr, nullptr, listZip},
        {"legacy PyTorch", {}, {}, nullptr, startsAsLegacyTorch, listLegacyTorch},
        {"NRRD", {".nrrd", ".nhdr"}, {"NRRD", "\xef\xbb\xbfNRRD"}, readNrrd},
        // The header's size, 348 or 540, in either byte order; or gzip.
        {"NIfTI",
         {".nii", ".nii.gz", ".hdr.gz"},
         {"\x5c\x01\0\0"sv, "\0\0\x01\x5c"sv, "\x1c\x02\0\0"sv, "\0\0\x02\x1c"sv, "\x1f\x8b"},
         readNifti},
        {"MetaImage", {".mha", ".mhd"}, {}, readMetaImage, startsAsMetaImage},
        {"PLY", {".ply"}, {"ply\n", "ply\r", "ply ", "PLY\n", "PLY\r", "\xef\xbb\xbfply"}, readPly},
        {"OBJ", {".obj"}, {}, readObj},
        {"STL", {".stl"}, {}, readStl},
        {"PCD", {".pcd"}, {}, readPcd, startsAsPcd},
        {"LAS", {".las", ".laz"}, {"LASF"}, readLas},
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

/// Points with no header may start with any bytes, or have none. The title of an STL file is free too.
bool isNamedAsBarePoints(const std::filesystem::path& name) {
    const FileFormat* format = formatByName(name);
    return format != nullptr && (format->read == readXyz || format->read == readKitti || format->read == readStl);
}

const FileFormat& formatOf(std::string_view head, const std::filesystem::path& name) {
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

}  // namespace

std::vector<StoredPart> FileFormat::partsOf(Input& input) const {
    std::vector<StoredPart> parts = list(input);
    if (parts.empty()) throw InputError("it holds no tensors");
    std::map<std::string, int> uses;
    for (StoredPart& part : parts) {
        for (int use = ++uses[part.key]; use > 1; use = ++uses[part.key]) part.key += fmt::format(" ({})", use);
    }
    return parts;
}

const FileFormat& recognise(Input& input) {
    if (input.size() == 0 && !isNamedAsBarePoints(input.path())) throw InputError("the file is empty");
    const std::string head = input.text(std::min(input.size(), headBytes));
    input.seek(0);
    return formatOf(head, input.path());
}

bool isShardIndex(const std::filesystem::path& path) {
    const std::string name = lowerCase(fileName(path));
    return name.ends_with(".safetensors.index.json") || name.ends_with(".bin.index.json");
}

bool hasKnownExtension(const std::filesystem::path& path) {
    const FileFormat* format = formatByName(path);
    const std::string extension = extensionOf(path);
    const bool likelyNotes = extension == ".txt" || extension == ".csv" || extension == ".tsv";
    return format != nullptr && format->read != readDicom && !likelyNotes;
}

}  // namespace cuscope::io
