#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "viewer/layers/projector.hpp"
#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

/// What commands act on. It needs no window and no GL.
class Session {
public:
    Session(Library& sources, const Backend& onBackend, ViewState initial)
        : library(sources), backend(onBackend), stream(onBackend.enter()), state(initial) {}

    /// The scene of the current state, at the size of the canvas or at another.
    Scene scene() { return sceneAt(canvas); }
    Scene sceneAt(Extent size);

    /// The scene with its rays cast and the segment under the cursor highlighted, ready to draw.
    Scene picture(Pace pace);

    /// The scene with the range that is on screen, which for a radiograph takes casting it.
    Scene rangedScene(Pace pace = Pace::whole) { return state.mode == Mode::drr ? picture(pace) : scene(); }

    /// The current source, then the reference, the labels and the colours.
    std::vector<std::size_t> neededSources() const;
    bool isSettled() const;

    /// Each does nothing if there is no such source. Choosing the reference again ends the comparison.
    void select(std::size_t index);
    void toggleReference(std::size_t index);

    /// Of a source that is no file.
    void remove(std::size_t index);

    void setPointColour(PointColour colour);
    void setFlatDepth(bool flat);
    void setMode(Mode mode);
    void setCompareMode(CompareMode mode);

    /// Says something to the user for a few seconds.
    void notify(std::string text, bool isError = false);

    Library& library;
    const Backend& backend;
    cudaStream_t stream;
    ViewState state;
    Steadier steadier;

    Extent canvas;
    std::optional<glm::dvec2> cursor;           ///< In pixels of the canvas, while it is over it.
    std::optional<std::int64_t> lastNonFinite;  ///< Where the search for the next one goes on from.

    bool listening = false;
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
    std::shared_ptr<Comparison> comparisonFor(Scene& scene);
    std::shared_ptr<const Labels> labelsFor(Scene& scene);
    void releaseRange();

    std::shared_ptr<Comparison> comparison_;
    std::shared_ptr<const Content> labelled_;  ///< The ids that `labels_` is the outcome of checking.
    std::variant<std::shared_ptr<const Labels>, Failure> labels_;
    std::array<Projector, 2> projectors_;  ///< The second serves the reference.
};

}  // namespace cuscope::viewer
