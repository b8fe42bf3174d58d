#pragma once

#include <mutex>

#include "viewer/base/details.hpp"
#include "viewer/io/coco.hpp"
#include "viewer/sources/source.hpp"

namespace cuscope::viewer {

/// What the flags say about all pictures and their attachments.
struct AttachOptions {
    Details details;
    std::map<std::string, std::vector<std::string>> ticks;  ///< By the name of an axis.
};

/// Gives a file's part the boxes, heat maps and the like that other files hold. Any thread may use it.
class Attacher {
public:
    Attacher(AttachOptions options, const io::ReadOptions& read);

    /// Throws an InputError that names the other file, if that cannot be read or does not fit.
    void attachTo(Part& part, const FilePlace& file) const;

private:
    using Arrays = std::map<std::string, Part>;

    /// By the names of attachments. A file of boxes or keypoints may bring more than those.
    Arrays read(const std::string& name, const std::filesystem::path& path, Part& picture,
                const std::filesystem::path& picturePath, Details& details) const;

    /// One file serves a whole folder, so it is parsed once.
    std::shared_ptr<const io::Coco> cocoAt(const std::filesystem::path& path) const;

    AttachOptions options_;
    io::ReadOptions read_;
    mutable std::mutex mutex_;
    mutable std::map<std::filesystem::path, std::pair<FileVersion, std::shared_ptr<const io::Coco>>> cocos_;
};

/// A text file's lines, by their numbers from 0.
std::vector<std::string> readLines(const std::filesystem::path& path);

}  // namespace cuscope::viewer
