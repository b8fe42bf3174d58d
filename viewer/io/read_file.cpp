#include "viewer/io/read_file.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <new>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/input.hpp"

namespace cuscope::io {
namespace {

using namespace std::string_view_literals;

struct FileFormat {
    std::string_view name;
    std::vector<std::string_view> extensions;
    std::vector<std::string_view> signatures;  ///< A file has one of these. With none, its name decides.
    Decoded (*read)(Input&, const ReadOptions&);
    std::size_t signatureOffset = 0;
};

/// The first row that matches is taken.
const std::vector<FileFormat>& fileFormats() {
    static const std::vector<FileFormat> table{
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
    std::string name;
    for (const char8_t c : path.filename().u8string()) name += static_cast<char>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
    return findFormat([&](const FileFormat& format) {
        return std::ranges::any_of(format.extensions, [&](std::string_view end) { return name.ends_with(end); });
    });
}

const FileFormat& recognise(std::string_view head, const std::filesystem::path& name) {
    const FileFormat* signedAs = findFormat([&](const FileFormat& format) {
        const std::string_view place = head.substr(std::min(format.signatureOffset, head.size()));
        return std::ranges::any_of(format.signatures, [&](std::string_view start) { return place.starts_with(start); });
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

Decoded decode(std::streambuf& bytes, const std::filesystem::path& name, const ReadOptions& options) {
    try {
        Input input(bytes);
        if (input.size() == 0) throw InputError("the file is empty");
        if (options.raw) return readRaw(input, options);

        const std::string head = input.text(std::min(input.size(), headBytes));
        input.seek(0);
        return recognise(head, name).read(input, options);
    } catch (const std::ios::failure& failure) {
        throw InputError("the file cannot be read: " + failure.code().message());
    } catch (const std::bad_alloc&) {
        throw MachineError("there is not enough memory to decode it");
    }
}

}  // namespace

Decoded readFile(const std::filesystem::path& path, const ReadOptions& options) {
    using std::filesystem::file_type;
    std::error_code error;
    const file_type type = std::filesystem::status(path, error).type();
    if (type == file_type::not_found) throw InputError("no such file");
    if (type == file_type::directory) throw InputError("it is a folder, not a file");
    // Opening a pipe would wait for a writer.
    if (!error && type != file_type::regular) throw InputError("it is not a regular file");

    std::filebuf file;
    if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
        throw InputError("the file cannot be opened: " + std::generic_category().message(errno));
    }
    return decode(file, path, options);
}

Decoded readBytes(std::string_view bytes, const std::filesystem::path& name, const ReadOptions& options) {
    std::stringbuf buffer(std::string(bytes), std::ios::in);
    return decode(buffer, name, options);
}

bool hasKnownExtension(const std::filesystem::path& path) { return formatByName(path) != nullptr; }

}  // namespace cuscope::io
