#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "viewer/session/layout.hpp"
#include "viewer/session/pane.hpp"
#include "viewer/sources/backend.hpp"
#include "viewer/sources/comparison.hpp"
#include "viewer/sources/inbox.hpp"
#include "viewer/sources/library.hpp"

namespace cuscope::viewer {

/// How a source is shown when it is compared. The first six are in the order of `Metric`.
enum class CompareMode {
    signedError,
    absolute,
    squared,
    relative,
    tolerance,
    ulp,
    sideBySide,
    wipe,
    checkerboard,
    flicker
};
constexpr std::array<std::string_view, 10> compareModeNames{
    "signed", "absolute", "squared", "relative", "tolerance", "ulp", "side-by-side", "wipe", "checkerboard", "flicker"};

/// What the user has asked to be given as a file.
enum class Saving { view, figure, array };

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

    /// Leaves nothing in the panes until the next `layOut`.
    void clearPanes();

    /// Takes the live frames that have come. True if what is on screen may have changed.
    bool receive();

    /// The sources that have panes, or are in the scene.
    PaneLayout::Group group() const;

    /// The current source, then the others of its group, their references, labels and colours, and the ranks that it
    /// gathers.
    std::vector<SourceId> neededSources() const;
    bool isSettled() const;
    bool isWorking() const { return background != nullptr && background->isBusy(); }

    /// True if the current source has several steps.
    bool hasHistory() const { return current != 0 && library.history().hasSeveralSteps(library[current].track); }

    /// The live sources among them.
    std::vector<std::string> shownLiveNames() const;

    /// What a source is compared with: of a reference file's parts, the one with the same key. 0 if there is none.
    SourceId referenceOf(SourceId source) const;

    /// True if it has such a reference, or else came with one.
    bool isCompared(SourceId source) const;

    /// The one that was chosen. Until then it marks what is wrong if there is a tolerance, and else shows the absolute
    /// error.
    CompareMode compareModeOf(SourceId source) const;

    /// True if the signed error was chosen, and the pane has the absolute one in its place.
    bool hidesSigns() const {
        return compareMode == CompareMode::signedError && layer() != nullptr && !isWorking() &&
               layer()->subject().error == Metric::absolute;
    }

    /// Null while there are no sources.
    const Source* currentSource() const { return library.contains(current) ? &library[current] : nullptr; }

    /// The current source's pane, which the others follow, and its layer, which is null while there is nothing to show.
    Pane& pane() { return panes[focus_]; }
    const Pane& pane() const { return panes[focus_]; }
    const Layer* layer() const { return pane().layer(); }

    /// One for each pane. They stay the same for as long as the picture does.
    std::vector<std::uint64_t> paneVersions() const;

    /// The pane that the cursor is over, or null, and the cursor in its pixels.
    const Pane* hoveredPane() const;
    std::optional<glm::dvec2> cursorInPane() const;

    /// Where a pane's probe reads: at the cursor, or at the same place in a linked pane.
    std::optional<glm::dvec2> probePlaceIn(const Pane& each) const;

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
    std::optional<CompareMode> compareMode;
    std::optional<Tolerance> tolerance;  ///< In place of those that the sources came with.
    double wipe = 0.5;                   ///< The reference is shown from this share of the width on.
    bool isFlickered = false;            ///< It is the reference's turn.
    PaneLayout layout;
    std::map<SourceId, Arrangement> chosenArrangements;
    bool comparesRanks = false;  ///< With no reference, a name's ranks are compared with its first.
    bool playing = false;
    std::optional<std::int64_t> lastNonFinite;    ///< Where the search for the next one goes on from.
    std::optional<PlacedError> lastWorst;         ///< And the search for the next worst element,
    std::weak_ptr<const Comparison> lastWorstIn;  ///< for as long as the comparison is this one.

    // What `layOut` has found.
    std::shared_ptr<const Comparison> comparison;
    Grouping grouping = Grouping::single;
    Extent cells;                    ///< The columns and the rows of panes.
    std::optional<Failure> problem;  ///< Why the source, its comparison or its labels cannot be shown.

    // Where it is shown. A window sets these.
    Extent canvas;
    Extent margins{0, 0};  ///< To the right of each pane and above it, for a figure's colour bars and names.
    double em = 0;
    bool firstViews = false;
    bool listening = false;
    Background* background = nullptr;  ///< With one, what is slow to make is left out until it is ready.
    bool mayWriteFiles = false;        ///< A browser may not.
    std::optional<glm::dvec2> cursor;  ///< In pixels of the canvas, while it is over it.
    std::optional<Drag> grip;          ///< The drag that is under way.
    bool holdsWipe = false;            ///< It moves the wipe.

    // The user interface.
    std::string filter;
    std::set<std::string> folded;  ///< Groups of the list, by the start that their names share.
    bool showPanel = true;
    bool showHelp = false;
    std::optional<Saving> saveRequested;
    std::optional<std::string> copyRequested;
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

    /// What was costly to find out for one pane.
    struct Memos {
        using ComparisonPtr = std::shared_ptr<const Comparison>;
        SlowMemo<std::tuple<FramePtr, FramePtr, std::optional<Tolerance>>, ComparisonPtr> comparisons{"Comparing"};
        SlowMemo<std::pair<ComparisonPtr, Metric>, FramePtr> errors{"Comparing"};

        /// It stays on screen while another of the same two frames is being made.
        struct ShownError {
            std::pair<FramePtr, FramePtr> of;
            ComparisonPtr comparison;
            Metric metric;
            FramePtr frame;
        };
        std::optional<ShownError> shownError;
        bool isWaiting = false;  ///< For a comparison or an error.
        Memo<PartPtr, std::string> labelChecks;
        Memo<std::pair<PartPtr, FramePtr>, std::variant<Labels, std::string>> placedLabels;
        Memo<FramePtr, Labels> labelsOfReference;
    };

    /// What a source gives its pane, and for a pair what goes beside it.
    struct Contents {
        Content own;
        std::optional<Content> beside{};
        std::optional<Display> besideDisplay{};
        const Frame* arrangedAs = nullptr;
    };

    /// False, with `problem` set, if the work threw.
    template <class Work>
    bool attempt(SourceId subject, const Work& work);

    // session_content.cpp
    Contents contentsOf(const Source& source, Memos& memos, bool mayBePair);

    /// A frame that a source needs beside it, or null with the reason in `problem`.
    FramePtr companion(SourceId id);
    FramePtr colourImageOf(const Source& source);
    std::optional<Labels> labelsOf(const Source& source, Memos& memos);

    /// Makes the content the error, or gives what is to be shown beside it.
    std::optional<Content> compare(Content& content, Memos& memos, bool mayBePair);
    Metric metricFor(const Content& content) const;
    void showError(Content& content, const Content& other, const Memos::ComparisonPtr& compared, Memos& memos);

    // session_layout.cpp
    /// Gives each source of the group a pane, and the current one's the lead.
    void assignPanes(const std::vector<SourceId>& sources);
    Rect regionOf(std::int64_t cell) const;
    Pane::Setting settingFor(SourceId source, const Contents& contents, Rect region) const;
    void layOutAlone(const Source& source);
    void layOutGroup(const std::vector<SourceId>& sources);
    std::optional<Cutout> cutoutOfPair() const;

    std::size_t focus_ = 0;
    std::deque<Memos> memos_;
    Memo<std::map<int, FramePtr>, FramePtr> gathered_;
    std::int64_t liveBudget_;
    std::set<std::string> frozenNames_;
    std::map<int, Pins> pins_;
};

template <class Work>
bool Session::attempt(SourceId subject, const Work& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        if (!problem) problem = Failure::of(error, library[subject].subject());
        return false;
    }
}

}  // namespace cuscope::viewer
