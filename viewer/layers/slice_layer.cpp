#include "viewer/layers/slice_layer.hpp"

namespace cuscope::viewer {

void SliceLayer::frame() {
    slices_ = cut();
    tops_.layOut(subject());
}

bool SliceLayer::prepare(const Drawing&, std::optional<glm::dvec2> cursor, cudaStream_t stream) {
    tops_.prepare(stream);
    legend_.prepare(subject(), stream);
    measurer_.prepare(subject(), stream);
    const std::int64_t id = cursor ? sliceAt(cursor).labelUnder(*cursor, stream) : 0;
    return std::exchange(highlighted_, id) != id;
}

const Slice& SliceLayer::sliceAt(std::optional<glm::dvec2> pixel) const {
    const auto found =
        std::ranges::find_if(slices_, [&](const Slice& slice) { return pixel && slice.contains(*pixel); });
    return found != slices_.end() ? *found : slices_.front();
}

LabelStyle SliceLayer::labelStyle() const {
    return {subject().state.labelOpacity, subject().state.labelOutlines ? 1 : 0, highlighted_};
}

std::vector<Sight> SliceLayer::sights() const {
    std::vector<Sight> all;
    for (const Slice& slice : slices_) {
        if (!tops_.areEmpty()) std::ranges::copy(slice.sights(), std::back_inserter(all));
    }
    return all;
}

void SliceLayer::paintTopLayers(const Target& target, Rect region, cudaStream_t stream) const {
    tops_.paint(sights(), target, region, stream);
}

void SliceLayer::annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const {
    // The colours of a photograph stand for themselves.
    const bool isOneChannel = subject().frame->colourChannels() == 1 || subject().reading.channels.size() == 1;
    const bool hasOneRange = !subject().state.display.rangePerTile || subject().reading.tiled.empty();
    if (mapsValues() && hasOneRange && (isOneChannel || display().colormap != Colormap::grey))
        overlay.colourBars.push_back(colourBar());
    legend_.addTo(overlay);
    tops_.annotate(sights(), overlay, cursor, stream);
    for (const Slice& slice : slices_) slice.annotate(overlay, cursor, stream);
    measurer_.annotate(subject(), slices_, overlay);
}

std::optional<Spot> SliceLayer::spotAt(glm::dvec2 pixel, cudaStream_t) const {
    const std::optional<Index> element = sliceAt(pixel).elementUnder(pixel);
    if (!element) return std::nullopt;
    const Reading& reading = subject().reading;
    Spot spot;
    for (std::size_t axis = 0; axis < element->size(); ++axis) {
        if (reading.axes.isIndex(axis) ? reading.isTiled(axis) : reading.axes.names[axis] != "c")
            spot.index[reading.axes.names[axis]] = (*element)[axis];
    }
    return spot;
}

}  // namespace cuscope::viewer
