#include "viewer/layers/slice.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/src/volume_engine.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/layers/top/top_layers.hpp"

namespace cuscope::viewer {
namespace {

/// Close to square, whatever the pane's shape, so that a resize moves no tile.
std::int64_t columnsFor(Extent tiles) {
    const double columns = std::ceil(std::sqrt(static_cast<double>(tiles.z * tiles.y) / static_cast<double>(tiles.x)));
    return std::clamp<std::int64_t>(std::llround(columns), 1, tiles.z);
}

}  // namespace

Slice::Slice(const Subject& subject, const AxisOrder& order, Rect region)
    : subject_(&subject), order_(order), region_(region) {
    const Frame& frame = *subject.frame;
    const std::vector<std::size_t>& tiled = subject.reading.tiled;
    for (const int i : {0, 1}) axes_[i] = frame.axes.find(spaceAxes[order.axes[i]]);
    tiles_ = {frame.length(spaceAxes[order.axes[0]]), frame.length(spaceAxes[order.axes[1]])};
    for (const std::size_t axis : tiled) tiles_.z *= frame.tensor.shape[axis];
    if (!tiled.empty()) {
        grid_ = {tiled.size() == 2 ? frame.tensor.shape[tiled.back()] : columnsFor(tiles_),
                 std::max<std::int64_t>(1, std::min(tiles_.x, tiles_.y) / 32)};
    }
    if (!subject.state.squareTexels)
        aspect_ = std::clamp(frame.spacing[order.axes[1]] / frame.spacing[order.axes[0]], 1 / 64.0, 64.0);
}

double Slice::fitZoom() const {
    // Around a grid there is room for its numbers and the status line, and beside an axis for its ticks.
    const bool hasTicks = ticksOf(*subject_, axes_[0]) != nullptr || ticksOf(*subject_, axes_[1]) != nullptr;
    const double margins = (hasTicks ? 13 : subject_->reading.tiled.empty() ? 0 : 5.5) * subject_->em;
    const auto room = [&](std::int64_t side) {
        return std::max(static_cast<double>(side) - margins, static_cast<double>(side) / 2);
    };
    return std::min({room(region_.width) / static_cast<double>(picture().x),
                     room(region_.height) / static_cast<double>(picture().y) / aspect_, 4096 / std::max(aspect_, 1.0)});
}

void Slice::aim(glm::dvec2 centre, glm::dvec2 scale) {
    // On a whole pixel, so that 1:1 shows texels as they are and the picture's edge is sharp.
    const glm::dvec2 corner = glm::round(centre * scale - glm::dvec2(region_.width, region_.height) / 2.0) / scale;
    viewport_ = {corner.x, corner.y, scale.x, scale.y / scale.x};
}

glm::dvec2 Slice::toPicture(glm::dvec2 pixel) const {
    return (pixel - glm::dvec2(region_.x, region_.y)) / scale() + glm::dvec2(viewport_.x, viewport_.y);
}

glm::dvec2 Slice::toPane(glm::dvec2 position) const {
    return (position - glm::dvec2(viewport_.x, viewport_.y)) * scale() + glm::dvec2(region_.x, region_.y);
}

glm::dvec2 Slice::cornerOf(glm::i64vec2 tile) const { return tile * (glm::i64vec2(tiles_.x, tiles_.y) + grid_.gap); }

glm::dvec2 Slice::positionOf(const Index& element) const {
    std::int64_t tile = 0;
    for (const std::size_t axis : subject_->reading.tiled)
        tile = tile * subject_->frame->tensor.shape[axis] + element[axis];
    glm::dvec2 position = cornerOf({tile % grid_.columns, tile / grid_.columns});
    for (const int i : {0, 1}) {
        const std::int64_t stored = axes_[i] ? element[*axes_[i]] : 0;
        position[i] += static_cast<double>(order_.flips[i] ? tiles_[i] - 1 - stored : stored);
    }
    return position;
}

Index Slice::elementOf(glm::i64vec2 tile, glm::i64vec2 texel) const {
    Index element = subject_->reading.position;
    for (const int i : {0, 1}) {
        if (axes_[i]) element[*axes_[i]] = order_.flips[i] ? tiles_[i] - 1 - texel[i] : texel[i];
    }
    const std::vector<std::size_t>& tiled = subject_->reading.tiled;
    if (tiled.size() == 1) element[tiled.front()] = tile.y * grid_.columns + tile.x;
    if (tiled.size() == 2) element[tiled.front()] = tile.y, element[tiled.back()] = tile.x;
    return element;
}

std::optional<Index> Slice::elementUnder(glm::dvec2 pixel) const {
    const glm::dvec2 position = toPicture(glm::floor(pixel) + 0.5);
    if (position.x < 0 || position.y < 0) return std::nullopt;
    const glm::i64vec2 period = glm::i64vec2(tiles_.x, tiles_.y) + grid_.gap;
    const glm::i64vec2 tile = glm::i64vec2(position) / period;
    const glm::i64vec2 texel = glm::i64vec2(position) % period;
    if (tile.x >= grid_.columns || tile.y * grid_.columns + tile.x >= tiles_.z || texel.x >= tiles_.x ||
        texel.y >= tiles_.y)
        return std::nullopt;
    return elementOf(tile, texel);
}

std::pair<glm::i64vec2, glm::i64vec2> Slice::spanInView() const {
    const glm::dvec2 topLeft(region_.x, region_.y);
    const glm::dvec2 bottomRight = topLeft + glm::dvec2(region_.width, region_.height);
    const glm::dvec2 counts(grid_.columns, grid_.rowsFor(tiles_.z));
    const glm::dvec2 period = cornerOf({1, 1});
    return {glm::clamp(glm::floor(toPicture(topLeft) / period), glm::dvec2(0), counts),
            glm::clamp(glm::ceil(toPicture(bottomRight) / period), glm::dvec2(0), counts)};
}

std::vector<glm::i64vec2> Slice::tilesInView() const {
    std::vector<glm::i64vec2> tiles;
    const auto [first, end] = spanInView();
    for (glm::i64vec2 tile = first; tile.y < end.y; ++tile.y) {
        for (tile.x = first.x; tile.x < end.x && tile.y * grid_.columns + tile.x < tiles_.z; ++tile.x)
            tiles.push_back(tile);
    }
    return tiles;
}

std::pair<glm::dvec2, glm::dvec2> Slice::partInView(glm::i64vec2 tile) const {
    const auto inTile = [&](glm::dvec2 pixel) {
        return glm::clamp(toPicture(pixel) - cornerOf(tile), glm::dvec2(0), glm::dvec2(tiles_.x, tiles_.y));
    };
    return {inTile({region_.x, region_.y}), inTile({region_.x + region_.width, region_.y + region_.height})};
}

std::vector<Sight> Slice::sights() const {
    const Frame& frame = *subject_->frame;
    const glm::dvec2 size = glm::dvec2(tiles_.x, tiles_.y) * scale();
    const glm::dvec2 topLeft(region_.x, region_.y);
    const auto pixelFrom = [&](glm::dvec2 edge) {
        return glm::i64vec2(
            glm::clamp(glm::ceil(edge - 0.5), topLeft, topLeft + glm::dvec2(region_.width, region_.height)));
    };
    std::vector<Sight> sights;
    for (const glm::i64vec2 tile : tilesInView()) {
        const Index element = elementOf(tile, {0, 0});
        const glm::dvec2 corner = toPane(cornerOf(tile));
        glm::dmat4 place(0);
        for (const int i : {0, 1}) {
            place[order_.axes[i]][i] = order_.flips[i] ? -scale()[i] : scale()[i];
            place[3][i] = order_.flips[i] ? corner[i] + size[i] : corner[i];
        }
        const std::optional<std::size_t> normal = frame.axes.find(spaceAxes[order_.axes[2]]);
        place[order_.axes[2]][2] = place[3][3] = 1;
        place[3][2] = -0.5 - (normal ? static_cast<double>(element[*normal]) : 0);

        const glm::i64vec2 from = pixelFrom(corner);
        const glm::i64vec2 to = pixelFrom(corner + size);
        const Rect area{from.x, from.y, to.x - from.x, to.y - from.y};
        sights.push_back(
            {itemAt(frame, element), place, {tiles_.z > 1 ? area : region_, penWidthFor(subject_->em)}, area});
    }
    return sights;
}

Painting Slice::paintingOf(const Tensor& tensor, int channels) const {
    const auto strideOf = [&](std::optional<std::size_t> axis) { return axis ? tensor.strides[*axis] : 0; };
    const auto along = [&](int i) { return order_.flips[i] ? -strideOf(axes_[i]) : strideOf(axes_[i]); };
    const std::vector<std::size_t>& tiled = subject_->reading.tiled;
    const Strides strides{along(0), along(1), tiled.empty() ? 0 : strideOf(tiled.back()),
                          channels > 1 ? strideOf(subject_->reading.axes.find("c")) : sizeOf(tensor.type)};
    const View view{
        addressOf(tensor, elementOf({0, 0}, {0, 0})), tensor.type, tiles_, channels, strides, tensor.memory};
    Painting painting{view, {}, viewport_, region_, grid_};
    if (tiled.size() == 2) painting.grid.rowStride = strideOf(tiled.front());
    return painting;
}

Painting Slice::painting(const Display& display) const {
    const Frame& frame = *subject_->frame;
    const std::vector<std::int64_t>& chosen = subject_->reading.channels;
    // Grey with alpha that is ignored must not turn into red and green.
    const bool greyAlone = frame.alpha && frame.channels() == 2 && display.alpha == Alpha::opaque;
    const int channels = !chosen.empty() ? static_cast<int>(chosen.size()) : greyAlone ? 1 : frame.view().channels;

    const std::optional<std::size_t> axis = frame.axes.find("c");
    Painting painting =
        paintingOf(chosen.size() == 1 ? narrowed(frame.tensor, *axis, chosen[0]) : frame.tensor, channels);
    if (const std::int64_t stride = painting.view.strides.channel; chosen.size() == 3)
        painting.channelOffsets = {chosen[0] * stride, chosen[1] * stride, chosen[2] * stride};
    painting.display = display;
    painting.showsPeaks = subject_->error.has_value();
    if (usesLookupTable(*subject_)) painting.lookupTable = static_cast<const Rgba8*>(frame.lookupColours.get());
    return painting;
}

void Slice::paint(Painting samples, const LabelStyle& style, const Target& target, Rect pane,
                  cudaStream_t stream) const {
    samples.region = {pane.x + region_.x, pane.y + region_.y, region_.width, region_.height};
    engineFor(samples.view.memory).render(samples, target, stream);
    if (!subject_->labels) return;
    Painting labels = paintingOf(subject_->labels->ids, 1);
    labels.region = samples.region;
    volumeEngineFor(labels.view.memory).overlay(labels, subject_->labels->styled(style), target, stream);
}

std::int64_t Slice::labelUnder(glm::dvec2 pixel, cudaStream_t stream) const {
    const std::optional<Index> element = subject_->labels && contains(pixel) ? elementUnder(pixel) : std::nullopt;
    return element ? subject_->labels->idAt(*element, stream) : 0;
}

std::string Slice::sides() const {
    std::string sides;
    for (int i = 0; i < 4 && subject_->frame->orientation; ++i) {
        std::array<double, 3> direction = subject_->frame->orientation->axes[order_.axes[i / 2]];
        for (double& part : direction) part = (i % 2 == 0) != order_.flips[i / 2] ? -part : part;
        sides += sideOf(direction);
    }
    return sides;
}

}  // namespace cuscope::viewer
