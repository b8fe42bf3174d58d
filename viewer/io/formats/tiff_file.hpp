#pragma once

#include <tiffio.h>

#include <memory>
#include <string>

#include "viewer/io/input.hpp"

namespace cuscope::io {

/// libtiff over an Input, with exceptions in place of its messages. It is at one page at a time.
class TiffFile {
public:
    /// Opens at the first page.
    explicit TiffFile(Input& input);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* handle() const { return handle_.get(); }

    /// False at the last page.
    bool nextPage();

    /// Throws libtiff's last error unless `succeeded`, and throws in any case once it has read past the end.
    void check(bool succeeded) const;

    /// A tag of one value. `T` is the type that libtiff gives it.
    template <class T>
    T tag(ttag_t number, T otherwise) const {
        TIFFGetField(handle(), number, &otherwise);
        return otherwise;
    }

    /// The bytes of a tag of text or 16-bit numbers, in the file's order, or none. It is for the tags that libtiff
    /// drops, or gives in a way that depends on its version.
    std::string storedTag(ttag_t number) const;

    /// The first page's description is ImageJ's.
    bool isImageJ() const { return isImageJ_; }

private:
    static tmsize_t read(thandle_t self, void* bytes, tmsize_t count);
    static toff_t seek(thandle_t self, toff_t offset, int origin);

    Input& input_;
    bool overran_ = false;
    bool isImageJ_ = false;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, &TIFFClose};
};

}  // namespace cuscope::io
