#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// What decides a file's series.
struct FoundFile {
    std::filesystem::path path;
    std::string studyUid;
    std::string seriesUid;
    double seriesNumber = 0;
    std::string seriesName;
    PixelFormat format;
    Identity identity;

    /// Nothing if the file stands alone: it has several frames, is a segmentation, or is damaged.
    std::optional<Frame> slice;
};

struct Search {
    /// The images of each folder that has some, by name. The shallower folders come first.
    std::vector<std::vector<FoundFile>> folders;

    bool complete = true;  ///< False if the tree was too large or too deep.
};

/// Reads the headers of all of a folder's own DICOM images, and of those in its subfolders within limits.
Search search(const std::filesystem::path& folder);

}  // namespace cuscope::io::dicom
