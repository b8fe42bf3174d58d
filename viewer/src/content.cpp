#include "viewer/src/content.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope::viewer {
namespace {

Statistics statisticsOf(const Content& content, cudaStream_t stream) {
    Statistics total = content.engine().statistics(content.item(0), stream);
    const std::int64_t texels = content.view.size.count();
    for (std::int64_t i = 1; i < content.items; ++i) {
        const Statistics next = content.engine().statistics(content.item(i), stream);
        for (int c = 0; c < content.view.channels; ++c) {
            ChannelStatistics& t = total[c];
            const ChannelStatistics& n = next[c];
            const auto before = static_cast<double>(i * texels - t.nan - t.inf);
            const auto added = static_cast<double>(texels - n.nan - n.inf);
            const double share = added / (before + added);
            const double mean = before == 0 ? n.mean : added == 0 ? t.mean : std::lerp(t.mean, n.mean, share);
            t = {std::fmin(t.min, n.min), std::fmax(t.max, n.max), mean, t.nan + n.nan, t.inf + n.inf};
        }
    }
    return total;
}

/// Both ends are NaN if no sample is finite.
Range boundsOf(const Statistics& statistics, int firstChannel, int channels) {
    Range bounds{statistics[firstChannel].min, statistics[firstChannel].max};
    for (int c = firstChannel; c < firstChannel + channels; ++c) {
        bounds = {std::fmin(bounds.lo, statistics[c].min), std::fmax(bounds.hi, statistics[c].max)};
    }
    return bounds;
}

Range defaultRangeOf(const Content& content) {
    if (content.range) return *content.range;
    const Type type = content.view.type;
    if (type == Type::boolean) return {0, 1};
    if (type == Type::u8) return {0, 255};
    if (type == Type::i8) return {-128, 127};
    if (type == Type::u16 && content.view.channels >= 3) return {0, 65535};
    const Range bounds = boundsOf(content.statistics, 0, content.colourChannels());
    return isFloat(type) && bounds.lo >= -0.1 && bounds.hi <= 1.1 ? Range{0, 1} : content.extremes();
}

/// The default range and the samples, except that a few bright outliers do not squeeze the rest into one bin.
Range histogramRangeOf(const Content& content) {
    const Range shown = content.defaultRange;
    const Range bounds = boundsOf(content.statistics, 0, content.colourChannels());
    const double reach = 3 * std::abs(shown.hi - shown.lo);
    const double lo = std::min(shown.lo, shown.hi);
    const double hi = std::max(shown.lo, shown.hi);
    return {std::max(std::fmin(bounds.lo, lo), lo - reach),
            std::min(std::fmax(bounds.hi, hi), hi + reach) + (isFloat(content.view.type) ? 0 : 1)};
}

/// NV12 becomes u8, and P010 u16 so that its ten bits survive.
template <class T>
void decodeVideo(io::Decoded& decoded, const VideoFrame& frame, Type type) {
    const VideoDecoder decoder(frame);
    const auto samples = std::make_shared<std::vector<T>>();
    samples->reserve(3 * frame.size.count());
    for (std::int64_t y = 0; y < frame.size.y; ++y) {
        for (std::int64_t x = 0; x < frame.size.x; ++x) {
            const auto [r, g, b] = decoder.colour(x, y);
            for (const float value : {r, g, b}) {
                samples->push_back(
                    static_cast<T>(std::lrint(clamped(value, 0.f, 1.f) * std::numeric_limits<T>::max())));
            }
        }
    }
    decoded.view = View::packed(samples->data(), type, frame.size, 3, Memory::host);
    decoded.storage = samples;
}

void moveTo(Memory memory, io::Decoded& decoded, cudaStream_t stream) {
    const std::int64_t reach = (decoded.items - 1) * decoded.itemStride;
    ByteSpan span = byteSpan(decoded.view);
    span = {span.offset + std::min<std::int64_t>(reach, 0), span.size + std::abs(reach)};
    const View bytes =
        View::packed(static_cast<const char*>(decoded.view.data) + span.offset, Type::u8, {span.size}, 1, Memory::host);
    const Array moved = engineFor(memory).adopt({bytes, decoded.storage}, stream);
    decoded.view.data = static_cast<const char*>(moved.view.data) - span.offset;
    decoded.view.memory = memory;
    decoded.storage = moved.storage;
}

}  // namespace

View Content::item(std::int64_t index) const {
    View result = view;
    result.data = static_cast<const char*>(view.data) + index * itemStride;
    return result;
}

std::int64_t Content::bytes() const { return items * packedBytes(view); }

std::int64_t Content::nanCount() const {
    return statistics[0].nan + statistics[1].nan + statistics[2].nan + statistics[3].nan;
}

std::int64_t Content::infCount() const {
    return statistics[0].inf + statistics[1].inf + statistics[2].inf + statistics[3].inf;
}

Range Content::extremes(std::optional<int> channel) const {
    const auto [lo, hi] = boundsOf(statistics, channel.value_or(0), channel ? 1 : colourChannels());
    if (lo < hi) return {lo, hi};
    return lo > 0 ? Range{0, lo} : lo < 0 ? Range{lo, 0} : Range{0, 1};
}

Content measure(io::Decoded decoded, cudaStream_t stream) {
    if (decoded.kind != io::Kind::volume && decoded.items > 1) {
        decoded.view.size.z = std::exchange(decoded.items, 1);
        decoded.view.strides.z = decoded.itemStride;
    }
    validate(decoded.view);
    Content content{std::move(decoded)};
    content.statistics = statisticsOf(content, stream);
    content.defaultRange = defaultRangeOf(content);
    content.histogramRange = histogramRangeOf(content);
    for (std::int64_t i = 0; i < content.items; ++i) {
        const Histogram item = content.engine().histogram(content.item(i), content.histogramRange, stream);
        for (std::size_t c = 0; c < item.size(); ++c) {
            for (int bin = 0; bin < histogramBins; ++bin) content.histogram[c][bin] += item[c][bin];
        }
    }
    return content;
}

std::shared_ptr<const Content> prepare(io::Decoded decoded, const Backend& backend) {
    if (const std::optional<VideoFrame> frame = std::exchange(decoded.video, std::nullopt)) {
        if (frame->encoding == VideoFrame::Encoding::nv12) {
            decodeVideo<std::uint8_t>(decoded, *frame, Type::u8);
        } else {
            decodeVideo<std::uint16_t>(decoded, *frame, Type::u16);
        }
    }
    const cudaStream_t stream = backend.enter();
    std::string note;
    try {
        moveTo(backend.memory(), decoded, stream);
    } catch (const CudaError& error) {
        note = fmt::format("Shown by the CPU back end: {}", error.what());
    }
    auto content = std::make_shared<Content>(measure(std::move(decoded), stream));
    content->note = std::move(note);
    return content;
}

std::string describeShape(const Content& content) {
    const View& view = content.view;
    const bool volume = content.kind == io::Kind::volume;
    const std::int64_t batch = content.batchSize();
    const std::string size = content.kind == io::Kind::points ? fmt::format("{} points", view.size.x)
                             : volume                         ? concat(view.size)
                                                              : concat(Extent{view.size.x, view.size.y});
    return fmt::format("{}{}, {} x {}", batch > 1 ? fmt::format("{} of ", batch) : "", size, view.channels,
                       nameOf(view.type));
}

}  // namespace cuscope::viewer
