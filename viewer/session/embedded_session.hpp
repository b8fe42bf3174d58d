#pragma once

#include <cuscope/viewer.hpp>

#include "viewer/live/frame.hpp"
#include "viewer/session/startup.hpp"
#include "viewer/sources/info.hpp"

namespace cuscope::viewer {

/// A session inside the caller's process, over memory that the caller lends. It serves cuscope::Viewer and Python.
class EmbeddedSession {
public:
    /// With the CPU back end, sources on a GPU are still drawn by its kernels. The opener is for dropped files.
    explicit EmbeddedSession(const Backend& backend = {}, std::shared_ptr<const Opener> opener = nullptr);

    /// Makes the sources' GPU current, if there is one, for as long as the result lives. Each use needs this.
    [[nodiscard]] std::shared_ptr<void> enter() const;

    SourceId set(const live::Frame& frame, cudaStream_t stream);

    /// Throws an InputError if there is no such source.
    SourceId idOf(std::string_view name) const;

    Session& session() { return session_; }

private:
    Library library_;
    Session session_;
    std::optional<int> device_;
};

/// What --info says of the current source, and of how it differs from the reference if there is one.
std::string describeCurrent(Session& session, const InfoRequest& request);

Snapshot snapshotOf(const Array& pixels);

}  // namespace cuscope::viewer
