#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/layers/first_view.hpp"
#include "viewer/layers/geometry.hpp"
#include "viewer/layers/overlay.hpp"
#include "viewer/layers/range_smoother.hpp"
#include "viewer/sources/background.hpp"
#include "viewer/sources/labels.hpp"

namespace cuscope::viewer {

/// What a pane is asked to show. All its tensors have the shape of `frame`.
struct Content {
    SourceId source = 0;
    std::string name{};
    FramePtr frame;               ///< Null for the demo.
    std::optional<Metric> error;  ///< Set if the frame is the error of a comparison.
    std::string referenceName{};
    std::optional<Index> worst{};  ///< Of the elements that a tolerance finds wrong.
    std::optional<Labels> labels;
    FramePtr colourImage;  ///< Of the points of a depth image.

    /// What the probe reads besides the frame, under these titles.
    std::vector<std::pair<std::string, Tensor>> probed;

    FramePtr annotated;  ///< The frame whose attachments are drawn, which for an error is the one that was compared.

    /// All the sources of a scene, this one among them. Empty if it is alone.
    std::vector<std::pair<SourceId, FramePtr>> company;

    /// Set if the source has several steps.
    std::function<std::optional<Overview>(int columns)> history;

    std::optional<RangeSmoother::Time> arrival;  ///< Of a live frame.
    bool playing = false;
    Background* background = nullptr;  ///< Set if slow work on it may be left out until it is ready.
};

/// All that a layer draws from: the content as the pane reads it, in real numbers and with the reading's axes.
struct Subject : Content {
    Reading reading;
    Look look;
    PaneState state;
    Style style;          ///< The state's, over the source's own.
    Range fitted;         ///< The range, unless the user has set one.
    bool isFixed = true;  ///< `fitted` was asked for, and is not just the usual range for these values.
    std::string title;    ///< Of the frame's values in the probe, if it has other rows.

    Extent size;    ///< Of the pane, in pixels.
    double em = 0;  ///< The height of text, in pixels. 0 where no overlay is drawn.

    bool isLinked = false;  ///< It shares its view with other panes.

    /// Set if it is to show the same values in the same colours as another pane.
    std::optional<Display> linkedDisplay;
    bool isGuest = false;  ///< Another pane draws it.
};

inline Notation notationOf(const Subject& subject) {
    return choiceOf<Notation>(subject.style.word("numbers.notation"), notationNames);
}

/// A file's own colours hold until the user chooses a colour map.
inline bool usesLookupTable(const Subject& subject) {
    return subject.frame->lookupColours && (!subject.state.display.colormap || subject.error == Metric::tolerance);
}

enum class Pace {
    whole,       ///< Give the finished picture, however long it takes.
    interactive  ///< On the CPU, give a coarse picture at once, and work on the fine one a little at each call.
};

/// How the next picture is to be made.
struct Drawing {
    Pace pace = Pace::whole;
    bool withGl = false;
};

enum class Button { left, right, middle };

/// Positions are in pixels of the pane.
struct Drag {
    glm::dvec2 distance{0};
    Button button = Button::left;
    glm::dvec2 start{0};
    std::optional<glm::dvec2> cursor;
};

inline bool isInside(glm::dvec2 pixel, Rect region) {
    const glm::dvec2 offset = pixel - glm::dvec2(region.x, region.y);
    return offset.x >= 0 && offset.y >= 0 && offset.x < static_cast<double>(region.width) &&
           offset.y < static_cast<double>(region.height);
}

/// A number that no picture or geometry has had before.
inline std::uint64_t newVersion() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

/// One way to draw a tensor. A new kind is one class and one row of the table in kinds.cpp.
/// A layer lives for as long as its pane shows that kind, so it may keep what was costly to make.
class Layer {
public:
    virtual ~Layer() = default;

    /// Finds the camera and the range. It runs no kernel.
    void layOut(Subject subject);

    /// Does the work that painting needs done first. True if that has changed the picture.
    virtual bool prepare(const Drawing&, std::optional<glm::dvec2> /*cursor*/, cudaStream_t) { return false; }

    /// Writes every pixel of the pane, which is this region of the target.
    virtual void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const = 0;

    /// Set if GL is to draw this in place of `paint`.
    virtual const Geometry* geometry() const { return nullptr; }

    /// The layers of the other sources in its scene, which it draws too. They last until it is laid out again.
    void setGuests(std::vector<Layer*> guests) { guests_ = std::move(guests); }

    /// Its pane calls this whenever the picture has to be made anew.
    void markChanged() { revision_ = newVersion(); }

    /// The lines that a geometry would have under it, for a screen that has no GL. They lie within the pane.
    virtual std::vector<Overlay::Line> guides() const { return {}; }

    /// Reads back the values that the overlay needs.
    virtual void annotate(Overlay&, std::optional<glm::dvec2> /*cursor*/, cudaStream_t) const {}
    virtual std::vector<Control> controls() const { return {}; }

    /// One for each layer that lies over this one.
    virtual std::vector<Section> sections() const { return {}; }

    /// What a measuring tool takes hold of at a pixel.
    virtual std::optional<Spot> spotAt(glm::dvec2, cudaStream_t) const { return std::nullopt; }
    virtual bool hasTool(Tool tool) const { return tool == Tool::none; }

    /// What pressing the left button there does beyond the pane, if anything.
    virtual std::optional<Action> actionAt(glm::dvec2) const { return std::nullopt; }

    /// Between pixels, and shares of the picture's sides. Linked panes agree on those.
    virtual glm::dvec2 shareAt(glm::dvec2 pixel) const { return pixel / glm::dvec2(subject_.size.x, subject_.size.y); }
    virtual glm::dvec2 pixelAt(glm::dvec2 share) const { return share * glm::dvec2(subject_.size.x, subject_.size.y); }

    /// The picture of values that a .npy output takes, if there is one.
    virtual std::optional<Painting> values() const { return std::nullopt; }

    /// The size at which the picture is shown 1:1.
    virtual Extent naturalSize() const { return {1280, 720}; }

    /// True if clear pixels are the source's own, so that a checkerboard belongs behind them.
    virtual bool showsAlpha() const { return false; }

    /// False if the range and the colour map play no part in the picture.
    virtual bool mapsValues() const { return true; }

    /// True if a drag shifts the picture and a zoom scales it about the cursor, so that a browser can do so at once.
    virtual bool movesFlat() const { return false; }

    /// True if the picture is coarse, and preparing again improves it.
    virtual bool isUnfinished() const { return false; }

    // What the mouse and the relative keys do to the pane's state.
    virtual void drag(PaneState&, const Drag&) const {}
    virtual void zoom(PaneState&, double /*factor*/, std::optional<glm::dvec2> /*cursor*/) const {}
    virtual void zoomToActualSize(PaneState&, std::optional<glm::dvec2> /*cursor*/) const {}
    virtual void stepSlice(PaneState& state, int steps, bool wrap, std::optional<glm::dvec2> cursor) const;
    virtual void normalize(PaneState& state) const;
    virtual void toggleGuides(PaneState& state) const { state.showLabels = !state.showLabels; }
    virtual void stepStrength(PaneState& state, int steps) const;
    virtual void stepUpAxis(PaneState&) const {}

    /// These two are false if the layer has no other mode, or nothing to play.
    virtual bool stepMode(PaneState& state, int steps) const;
    virtual bool play(PaneState& state) const;

    /// Brings the element at the crosshair to the middle, large enough to read.
    virtual void reveal(PaneState&) const {}

    /// Writes down what it has chosen and wants kept for later frames.
    virtual void remember(PaneState&) const {}

    /// Writes down all that a linked pane needs to take the same view.
    virtual void lead(PaneState&) const {}

    const Subject& subject() const { return subject_; }

    /// What the range, the histogram and the statistics are of: the subject's frame, or a radiograph of it.
    virtual const FramePtr& shown() const { return subject_.frame; }
    virtual std::vector<std::int64_t> shownChannels() const { return subject_.reading.channels; }

    Range range() const { return range_; }  ///< Before any inversion.
    const Display& display() const { return display_; }
    ColourBar colourBar() const;
    std::optional<RangeSmoother::Time> rangeDue() const { return smoother_.due(); }

protected:
    /// The rest of `layOut`.
    virtual void frame() = 0;

    /// Sets the range and the display. `fitted` is a range of the `quantity` that is shown.
    void shade(Range fitted, std::string_view quantity, Colormap usual = Colormap::grey);

    /// A right drag on a scan: across widens the window, and down raises the level. False for any other drag.
    bool adjustWindow(PaneState& state, const Drag& drag) const;

    /// A distance in pixels, as heights of the pane.
    glm::vec2 heights(glm::dvec2 pixels) const { return pixels / static_cast<double>(subject_.size.y); }

    void paintBackground(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const;

    /// The modes that the frame has, if it has several, and the rows that a volume has in any of them.
    std::vector<Control> modeControls() const;

    const std::vector<Layer*>& guests() const { return guests_; }

    /// Changes whenever its own picture or a guest's has to be made anew.
    std::uint64_t revision() const;

private:
    Subject subject_;
    Range range_;
    Display display_;
    RangeSmoother smoother_;
    std::vector<Layer*> guests_;
    std::uint64_t revision_ = 0;
};

/// Paints a region in one colour. It needs some tensor in the target's memory.
void fillWith(Rgba8 colour, const Tensor& any, const Target& target, Rect region, cudaStream_t stream);

/// Rounds to the step, so that going up and down again returns exactly.
void nudge(float& value, int steps, float step, float lo, float hi);

}  // namespace cuscope::viewer
