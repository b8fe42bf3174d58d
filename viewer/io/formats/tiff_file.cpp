#include "viewer/io/formats/tiff_file.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <string_view>

#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// Before version 4.5, libtiff has one error handler for the whole process.
thread_local std::array<char, 256> lastError{};

void keepError(const char* /*module*/, const char* format, va_list arguments) {
    std::vsnprintf(lastError.data(), lastError.size(), format, arguments);
}

}  // namespace

TiffFile::TiffFile(Input& input) : input_(input) {
    static std::once_flag silenced;
    std::call_once(silenced, [] {
        TIFFSetErrorHandler(keepError);
        TIFFSetWarningHandler(nullptr);
    });
    lastError = {};
    input_.seek(0);
    const TIFFReadWriteProc write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const TIFFCloseProc close = [](thandle_t) { return 0; };
    const TIFFSizeProc size = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->input_.size(); };
    handle_.reset(TIFFClientOpen("TIFF", "rm", this, read, write, seek, close, size, nullptr, nullptr));
    check(handle_ != nullptr);
    isImageJ_ = std::string_view(tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")).starts_with("ImageJ=");
}

std::string TiffFile::storedTag(ttag_t number) const {
    const std::endian order = TIFFIsBigEndian(handle()) != 0 ? std::endian::big : std::endian::little;
    const auto integer = [&](int bytes) { return static_cast<std::int64_t>(unsignedOf(input_.text(bytes), order)); };
    constexpr int bigTiffVersion = 43;
    input_.seek(2);
    const int width = integer(2) == bigTiffVersion ? 8 : 4;
    input_.seek(static_cast<std::int64_t>(TIFFCurrentDirOffset(handle())));
    for (std::int64_t entries = integer(width == 8 ? 8 : 2); entries > 0; --entries) {
        const std::int64_t found = integer(2);
        const std::int64_t type = integer(2);
        const std::int64_t bytes = product({integer(width), type == TIFF_SHORT ? 2 : 1});
        if (found == number && (type == TIFF_ASCII || type == TIFF_SHORT)) {
            if (bytes > width) input_.seek(integer(width));
            if (bytes > input_.remaining()) throwTruncated();
            return input_.text(bytes);
        }
        input_.skip(width);
    }
    return {};
}

bool TiffFile::nextPage() {
    if (TIFFLastDirectory(handle()) != 0) return false;
    check(TIFFReadDirectory(handle()) != 0);
    return true;
}

void TiffFile::check(bool succeeded) const {
    if (overran_) throwTruncated();
    if (!succeeded) throwDamaged("TIFF", lastError[0] != 0 ? lastError.data() : "it does not decode");
}

tmsize_t TiffFile::read(thandle_t self, void* bytes, tmsize_t count) {
    auto& file = *static_cast<TiffFile*>(self);
    const tmsize_t got = file.input_.readSome(bytes, count);
    file.overran_ = file.overran_ || got < count;
    return got;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int origin) {
    auto& file = *static_cast<TiffFile*>(self);
    const toff_t base = origin == SEEK_CUR ? file.input_.position() : origin == SEEK_END ? file.input_.size() : 0;
    try {
        file.input_.seek(static_cast<std::int64_t>(base + offset));
        return base + offset;
    } catch (const std::exception&) {
        file.overran_ = true;
        return static_cast<toff_t>(-1);
    }
}

}  // namespace cuscope::io
