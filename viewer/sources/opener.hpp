#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "viewer/sources/attacher.hpp"
#include "viewer/sources/backend.hpp"
#include "viewer/sources/prepare.hpp"
#include "viewer/sources/recording.hpp"
#include "viewer/sources/source.hpp"

namespace cuscope::viewer {

/// How the flags ask for files to be read.
struct OpenOptions {
    io::ReadOptions read;
    std::vector<std::string> parts;  ///< Patterns. With none, all of a container and the first of any other file.
    std::optional<Axes> axes;
    Index index;
    std::vector<double> spacing;  ///< Along the first axes, if any.
    std::optional<DepthOptions> depth;
    bool straighten = false;   ///< A scan with tilted or uneven slices is resampled onto a square grid.
    bool patientAxes = false;  ///< A scan's x, y and z are the patient's.
    AttachOptions attach{};
};

/// Turns files into sources, and a source's file into its frame. Any thread may use it.
/// The readers are reached only through these virtual functions, so a program that makes no opener links none.
class Opener {
public:
    /// Decoding does not wait for the back end.
    Opener(OpenOptions options, std::shared_future<Backend> backend);
    virtual ~Opener() = default;

    /// The file itself, or its parts. One that cannot be listed is a source that fails to load.
    virtual std::vector<Source> sourcesOf(const FilePlace& file) const;

    virtual FramePtr open(const FilePlace& file) const;

    /// An earlier frame of a live source, to which the flags for reading do not apply.
    virtual FramePtr recall(const KeptFrame& kept) const;

    FramePtr unpark(const FramePtr& frame) const { return unparked(frame, backend_.get()); }

    /// Null unless the folder is a recording.
    virtual std::unique_ptr<Recording> recordingIn(const std::filesystem::path& folder) const;

    /// False if --part leaves this one out.
    virtual bool takesPart(const std::string& key, Role role) const;

    /// All that reading it opens: detached data, shards, a series' slices, and the files that are attached to it.
    virtual std::vector<std::filesystem::path> filesOf(const FilePlace& file) const;

    /// What a folder offers: its DICOM series, and the files that this takes.
    virtual std::vector<io::Series> seriesIn(const std::filesystem::path& folder) const;
    virtual bool takes(const std::filesystem::path& file) const;

private:
    OpenOptions options_;
    Attacher attacher_;
    std::shared_future<Backend> backend_;
};

}  // namespace cuscope::viewer
