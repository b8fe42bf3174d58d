#include "viewer/sources/live_content.hpp"

#include <functional>
#include <vector>

#include "interop/src/view_rules.hpp"
#include "viewer/io/array_reading.hpp"
#include "viewer/sources/depth.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

using Measure = std::function<Content(io::Decoded)>;

Content assemble(const live::Frame& frame, const std::shared_ptr<const void>& storage, const Measure& measured,
                 cudaStream_t stream) {
    const SourceOptions& options = frame.options;
    const auto decodedOf = [&](const TensorReading& part) {
        io::Decoded decoded = io::decodedOf(part);
        decoded.storage = storage;
        decoded.spacing = options.spacing;
        return decoded;
    };

    io::Decoded samples = decodedOf(frame.samples);
    samples.range = options.range;
    if (options.alpha != Alpha::automatic && samples.kind != Kind::points) {
        samples.alpha = options.alpha != Alpha::opaque && samples.view.channels % 2 == 0;
        samples.premultiplied = options.alpha == Alpha::premultiplied;
    }
    Content content = measured(std::move(samples));
    const auto stamp = [&, now = std::chrono::steady_clock::now()] {
        content.arrival = now;
        content.colormap = options.colormap;
    };
    stamp();
    if (options.intrinsics) {
        content = unprojected(std::make_shared<Content>(content), {*options.intrinsics, options.depthScale}, stream);
        stamp();
    }

    if (frame.labels) content.labels = std::make_shared<Content>(measured(decodedOf(*frame.labels)));
    if (frame.colours && content.depth) {
        content.image = std::make_shared<Content>(measured(decodedOf(*frame.colours)));
    } else if (frame.colours && content.view.size.x > 0) {
        io::Decoded row = decodedOf(*frame.colours);
        row.kind = Kind::image;
        const Content colours = measured(std::move(row));
        if (colours.view.memory == content.view.memory)
            content.colours = coloursFor(content.view.size, colours, stream);
    }
    return content;
}

Content measuredInPlace(const live::Frame& frame, const std::shared_ptr<const void>& storage, cudaStream_t stream) {
    return assemble(
        frame, storage, [stream](io::Decoded part) { return measure(std::move(part), stream); }, stream);
}

/// Points `part` at a packed copy of its samples.
std::shared_ptr<void> keep(TensorReading& part, cudaStream_t stream) {
    const View from = part.view;
    if (from.size.x == 0) return nullptr;
    const std::int64_t bytes = packedBytes(from);
    std::shared_ptr<void> copy = engineFor(from.memory).allocate(part.items * bytes);
    live::pack(part, copy.get(), stream);
    part.view = View::packed(copy.get(), from.type, from.size, from.channels, from.memory);
    part.itemStride = bytes;
    return copy;
}

}  // namespace

std::shared_ptr<const Content> contentOf(const live::Frame& frame, const std::shared_ptr<const void>& storage,
                                         const Backend& backend) {
    const Measure measured = [&backend](io::Decoded part) { return prepare(std::move(part), backend); };
    return std::make_shared<Content>(assemble(frame, storage, measured, backend.enter()));
}

std::shared_ptr<const Content> borrow(const live::Frame& frame, cudaStream_t stream) {
    // What is derived from samples is kept for as long as their storage is the same, so each frame has its own.
    const auto lent = std::make_shared<const live::Frame>(frame);
    const auto content = std::make_shared<Content>(measuredInPlace(frame, lent, stream));
    content->lent = lent;
    return content;
}

std::shared_ptr<const Content> kept(std::shared_ptr<const Content> content, cudaStream_t stream) {
    if (!content->lent) return content;
    live::Frame frame = *content->lent;
    const auto copies = std::make_shared<std::vector<std::shared_ptr<void>>>(1, keep(frame.samples, stream));
    if (frame.labels) copies->push_back(keep(*frame.labels, stream));
    if (frame.colours) copies->push_back(keep(*frame.colours, stream));
    return std::make_shared<Content>(measuredInPlace(frame, copies, stream));
}

}  // namespace cuscope::viewer
