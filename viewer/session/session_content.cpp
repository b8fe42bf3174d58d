// What a source gives its pane to show: its frame or its error, with labels and colours.
#include <cstdlib>

#include "viewer/session/session.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

/// Work on a live frame is never left to the background, since the next frame would come before its picture.
bool isLive(const Frame& frame) { return frame.arrival || frame.lent; }

}  // namespace

FramePtr Session::companion(SourceId id) {
    if (id == 0) return nullptr;
    if (!library[id].frame && !problem) problem = library[id].failure;
    return library[id].isParked() ? nullptr : library[id].frame;
}

FramePtr Session::colourImageOf(const Source& source) {
    const FramePtr& depthImage = source.frame->depthImage;
    FramePtr image = source.frame->colourImage ? source.frame->colourImage : companion(library.coloursOf(source.id));
    if (!depthImage || !image) return nullptr;
    const Extent depth = depthImage->view().size;
    const Extent colours = image->view().size;
    if (image->kind() != Kind::image || stackAxisOf(*image) ||
        std::abs(colours.x * depth.y - colours.y * depth.x) > colours.x)
        throw InputError("the colour image must be registered with the depth image, and so have its proportions");
    if (image->tensor.memory != depthImage->tensor.memory)
        throw MachineError("the depth and the colours do not both fit the GPU");
    return image;
}

std::optional<Labels> Session::labelsOf(const Source& source, Memos& memos) {
    const PartPtr ids = source.frame->labels ? source.frame->labels : companion(labels);
    if (!ids || !pane().state.showLabels) return std::nullopt;
    const std::string& whyNot = memos.labelChecks.get(ids, [&] { return whyNotLabels(*ids, stream); });
    if (!whyNot.empty()) {
        problem = Failure::of(InputError(whyNot), (source.frame->labels ? source : library[labels]).subject());
        return std::nullopt;
    }
    const auto& placed = memos.placedLabels.get({ids, source.frame}, [&]() -> std::variant<Labels, std::string> {
        try {
            return placeLabels(ids, *source.frame, stream);
        } catch (const InputError& error) {
            return error.what();
        }
    });
    if (const auto* why = std::get_if<std::string>(&placed)) throw InputError(*why);
    return std::get<Labels>(placed);
}

Metric Session::metricFor(const Content& content) const {
    const auto arranged = chosenArrangements.find(content.source);
    const Kind kind = arranged != chosenArrangements.end() ? arranged->second.axes.kind : content.frame->kind();
    const std::optional<Mode> mode = pane().state.mode;
    // Rays that keep the largest value, or pass through small ones, would hide every negative error.
    const bool favoursLarge = kind == Kind::volume && (grouping == Grouping::together || mode == Mode::mip ||
                                                       mode == Mode::volume || mode == Mode::iso);
    const CompareMode chosen = compareModeOf(content.source);
    const bool isAbsolute = chosen >= CompareMode::sideBySide || (chosen == CompareMode::signedError && favoursLarge);
    return isAbsolute ? Metric::absolute : static_cast<Metric>(chosen);
}

void Session::showError(Content& content, const Content& other, const Memos::ComparisonPtr& compared, Memos& memos) {
    const bool isCloud = content.frame->kind() == Kind::points;
    if ((isCloud && !compared->verdict()) || content.frame->isEmpty()) return;
    std::optional<Memos::ShownError>& shown = memos.shownError;
    if (!memos.isWaiting) {
        const Metric metric = metricFor(content);
        const FramePtr* error = memos.errors.get({compared, metric}, content.background, stream,
                                                 [=](cudaStream_t in) { return compared->error(metric, in); });
        memos.isWaiting = error == nullptr;
        if (error != nullptr) shown = {{content.frame, other.frame}, compared, metric, *error};
    }
    if (!shown) return;
    content.frame = shown->frame;
    content.error = shown->metric;
    content.referenceName = other.name;
    content.worst = compared->worst();
    if (content.labels && (isCloud || content.labels->ids.memory != content.frame->tensor.memory))
        content.labels.reset();
}

std::optional<Content> Session::compare(Content& content, Memos& memos, bool mayBePair) {
    const SourceId id = referenceOf(content.source);
    if (id == 0 && reference != 0 && library[content.source].file.role == Role::picture &&
        library[reference].file.role == Role::reference)
        throw InputError("the reference has no part of this name");
    const FramePtr other = id != 0 ? companion(id) : content.frame->ownReference;
    if (!other) return std::nullopt;
    if (isLive(*other)) content.background = nullptr;
    std::optional<Memos::ShownError>& shown = memos.shownError;
    if (shown && (shown->of != std::pair(content.frame, other) || content.background == nullptr)) shown.reset();

    const bool isPair = compareMode >= CompareMode::sideBySide && mayBePair;
    const bool clouds = content.frame->kind() == Kind::points && other->kind() == Kind::points;
    const bool isCut = isPair && compareMode != CompareMode::sideBySide;
    if (isCut && content.frame->tensor.memory != other->tensor.memory)
        throw MachineError("the source and the reference are not in one memory");
    Content beside{.source = id != 0 ? id : content.source,
                   .name = id != 0 ? library[id].name : "its reference",
                   .frame = other,
                   .colourImage = other->colourImage,
                   .annotated = other,
                   .arrival = other->arrival,
                   .background = content.background};
    // Two clouds can be looked at together whatever their sizes, and two pictures can be laid over each other.
    if (isPair && clouds && content.frame->tensor.shape != other->tensor.shape) return beside;
    std::shared_ptr<const Comparison> compared;
    try {
        const auto make = [value = content.frame, other, given = tolerance](cudaStream_t in) {
            return std::make_shared<const Comparison>(value, other, in, given);
        };
        const auto* made = memos.comparisons.get({content.frame, other, tolerance}, content.background, stream, make);
        memos.isWaiting = made == nullptr;
        if (memos.isWaiting && (isPair || !shown)) return std::nullopt;
        compared = memos.isWaiting ? shown.value().comparison : *made;
    } catch (const InputError& error) {
        if (!isCut) throw;
        // Laid over each other by their extents, two scans would look misregistered.
        if (content.frame->orientation && other->orientation)
            throw InputError(std::string(error.what()) + "; --heat places a scan on another grid");
        return beside;
    }
    if (content.source == current) comparison = compared;
    content.probed = beside.probed = {{"source", content.frame->tensor}, {"reference", compared->reference()->tensor}};
    if (!isPair) {
        showError(content, beside, compared, memos);
        return std::nullopt;
    }

    // The reference shows no labels but its own, which are turned as it is.
    beside.frame = compared->reference();
    if (other->tensor.shape != beside.frame->tensor.shape) beside.annotated.reset();
    if (other->labels && pane().state.showLabels) {
        beside.labels = memos.labelsOfReference.get(other, [&] { return placeLabels(other->labels, *other, stream); });
        Part ids = *other;
        ids.tensor = beside.labels->ids;
        beside.labels->ids = alignedTo(*content.frame, ids, Fit::exact);
    }
    return beside;
}

/// Labels, colours or a comparison that fail leave the source on screen, with the reason.
Session::Contents Session::contentsOf(const Source& source, Memos& memos, bool mayBePair) {
    const FramePtr& frame = source.frame;
    Contents contents{
        .own = {.source = source.id, .name = source.name, .frame = frame, .annotated = frame, .playing = playing},
        .arrangedAs = frame.get()};
    if (!frame) return contents;
    Content& own = contents.own;
    own.arrival = frame->arrival;
    own.background = !playing && !isLive(*frame) && Background::isNeededFor(*frame) ? background : nullptr;
    memos.isWaiting = false;
    if (library.history().hasSeveralSteps(source.track))
        own.history = [this, track = source.track](int columns) { return library.history().overview(track, columns); };

    attempt(source.id, [&] { own.colourImage = colourImageOf(source); });
    if (frame->depthImage && pane().state.cloud.flat && grouping != Grouping::together) {
        own.frame = own.annotated = frame->depthImage;
        contents.arrangedAs = nullptr;
        if (own.colourImage && mayBePair) {
            contents.beside = {.source = source.id, .frame = own.colourImage};
            contents.besideDisplay = own.colourImage->nominalDisplay();
        }
    } else {
        attempt(source.id, [&] { own.labels = labelsOf(source, memos); });
        attempt(source.id, [&] { contents.beside = compare(own, memos, mayBePair); });
        if (own.frame->kind() != frame->kind()) contents.arrangedAs = nullptr;
    }
    if (!own.labels && !problem) memos.labelChecks.reset();
    if (!own.labels && !problem) memos.placedLabels.reset();
    if (!contents.beside || !contents.beside->labels) memos.labelsOfReference.reset();
    if (!own.error) memos.shownError.reset();
    if (!own.error && (!memos.isWaiting || own.probed.empty())) memos.errors.reset();
    if (own.probed.empty() && !memos.isWaiting) memos.comparisons.reset();
    return contents;
}

}  // namespace cuscope::viewer
