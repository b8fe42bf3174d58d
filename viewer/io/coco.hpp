#pragma once

#include <filesystem>

#include "viewer/base/part.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// The annotations of a COCO data set, or a list of results in its form. Segmentations are left out.
class Coco {
public:
    /// Throws an InputError that names the cause.
    Coco(const std::filesystem::path& path, const ReadOptions& options);

    /// What one picture has, as arrays by the names of attachments: boxes as x, y, width and height, classes, and any
    /// scores, keypoints and edges. Nothing if the file has no word of this picture, and its name is no id.
    std::optional<std::map<std::string, Part>> of(const std::filesystem::path& picture) const;

    const std::map<std::int64_t, std::string>& names() const { return names_; }

private:
    struct Annotation {
        std::array<double, 4> box;
        double category;
        std::optional<double> score;
        std::vector<double> keypoints;
    };

    struct Picture {
        std::string path;  ///< As the file has it, with forward slashes.
        std::string id;
    };

    /// Of the listed pictures with this one's file name, that whose folders match best.
    const Picture* find(const std::filesystem::path& picture) const;

    std::multimap<std::string, Picture> pictures_;  ///< By their file names.
    std::map<std::string, std::vector<Annotation>> annotations_;
    std::map<std::int64_t, std::string> names_;
    std::vector<std::int64_t> edges_;
};

}  // namespace cuscope::io
