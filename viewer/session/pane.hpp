#pragma once

#include <map>
#include <memory>

#include "viewer/base/memo.hpp"
#include "viewer/layers/kinds.hpp"

namespace cuscope::viewer {

/// A rectangle of the canvas, with a state of its own and the layer that draws its tensor.
class Pane {
public:
    struct Setting {
        Rect region;
        double em = 0;            ///< The height of text, or 0 where no overlay is drawn.
        bool firstViews = false;  ///< Plain arrays are shown in the way that is most useful, and not as they were read.
        const Frame* arrangedAs = nullptr;  ///< The source's own frame, whose shape the first view follows.
        const Pane* leader = nullptr;       ///< This pane takes its whole state from that one, which has a layer.
        std::optional<Display> ownDisplay;  ///< For a linked pane whose values are of another kind than the leader's.
    };

    /// Chooses the layer and gives it the content. What had to be computed for that is kept for the next time.
    void layOut(Content content, const Setting& setting, cudaStream_t stream);

    /// Makes the layer ready to draw, and fills the overlay. The cursor is in pixels of the canvas.
    void prepare(const Drawing& drawing, std::optional<glm::dvec2> cursor, cudaStream_t stream);

    /// Lets go of the layer and its tensors.
    void clear();

    const Layer* layer() const { return layer_.get(); }
    const Overlay& overlay() const { return overlay_; }
    Rect region() const { return region_; }

    /// The one in use, whether the user chose it or not.
    const Arrangement& arrangement() const { return arrangement_; }

    /// Changes whenever the picture does.
    std::uint64_t version() const { return version_; }

    /// From pixels of the canvas to the pane's, if the position is inside it.
    std::optional<glm::dvec2> local(std::optional<glm::dvec2> position) const;

    PaneState state;
    std::map<SourceId, Arrangement> chosenArrangements;

private:
    /// All that the picture depends on.
    struct Appearance {
        FramePtr frame;
        std::shared_ptr<const Part> labels;
        FramePtr colourImage;
        PaneState state;
        Reading reading;
        Rect region;
        double em;
        Range range;

        friend bool operator==(const Appearance&, const Appearance&) = default;
    };

    Arrangement arrangementFor(const Content& content, const Setting& setting) const;
    void read(Subject& subject, const Setting& setting, cudaStream_t stream);
    void fitRange(Subject& subject, bool firstViews, cudaStream_t stream);

    Rect region_;
    Arrangement arrangement_;
    const LayerKind* kind_ = nullptr;
    std::unique_ptr<Layer> layer_;
    Overlay overlay_;
    std::optional<Appearance> appearance_;
    std::uint64_t version_ = 0;

    Memo<std::pair<FramePtr, Axes>, FramePtr> rearranged_;
    Memo<std::pair<FramePtr, ComplexPart>, FramePtr> realPart_;
    Memo<std::tuple<FramePtr, Range, std::vector<std::int64_t>>, Range> percentiles_;
    Memo<std::tuple<FramePtr, const void*, Index>, Range> itemError_;
};

}  // namespace cuscope::viewer
