#include "viewer/session/pane.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/src/layer_engine.hpp"
#include "viewer/base/details.hpp"
#include "viewer/sources/comparison.hpp"

namespace cuscope::viewer {
namespace {

/// A spectrum's peak would leave all the rest black.
ComplexPart usualPartOf(const Frame& numbers) {
    const ChannelStatistics& magnitudes = numbers.statistics.front();
    return magnitudes.max > 20 * magnitudes.mean ? ComplexPart::logMagnitude : ComplexPart::magnitude;
}

/// The edges of the histogram's bins that hold two percentiles, if they are far enough apart to be of use. Exact ones
/// take a trip to the GPU, which interrupts the watched program at every frame.
std::optional<Range> roughPercentiles(const Frame& frame, Range percents) {
    constexpr int fewestBins = 16;
    const Histogram& histogram = frame.histogram;
    std::vector<std::int64_t> upTo(histogram.bins);
    for (int c = 0; c < (frame.channels() > 4 ? 1 : frame.colourChannels()); ++c) {
        for (int bin = 0; bin < histogram.bins; ++bin) upTo[bin] += histogram.counts[c][bin];
    }
    std::partial_sum(upTo.begin(), upTo.end(), upTo.begin());
    const double onePercent = static_cast<double>(upTo.back()) / 100;
    const auto first = std::ranges::upper_bound(upTo, std::llround(percents.lo * onePercent)) - upTo.begin();
    const auto last = std::ranges::lower_bound(upTo, std::llround(percents.hi * onePercent)) - upTo.begin();
    if (last - first < fewestBins) return std::nullopt;

    const auto edge = [&](std::ptrdiff_t bin) { return histogram.edge(static_cast<double>(bin)); };
    return Range{std::max(edge(first), frame.bounds().lo), std::min(edge(last + 1), frame.bounds().hi)};
}

/// Puts a measurement, and a volume's crosshair and plane, where the leader has its own, whatever their grids.
void matchPlaces(PaneState& state, const Subject& leader, const Frame& frame) {
    const Frame& led = *leader.frame;
    std::optional<std::array<Spot, 2>>& ends = state.measurement.ends;
    if (frame.kind() != led.kind() || frame.kind() == Kind::points || frame.isEmpty() || led.isEmpty()) {
        if (frame.view().size != led.view().size) ends.reset();
        return;
    }
    const glm::dmat4 between = texelsBetween(led, frame);
    const auto match = [&](decltype(state.index)& index) {
        glm::dvec4 place(0.5, 0.5, 0.5, 1);
        for (int i = 0; i < 3; ++i) {
            const std::optional<std::size_t> axis = led.axes.find(spaceAxes[i]);
            const auto given = index.find(spaceAxes[i]);
            if (axis)
                place[i] += static_cast<double>(given != index.end() ? given->second : leader.reading.position[*axis]);
        }
        place = glm::clamp(between * place, 0.0, 0x1p36);
        for (int i = 0; i < 3; ++i) index[std::string(spaceAxes[i])] = static_cast<std::int64_t>(place[i]);
    };
    if (ends && ends->front().index.contains("w")) {
        for (Spot& end : *ends) match(end.index);
    }
    if (frame.kind() != Kind::volume) return;
    // The leader's reading has kept its crosshair within the volume, which its state may not have.
    for (const std::string_view name : spaceAxes) state.index.erase(std::string(name));
    match(state.index);
    const glm::dvec3 normal = glm::abs(glm::dvec3(between[leader.reading.plane.axes[2]])) *
                              glm::dvec3(frame.spacing[0], frame.spacing[1], frame.spacing[2]);
    state.across = normal.x > std::max(normal.y, normal.z) ? 0 : normal.y > normal.z ? 1 : 2;
}

}  // namespace

Arrangement Pane::arrangementFor(const Content& content, const Setting& setting) const {
    const Frame& frame = *content.frame;
    if (setting.leader != nullptr && setting.link == Link::all) {
        const bool alike = setting.leader->layer()->subject().frame->tensor.shape == frame.tensor.shape;
        return alike ? setting.leader->arrangement() : Arrangement{frame.axes};
    }
    // A live source may have changed its rank since.
    if (setting.chosen != nullptr && setting.chosen->axes.names.size() == frame.tensor.shape.size())
        return *setting.chosen;
    // Whoever asks for a slice, or for a mode of volumes, means the volume that was read.
    const bool wantsVolume = state.slice || !content.company.empty() || needsVolume(state.mode.value_or(Mode::slice));
    if (!setting.firstViews || (wantsVolume && frame.kind() == Kind::volume)) return {frame.axes};
    return usefulArrangement(setting.arrangedAs != nullptr ? *setting.arrangedAs : frame);
}

void Pane::read(Subject& subject, const Setting& setting, cudaStream_t stream) {
    arrangement_ = arrangementFor(subject, setting);
    FramePtr& frame = subject.frame;
    frame = rearranged_.get({frame, arrangement_.axes}, [&] { return withAxes(frame, arrangement_.axes, stream); });
    if (FramePtr& annotated = subject.annotated) {
        subject.style = subject.style.over(detailsOf(*annotated).style);
        // Boxes and the like mean nothing once the user has made other axes the picture's.
        if (annotated->axes != frame->axes || annotated->tensor.memory != frame->tensor.memory) annotated.reset();
    }
    if (frame->isEmpty() && frame->kind() != Kind::points)
        throw InputError("an array of shape " + shapeText(frame->tensor) + " is empty: it holds no samples");

    subject.title = subject.error == Metric::tolerance ? "wrong" : subject.error ? "error" : "";
    if (isComplex(frame->tensor.type)) {
        const ComplexPart part = *(subject.state.complexPart = state.complexPart.value_or(usualPartOf(*frame)));
        if (subject.probed.empty()) subject.probed.emplace_back("", frame->tensor);
        subject.title = wordFor(part, complexPartNames);
        frame = realPart_.get({frame, part}, [&] { return complexPartOf(*frame, part, stream); });
    } else {
        subject.state.complexPart.reset();
        realPart_.reset();
    }

    // A comparison that fails opens at its worst element, and so do the panes that follow it.
    const Subject& guide = setting.leader != nullptr ? setting.leader->layer()->subject() : subject;
    const bool isAlike = guide.worst && guide.frame->tensor.shape == frame->tensor.shape;
    subject.reading = Reading::of(*frame, arrangement_, state, isAlike ? guide.worst : subject.worst);
    // An error that lies only in a channel past the third would be a black picture.
    if (std::vector<std::int64_t>& channels = subject.reading.channels; subject.error && channels.empty()) {
        const auto differs = [](const ChannelStatistics& c) { return c.min != 0 || c.max != 0; };
        const std::int64_t first = std::ranges::find_if(frame->statistics, differs) - frame->statistics.begin();
        if (first >= 3 && first < frame->channels()) channels = {first};
    }
    if (setting.firstViews) subject.look = usefulLook(*frame, subject.reading);
    if (subject.look.plot && subject.reading.channels.size() == 3) subject.reading.channels.resize(1);
    fitRange(subject, setting.firstViews, stream);
}

void Pane::fitRange(Subject& subject, bool firstViews, cudaStream_t stream) {
    const Frame& frame = *subject.frame;
    const std::vector<std::int64_t>& channels = subject.reading.channels;
    // Many channels are seldom on one scale.
    const bool ownScale = frame.channels() > 4 && !frame.range && (firstViews || !channels.empty());
    subject.fitted = ownScale ? frame.extremes(channels) : frame.defaultRange;
    if (subject.error && frame.kind() == Kind::volume && !outerAxesOf(frame).empty() &&
        subject.reading.mode != Mode::plot) {
        // Each volume of a batch shows its own error, however small that is beside the others'.
        Part item = frame;
        for (const std::size_t axis : outerAxesOf(frame)) {
            if (!subject.reading.isTiled(axis))
                item.tensor = narrowed(item.tensor, axis, subject.reading.position[axis]);
        }
        subject.fitted = itemError_.get({subject.frame, item.tensor.data, item.tensor.shape},
                                        [&] { return errorRange(measure(item, stream).statistics, *subject.error); });
    } else {
        itemError_.reset();
    }
    subject.isFixed = state.display.percentiles || (subject.arrival && frame.range && !subject.error);

    const std::optional<Range> percents =
        state.display.percentiles ? state.display.percentiles : subject.look.percentiles;
    if (!percents || state.display.range || subject.linkedDisplay || frame.kind() == Kind::points)
        return percentiles_.reset();
    const auto findExact = [&] {
        const std::optional<std::size_t> axis = frame.axes.find("c");
        if (channels.size() == 1) return percentiles(narrowed(frame.tensor, *axis, channels[0]), *percents, stream);
        return percentiles(frame.alpha ? narrowed(frame.tensor, *axis, 0, frame.colourChannels()) : frame.tensor,
                           *percents, stream);
    };
    const bool mayBeRough = subject.arrival && !state.display.percentiles && channels.empty();
    const std::optional<Range> rough = mayBeRough ? roughPercentiles(frame, *percents) : std::nullopt;
    const Range found = rough ? *rough : percentiles_.get({subject.frame, *percents, channels}, findExact);
    // Unless percentiles were asked for, they clip values only where that shows much more of the rest.
    const Range all = frame.extremes(channels);
    const bool helps = state.display.percentiles || found.hi - found.lo < 0.7 * (all.hi - all.lo);
    subject.fitted = found.lo < found.hi && helps ? found : all;
}

void Pane::follow(const Pane& leader, const Frame* frame) {
    const PaneState own = std::exchange(state, leader.state);
    state.display = own.display;
    state.complexPart = own.complexPart;
    state.cloud.colour = own.cloud.colour;
    state.cloud.size = own.cloud.size;
    if (frame != nullptr && leader.layer_ && leader.layer_->subject().frame)
        matchPlaces(state, leader.layer_->subject(), *frame);
}

void Pane::link(Subject& subject, const Setting& setting) {
    const Layer& leader = *setting.leader->layer();
    PaneState led = setting.leader->state;
    leader.lead(led);
    if (setting.link == Link::all) {
        state = led;
        state.complexPart = leader.subject().state.complexPart;
        subject.linkedDisplay = setting.ownDisplay.value_or(leader.display());
        if (setting.ownDisplay) state.display = {};
        subject.state = state;
        return;
    }
    follow(*setting.leader, subject.frame.get());
    if (setting.isGuest) state.cloud.up = led.cloud.up;
    subject.state = state;
    if (setting.link != Link::viewAndRange || !leader.mapsValues()) return;
    if (subject.error.has_value() != leader.subject().error.has_value()) return;  // An error has a scale of its own.
    subject.state.display = led.display;
    subject.state.display.range = leader.range();
    subject.state.display.colormap = leader.display().colormap;
}

void Pane::layOut(Content content, const Setting& setting, cudaStream_t stream) {
    region_ = setting.region;
    guests_.clear();
    cutout_.reset();
    Subject subject{std::move(content)};
    subject.state = state;
    if (setting.leader != nullptr) link(subject, setting);
    subject.style = state.style;
    subject.size = {region_.width, region_.height};
    subject.em = setting.em;
    subject.isLinked = setting.isLinked;
    subject.isGuest = setting.isGuest;
    if (subject.frame) read(subject, setting, stream);

    if (const LayerKind* kind = &kindFor(subject); std::exchange(kind_, kind) != kind) layer_ = kind->make();
    layer_->layOut(std::move(subject));
    layer_->remember(state);

    const Subject& s = layer_->subject();
    Appearance appearance{s.frame,         s.labels ? s.labels->part : nullptr,
                          s.colourImage,   s.annotated,
                          s.company,       state,
                          s.state.display, s.reading,
                          region_,         s.em,
                          layer_->range()};
    if (appearance_ == appearance) return;
    appearance_ = std::move(appearance);
    layer_->markChanged();
    version_ = newVersion();
}

void Pane::host(std::vector<Pane*> guests, std::optional<Cutout> cutout) {
    std::vector<Layer*> layers;
    for (const Pane* guest : guests) layers.push_back(guest->layer_.get());
    if (!cutout) layer_->setGuests(std::move(layers));
    guests_ = std::move(guests);
    cutout_ = cutout;
}

std::uint64_t Pane::version() const {
    std::uint64_t latest = version_;
    for (const Pane* guest : guests_) latest = std::max(latest, guest->version_);
    return latest;
}

void Pane::prepare(Drawing drawing, std::optional<glm::dvec2> cursor, cudaStream_t stream) {
    overlay_ = {};
    if (!layer_) return;
    // Two pictures can be cut together only if kernels paint both.
    drawing.withGl &= !cutout_ && isDrawn();
    const bool hasNewCutout = std::exchange(drawnCutout_, cutout_) != cutout_;
    if (layer_->prepare(drawing, cursor, stream) || hasNewCutout) {
        appearance_->range = layer_->range();
        version_ = newVersion();
    }
    if (layer_->subject().em > 0) layer_->annotate(overlay_, cursor, stream);
}

void Pane::paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const {
    layer_->paint(target, region, background, stream);
    if (!cutout_) return;
    const Rect whole{0, 0, region.width, region.height};
    auto* pixels = guestPixels_.reserve<Rgba8>(region.width * region.height, target.memory);
    guests_.front()->paint(Target(pixels, {region.width, region.height}, target.memory), whole, background, stream);
    layerEngineFor(target.memory).tint(CutoutTint{{pixels, region.width}, *cutout_}, target, region, whole, stream);
}

void Pane::clear(Rect region) {
    region_ = region;
    kind_ = nullptr;
    layer_.reset();
    overlay_ = {};
    appearance_.reset();
    guests_.clear();
    cutout_.reset();
    guestPixels_ = {};
    rearranged_.reset();
    realPart_.reset();
    percentiles_.reset();
    itemError_.reset();
}

std::optional<glm::dvec2> Pane::local(std::optional<glm::dvec2> position) const {
    if (!position || !isInside(*position, region_)) return std::nullopt;
    return *position - glm::dvec2(region_.x, region_.y);
}

}  // namespace cuscope::viewer
