#pragma once

#include <map>
#include <memory>

#include "kernels/src/cutout.hpp"
#include "viewer/base/memo.hpp"
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/scratch.hpp"

namespace cuscope::viewer {

/// A rectangle of the canvas, with a state of its own and the layer that draws its tensor.
class Pane {
public:
    /// What a pane takes from the one that leads it.
    enum class Link {
        view,          ///< The camera, the indices, the mode and the styles.
        viewAndRange,  ///< The range and the colour map too.
        all            ///< It shows the other of a pair, in just the same way.
    };

    struct Setting {
        Rect region;
        double em = 0;            ///< The height of text, or 0 where no overlay is drawn.
        bool firstViews = false;  ///< Plain arrays are shown in the way that is most useful, and not as they were read.
        const Frame* arrangedAs = nullptr;    ///< The source's own frame, whose shape the first view follows.
        const Arrangement* chosen = nullptr;  ///< By the user.
        bool isLinked = false;
        const Pane* leader = nullptr;  ///< It has a layer.
        Link link = Link::all;
        bool isGuest = false;               ///< Its leader draws it.
        std::optional<Display> ownDisplay;  ///< For a linked pane whose values are of another kind than the leader's.
    };

    /// Chooses the layer and gives it the content. What had to be computed for that is kept for the next time.
    void layOut(Content content, const Setting& setting, cudaStream_t stream);

    /// Once they are laid out: this pane draws the others in its scene, or with a cutout the other of a pair.
    void host(std::vector<Pane*> guests, std::optional<Cutout> cutout = {});

    /// Takes another's view for a frame, which may be null, and keeps its own way of turning values into colours.
    void follow(const Pane& leader, const Frame* frame);

    /// Makes the layer ready to draw, and fills the overlay. The cursor is in pixels of the pane.
    void prepare(Drawing drawing, std::optional<glm::dvec2> cursor, cudaStream_t stream);

    /// As `Layer::paint`.
    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const;

    /// Lets go of the layer and its tensors.
    void clear(Rect region = {});

    const Layer* layer() const { return layer_.get(); }
    const Overlay& overlay() const { return overlay_; }
    Rect region() const { return region_; }
    bool isDrawn() const { return layer_ && !layer_->subject().isGuest; }
    const std::optional<Cutout>& cutout() const { return cutout_; }

    /// The one in use, whether the user chose it or not.
    const Arrangement& arrangement() const { return arrangement_; }

    /// Changes whenever the picture does.
    std::uint64_t version() const;

    /// From pixels of the canvas to the pane's, if the position is inside it.
    std::optional<glm::dvec2> local(std::optional<glm::dvec2> position) const;

    PaneState state;
    SourceId source = 0;  ///< What it is to show, even while that has no frame.

private:
    /// All that the picture depends on.
    struct Appearance {
        FramePtr frame;
        std::shared_ptr<const Part> labels;
        FramePtr colourImage;
        FramePtr annotated;
        std::vector<std::pair<SourceId, FramePtr>> company;
        PaneState state;
        DisplayState display;
        Reading reading;
        Rect region;
        double em;
        Range range;

        friend bool operator==(const Appearance&, const Appearance&) = default;
    };

    Arrangement arrangementFor(const Content& content, const Setting& setting) const;
    void link(Subject& subject, const Setting& setting);
    void read(Subject& subject, const Setting& setting, cudaStream_t stream);
    void fitRange(Subject& subject, bool firstViews, cudaStream_t stream);

    Rect region_;
    Arrangement arrangement_;
    const LayerKind* kind_ = nullptr;
    std::unique_ptr<Layer> layer_;
    Overlay overlay_;
    std::optional<Appearance> appearance_;
    std::uint64_t version_ = 0;

    std::vector<Pane*> guests_;
    std::optional<Cutout> cutout_;
    std::optional<Cutout> drawnCutout_;
    mutable Scratch guestPixels_;

    Memo<std::pair<FramePtr, Axes>, FramePtr> rearranged_;
    Memo<std::pair<FramePtr, ComplexPart>, FramePtr> realPart_;
    Memo<std::tuple<FramePtr, Range, std::vector<std::int64_t>>, Range> percentiles_;
    Memo<std::tuple<FramePtr, const void*, Index>, Range> itemError_;
};

}  // namespace cuscope::viewer
