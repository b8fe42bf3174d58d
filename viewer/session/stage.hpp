#pragma once

#include <cuscope/viewer.hpp>

#include "viewer/session/startup.hpp"

namespace cuscope::viewer {

/// A session over borrowed samples, for cuscope::Viewer and for Python. It needs no GL.
class Stage {
public:
    /// With the CPU back end, sources on a GPU are still drawn by its kernels.
    explicit Stage(const Backend& backend = {});

    /// Makes the sources' GPU current, if there is one, for as long as the result lives. Each use needs this.
    [[nodiscard]] std::shared_ptr<void> enter() const;

    void set(std::string_view name, const Samples& samples, cudaStream_t stream, const SourceOptions& options);

    /// Throws an InputError if there is no such source.
    std::size_t indexOf(std::string_view name) const;

    Session& session() { return session_; }

private:
    Startup startup_;
    Session session_;
    std::optional<int> device_;
};

Snapshot snapshotOf(const Array& pixels);

}  // namespace cuscope::viewer
