#pragma once

#include <set>

#include "viewer/cli/options.hpp"

namespace cuscope::viewer {

/// Does for each source what --info and the flags that test ask, and reports what goes wrong.
class Examiner {
public:
    Examiner(Session& session, const Options& options) : session_(session), options_(options) {}

    /// Loads the source, even if nothing more is asked.
    void examine(SourceId id);

    /// After all sources: a part of the reference that none of them had fails the comparison.
    void reportUnmatched(const std::vector<SourceId>& references);

    ExitStatus status() const { return status_; }

private:
    /// Null, and reported, if it cannot be loaded. The source `beside`, unless it is 0, is kept loaded with it.
    FramePtr load(SourceId id, SourceId beside);

    std::optional<Differences> compare(SourceId id, SourceId reference);

    /// The parts of two ordinary files that are not their sources, such as the other layers of an EXR.
    void compareOtherParts(SourceId id, SourceId reference, Differences& total);

    void reportAlone(const std::string& subject, std::string_view lacking);
    void fail(const Failure& failure);

    Session& session_;
    const Options& options_;
    std::set<std::string> notes_;  ///< On recordings. Each is reported once.
    ExitStatus status_ = success;

    /// For each file, the parts of the reference that it had.
    std::map<std::filesystem::path, std::set<SourceId>> matched_;
};

}  // namespace cuscope::viewer
