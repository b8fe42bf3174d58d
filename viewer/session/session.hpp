#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "viewer/session/pane.hpp"
#include "viewer/sources/backend.hpp"
#include "viewer/sources/comparison.hpp"
#include "viewer/sources/inbox.hpp"
#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

/// How a source is shown when it is compared. The first four are in the order of `Metric`.
enum class CompareMode { signedError, absolute, squared, relative, sideBySide };
constexpr std::array<std::string_view, 5> compareModeNames{"signed", "absolute", "squared", "relative", "side-by-side"};

/// The controller: it holds the panes and what they show, and runs actions. It needs no window and no GL.
/// What draws it gets it as const, and asks for changes with actions.
class Session {
public:
    Session(Library& sources, const Backend& onBackend, std::int64_t liveBudget)
        : library(sources),
          backend(onBackend),
          stream(onBackend.enter()),
          inbox(liveBudget, sources.history()),
          liveBudget_(liveBudget) {}

    /// Throws an InputError if there is no such action, or it cannot take these arguments.
    void act(const Action& action);

    /// Brings the panes up to date with the state and the sources. What cannot be shown is left out, as `problem`.
    void layOut();

    /// The same, and makes them ready to draw.
    void prepare(const Drawing& drawing);

    /// Leaves one pane, with nothing in it until the next `layOut`.
    void clearPanes() {
        panes.resize(1);
        pane().clear();
    }

    /// Takes the live frames that have come. True if what is on screen may have changed.
    bool receive();

    /// The current source, then its reference, its labels, its colours and the ranks that it gathers.
    std::vector<SourceId> neededSources() const;
    bool isSettled() const;

    /// True if the current source has several steps.
    bool hasHistory() const { return current != 0 && library.history().hasSeveralSteps(library[current].track); }

    /// The live sources among them.
    std::vector<std::string> shownLiveNames() const;

    /// What a source is compared with: of a reference file's parts, the one with the same key. 0 if there is none.
    SourceId referenceOf(SourceId source) const;

    /// Null while there are no sources.
    const Source* currentSource() const { return library.contains(current) ? &library[current] : nullptr; }

    /// The first pane, which the others follow, and its layer, which is null while there is nothing to show.
    Pane& pane() { return panes.front(); }
    const Pane& pane() const { return panes.front(); }
    const Layer* layer() const { return pane().layer(); }

    /// One for each pane. They stay the same for as long as the picture does.
    std::vector<std::uint64_t> paneVersions() const;

    /// The cursor in pixels of the pane that it is over.
    std::optional<glm::dvec2> cursorInPane() const;

    // These serve the actions. The first two do nothing if there is no such source.
    void select(SourceId id);
    void setReference(SourceId id);
    void close(SourceId id);
    void toggleFrozen();
    void pinCurrent();

    /// Goes to another name, and stays with the current source's rank if that name has it.
    void selectName(SourceId id);

    /// Says something to the user for a few seconds.
    void notify(std::string text, bool isError = false);

    Library& library;
    const Backend& backend;
    cudaStream_t stream;
    Inbox inbox;
    std::deque<Pane> panes = std::deque<Pane>(1);

    SourceId current = 0;
    SourceId reference = 0;
    SourceId labels = 0;
    CompareMode compareMode = CompareMode::absolute;
    bool comparesRanks = false;  ///< With no reference, a name's ranks are compared with its first.
    bool playing = false;
    std::optional<std::int64_t> lastNonFinite;  ///< Where the search for the next one goes on from.

    // What `layOut` has found.
    std::shared_ptr<const Comparison> comparison;
    std::optional<Failure> problem;  ///< Why the source, its comparison or its labels cannot be shown.

    // Where it is shown. A window sets these.
    Extent canvas;
    double em = 0;
    bool firstViews = false;
    bool listening = false;
    bool mayWriteFiles = false;        ///< A browser may not.
    std::optional<glm::dvec2> cursor;  ///< In pixels of the canvas, while it is over it.
    std::optional<Drag> grip;          ///< The drag that is under way.

    // The user interface.
    std::string filter;
    std::set<std::string> folded;  ///< Groups of the list, by the start that their names share.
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
    /// Like `close`, for a source that the inbox has let go of itself.
    void remove(SourceId id);

    /// True if a new name is to be chosen, because the last source in the list is.
    bool isAtEndOfList() const;

    /// A rank's trapped frame, and the last good one of its name, as pinned sources.
    struct Pins {
        SourceId trapped = 0;
        SourceId lastGood = 0;
    };

    /// `newest` is what its name showed before it came.
    void pinTrapped(const Inbox::Trapped& trapped, const FramePtr& newest);
    const Pins* pinsOf(SourceId trapped) const;

    /// Makes the frame of the current source, which is a gathered one.
    void gather();

    /// False, with `problem` set, if the work threw.
    template <class Work>
    bool attempt(const Work& work);

    /// A frame that the current source needs beside it, or null with the reason in `problem`.
    FramePtr companion(SourceId id);
    FramePtr colourImageOf(const Source& source);
    std::optional<Labels> labelsOf(const Source& source);

    /// Makes `content` the error, or gives what is to be shown beside it.
    std::optional<Content> compare(Content& content);

    Memo<std::pair<FramePtr, FramePtr>, std::shared_ptr<const Comparison>> comparisons_;
    Memo<std::pair<std::shared_ptr<const Comparison>, Metric>, FramePtr> errors_;
    Memo<std::shared_ptr<const Part>, std::string> labelChecks_;
    Memo<std::pair<std::shared_ptr<const Part>, FramePtr>, std::variant<Labels, std::string>> placedLabels_;
    Memo<std::map<int, FramePtr>, FramePtr> gathered_;
    std::int64_t liveBudget_;
    std::set<std::string> frozenNames_;
    std::map<int, Pins> pins_;
};

}  // namespace cuscope::viewer
