#pragma once

#include <filesystem>
#include <fstream>
#include <span>

#include "viewer/live/frame.hpp"

namespace cuscope::live {

/// One process's files in a recording's folder: an index, and the safetensors files that it names.
/// Whenever the process is killed, all that the index's whole lines name is there.
class RecordingWriter {
public:
    // Reading one frame reads the header of its whole file.
    static constexpr std::size_t mostFramesInFile = 512;
    static constexpr std::int64_t usualFileBytes = 64 << 20;

    /// Makes the folder if need be. The files will take at most about `limit` bytes. Throws a MachineError if it cannot
    /// write there.
    RecordingWriter(const std::filesystem::path& folder, std::int64_t limit);

    /// Writes frames in host memory to as few files as suits them, and lists each file's frames once it is whole.
    /// Throws a MachineError if it cannot.
    void write(std::span<const Frame> frames);

    /// Lists calls whose samples were lost.
    void writeLosses(std::span<const Frame> frames);

    /// Says why there are no later frames, if that can still be written.
    void writeEnd(std::string_view why) noexcept;

private:
    void writeFile(std::span<const Frame> frames);
    void append(const std::string& lines);
    void reserve(std::int64_t bytes);

    std::filesystem::path folder_;
    std::string stem_;
    std::ofstream index_;
    std::int64_t limit_;
    std::int64_t bytes_ = 0;
    std::int64_t files_ = 0;
};

}  // namespace cuscope::live
