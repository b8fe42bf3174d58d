#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "viewer/sources/history.hpp"

namespace cuscope::viewer {

/// True if the folder holds the index of a recording.
bool isRecording(const std::filesystem::path& folder);

/// Reads a recording's indices into a history, whose frames stay on disk until they are looked at.
class Recording {
public:
    Recording(std::filesystem::path folder, std::int64_t sizeLimit)
        : folder_(std::move(folder)), sizeLimit_(sizeLimit) {}
    virtual ~Recording() = default;

    /// Adds the frames that have been written since the last call. Gives the names that have new ones, in the order of
    /// their first.
    virtual std::vector<std::string> follow(History& history, const std::string& trackPrefix);

    /// What the user should know of it: why it stopped, and what is lost.
    const std::string& note() const { return note_; }

private:
    struct Reading;

    /// The index of one process.
    struct IndexFile {
        std::int64_t bytesRead = 0;
        bool isRefused = false;

        /// For each program and name, what the source is called here, and its last step.
        std::map<std::pair<std::int64_t, std::string>, std::pair<std::string, std::int64_t>> sources;
    };

    void readIndex(const std::filesystem::path& path, IndexFile& index, Reading& reading);
    void readLine(std::string_view text, IndexFile& index, Reading& reading);

    std::filesystem::path folder_;
    std::int64_t sizeLimit_;
    std::map<std::filesystem::path, IndexFile> indices_;
    std::map<std::string, int> namesakes_;  ///< How many processes have used each name.
    std::filesystem::file_time_type listed_;
    int listingsDue_ = 1;

    std::int64_t lost_ = 0;
    std::int64_t damaged_ = 0;
    std::int64_t repeats_ = 0;
    std::set<std::string> troubles_;
    std::string note_;
};

}  // namespace cuscope::viewer
