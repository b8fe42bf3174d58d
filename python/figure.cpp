#include "python/figure.hpp"

#include "interop/src/text.hpp"
#include "kernels/src/tone.hpp"
#include "viewer/base/names.hpp"
#include "viewer/session/embedded_session.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::python {
namespace {

using viewer::brief;

std::string captionOf(const viewer::Layer& layer, const Tensor& tensor) {
    const viewer::Frame& frame = *layer.subject().frame;
    std::string caption = viewer::describeShape(tensor);
    if (const Range bounds = frame.bounds(); bounds.lo <= bounds.hi)
        caption += concat(layer.subject().error ? ", errors" : ", values", " from ", brief(bounds.lo, bounds), " to ",
                          brief(bounds.hi, bounds));
    if (frame.nanCount() > 0) caption += concat(", ", frame.nanCount(), " NaN");
    if (frame.infCount() > 0) caption += concat(", ", frame.infCount(), " infinite");
    return caption;
}

ColourBar barOf(const viewer::Layer& layer) {
    const viewer::Subject& subject = layer.subject();
    const Tone tone(layer.display(), usesLookupTable(subject) ? subject.frame->lookupTable.data() : nullptr);
    std::array<Rgba8, 256> colours{};
    for (std::size_t level = 0; level < colours.size(); ++level)
        colours[level] = tone.colour(static_cast<float>(level), 0, 0, 1, 255);
    const Range visible = visibleRange(layer.display());
    return {viewer::snapshotOf({View::packed(colours.data(), Type::u8, {256, 1}, 4, Memory::host), nullptr}),
            {brief(visible.lo, visible), brief(visible.hi, visible)}};
}

}  // namespace

Figure figureOf(viewer::Session& session, const Tensor& tensor) {
    Snapshot pixels = viewer::snapshotOf(viewer::paintWithoutGl(session));
    if (session.grouping != viewer::Grouping::single) return {std::move(pixels)};
    const viewer::Layer& layer = *session.layer();
    return {std::move(pixels), captionOf(layer, tensor),
            layer.mapsValues() ? std::optional(barOf(layer)) : std::nullopt};
}

}  // namespace cuscope::python
