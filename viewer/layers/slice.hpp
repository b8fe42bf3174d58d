#pragma once

#include "kernels/src/label_shader.hpp"
#include "viewer/layers/top/top_layer.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {

/// A flat cut through a subject's tensors, or a grid of such cuts, in a rectangle of the pane. It copies nothing.
/// A position in the picture counts texels from its top left corner, with the gaps of a grid.
class Slice {
public:
    /// The first two axes of `order` run across and down. The subject outlives the slice.
    Slice(const Subject& subject, const AxisOrder& order, Rect region);

    Rect region() const { return region_; }
    const AxisOrder& order() const { return order_; }
    Extent picture() const { return grid_.sizeFor(tiles_); }
    std::int64_t tileCount() const { return tiles_.z; }

    /// A texel's height over its width.
    double aspect() const { return aspect_; }

    /// Pixels across a texel, when all of the picture just fits.
    double fitZoom() const;

    /// Puts a position of the picture in the middle of the region, with so many pixels a texel on each axis.
    void aim(glm::dvec2 centre, glm::dvec2 scale);
    glm::dvec2 scale() const { return {viewport_.zoom, viewport_.zoom * viewport_.aspect}; }

    bool contains(glm::dvec2 pixel) const { return isInside(pixel, region_); }
    glm::dvec2 toPicture(glm::dvec2 pixel) const;
    glm::dvec2 toPane(glm::dvec2 position) const;

    /// The top left corner of an element's texel in the picture.
    glm::dvec2 positionOf(const Index& element) const;
    std::optional<Index> elementUnder(glm::dvec2 pixel) const;

    /// One for each tile that is in view.
    std::vector<Sight> sights() const;

    /// Of the subject's frame, with the channels that are chosen.
    Painting painting(const Display& display) const;

    /// Of any tensor of the frame's shape, with its first `channels` channels.
    Painting paintingOf(const Tensor& tensor, int channels) const;

    /// Paints `samples`, which is a painting of this slice, and the labels over it. `pane` is where the pane lies.
    void paint(Painting samples, const LabelStyle& style, const Target& target, Rect pane, cudaStream_t stream) const;

    /// The id under a pixel, or 0.
    std::int64_t labelUnder(glm::dvec2 pixel, cudaStream_t stream) const;

    /// The patient's sides, the tiles' numbers, the ticks, the values in texels that have room for them, and the probe.
    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const;

    /// The patient's sides at the left, right, top and bottom, if they are known.
    std::string sides() const;

private:
    /// The element at a texel of the tile in a column and a row of the grid.
    Index elementOf(glm::i64vec2 tile, glm::i64vec2 texel) const;
    glm::dvec2 cornerOf(glm::i64vec2 tile) const;

    /// The first column and row of tiles in view, and those past the last.
    std::pair<glm::i64vec2, glm::i64vec2> spanInView() const;

    /// The column and the row of each tile in view. The grid's last row may be short.
    std::vector<glm::i64vec2> tilesInView() const;

    /// The two corners of what is in view of a tile, in texels from its own top left corner.
    std::pair<glm::dvec2, glm::dvec2> partInView(glm::i64vec2 tile) const;

    void numberTiles(Overlay& overlay) const;
    void printTicks(Overlay& overlay, int side) const;
    void printValues(Overlay& overlay, glm::i64vec2 tile, double ems, cudaStream_t stream) const;
    void ruleGrid(Overlay& overlay, glm::i64vec2 tile) const;
    void ringWorst(Overlay& overlay) const;

    const Subject* subject_;
    AxisOrder order_;
    Rect region_;
    std::array<std::optional<std::size_t>, 2> axes_;  ///< The stored axes that run across and down.
    Extent tiles_;                                    ///< A tile's width and height, and how many there are.
    Grid grid_;
    double aspect_ = 1;
    Viewport viewport_;
};

/// Letters at the middles of a rectangle's left, right, top and bottom edges.
void letterSides(Overlay& overlay, std::string_view sides, Rect region, double em);

}  // namespace cuscope::viewer
