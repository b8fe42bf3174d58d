#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "viewer/src/library.hpp"
#include "viewer/src/scene.hpp"

namespace cuscope::viewer {

/// What commands act on. It needs no window and no GL.
class Session {
public:
    Session(Library& sources, const Backend& onBackend, ViewState initial)
        : library(sources), backend(onBackend), stream(onBackend.enter()), state(initial) {}

    /// The scene of the current state, at the size of the canvas or at another.
    Scene scene() { return sceneAt(canvas); }
    Scene sceneAt(Extent size);

    /// The current source, then the reference.
    std::vector<std::size_t> neededSources() const;
    bool isSettled() const;

    /// Each does nothing if there is no such source. Choosing the reference again ends the comparison.
    void select(std::size_t index);
    void toggleReference(std::size_t index);

    void setCompareMode(CompareMode mode);

    /// Says something to the user for a few seconds.
    void notify(std::string text, bool isError = false);

    Library& library;
    const Backend& backend;
    cudaStream_t stream;
    ViewState state;

    Extent canvas;
    std::optional<glm::dvec2> cursor;           ///< In pixels of the canvas, while it is over it.
    std::optional<std::int64_t> lastNonFinite;  ///< Where the search for the next one goes on from.

    bool showPanel = true;
    bool showHelp = false;
    bool saveRequested = false;
    bool quitRequested = false;

    struct Notice {
        std::string text;
        bool isError;
        std::chrono::steady_clock::time_point until;
    };
    std::optional<Notice> notice;

private:
    void releaseRange();

    std::shared_ptr<Comparison> comparison_;
};

}  // namespace cuscope::viewer
