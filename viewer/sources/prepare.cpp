#include "viewer/sources/prepare.hpp"

#include <glm/gtc/matrix_access.hpp>

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "interop/src/text.hpp"
#include "kernels/src/layer_engine.hpp"
#include "viewer/base/attachments.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/live/gpu_budget.hpp"
#include "viewer/sources/cloud.hpp"
#include "viewer/sources/measurements.hpp"

namespace cuscope::viewer {
namespace {

/// NV12 becomes u8, and P010 u16 so that its ten bits survive.
template <class T>
void decodeVideo(Part& part, const VideoFrame& video, Type type) {
    const VideoDecoder decoder(video);
    const auto samples = std::make_shared<std::vector<T>>();
    samples->reserve(3 * video.size.count());
    for (std::int64_t y = 0; y < video.size.y; ++y) {
        for (std::int64_t x = 0; x < video.size.x; ++x) {
            const auto [r, g, b] = decoder.colour(x, y);
            for (const float value : {r, g, b}) {
                samples->push_back(
                    static_cast<T>(std::lrint(clamped(value, 0.f, 1.f) * std::numeric_limits<T>::max())));
            }
        }
    }
    part.tensor = packedTensor(samples->data(), type, {video.size.y, video.size.x, 3}, Memory::host);
    part.axes = Axes::parse("hwc");
    part.storage = samples;
}

/// Changes a part, and all that is attached to it.
template <class Change>
Part withAttachments(Part part, const Change& change) {
    for (const auto& [name, member] : attachments) {
        if (part.*member) part.*member = std::make_shared<Part>(change(*(part.*member)));
    }
    return change(std::move(part));
}

/// A face or an edge that names what is not there is never drawn, and the user is told.
void noteStrays(Frame& frame, const Attachment& indices, std::int64_t limit, std::string_view named,
                cudaStream_t stream) {
    const Tensor& all = (frame.*indices.member)->tensor;
    for (std::int64_t item = 0; item < all.shape.front() && elementCount(all) > 0; ++item) {
        const Tensor rows = permuted(narrowed(all, 0, item), std::array<std::size_t, 2>{1, 2});
        const auto [count, first] = layerEngineFor(all.memory).run(StraySearch{Numbers(rows), limit}, stream);
        if (count == 0) continue;
        frame.note += concat(frame.note.empty() ? "" : "; ", count, " of the ", indices.name, " point outside the ",
                             limit, ' ', named, ", and are not drawn: the first is number ", first);
        return;
    }
}

void readTransforms(Frame& frame, cudaStream_t stream) {
    Part onItsHost = frame;
    onItsHost.transform = std::make_shared<Part>(downloaded(*frame.transform, stream));
    const bool isShared = frame.transform->tensor.shape.front() == 1 && !detailsOf(frame).counts.contains("transform");
    for (std::int64_t item = 0; item < (isShared ? 1 : itemCount(frame)); ++item) {
        const Numbers rows(itemOf(onItsHost, &Part::transform, item));
        glm::dmat4 matrix(1);
        for (int i = 0; i < 4 * rows.rows(); ++i) matrix[i % 4][i / 4] = rows(i / 4, i % 4);
        if (glm::length(glm::row(matrix, 3) - glm::dvec4(0, 0, 0, 1)) < 1e-4 &&
            std::isnormal(glm::determinant(matrix))) {
            frame.transforms.push_back(matrix);
        } else {
            frame.transforms.emplace_back(1);
            frame.note = "a transform is left out: it must be finite and invertible, and its fourth row 0, 0, 0, 1";
        }
    }
}

void measureAttachments(Frame& frame, cudaStream_t stream) {
    if (frame.reference) {
        const Part& own = frame;
        frame.ownReference = std::make_shared<Frame>(measure({.tensor = own.reference->tensor,
                                                              .storage = own.reference->storage,
                                                              .axes = own.axes,
                                                              .guessed = own.guessed,
                                                              .index = own.index,
                                                              .alpha = own.alpha,
                                                              .premultiplied = own.premultiplied,
                                                              .range = own.range,
                                                              .colormap = own.colormap,
                                                              .spacing = own.spacing,
                                                              .plain = true},
                                                             stream));
    }
    if (frame.transform) readTransforms(frame, stream);
    if (frame.values) frame.valueRange = extremesOf(frame.values->tensor, stream);
    if (frame.faces) noteStrays(frame, {"faces", &Part::faces}, frame.length("p"), "vertices", stream);
    if (frame.edges && elementCount(frame.keypoints->tensor) > 0)
        noteStrays(frame, {"edges", &Part::edges}, frame.keypoints->tensor.shape[2], "keypoints", stream);
}

/// What is attached to a depth image goes with its points.
Frame pointsOf(Frame depthImage, cudaStream_t stream) {
    const PartPtr colours = std::exchange(depthImage.colours, nullptr);
    const DepthOptions depth = depthImage.depth.value();
    depthImage.colormap = depthImage.colormap.value_or(Colormap::turbo);
    depthImage.plain = false;
    const auto image = std::make_shared<Frame>(std::move(depthImage));
    Frame points = unprojected(image, depth, stream);
    if (colours) points.colourImage = std::make_shared<Frame>(measure(*colours, stream));
    for (const auto& [name, member] : layerAttachments) points.*member = std::exchange(image.get()->*member, nullptr);
    if (image->details) {
        Details details = *image->details;
        details.ticks.clear();
        points.details = std::make_shared<Details>(std::move(details));
    }
    return points;
}

Frame frameOf(Part part, cudaStream_t stream) {
    Frame frame = measure(std::move(part), stream);
    if (frame.kind() == Kind::points) packColours(frame, stream);
    frame.lookupColours = copyTo(frame.tensor.memory, std::as_bytes(std::span(frame.lookupTable)), stream);
    if (frame.depth) frame = pointsOf(std::move(frame), stream);
    measureAttachments(frame, stream);
    return frame;
}

void noteCpu(Frame& frame, std::string_view reason) {
    frame.note += concat(frame.note.empty() ? "" : ". ", "Shown by the CPU back end: ", reason);
}

constexpr std::string_view nearlyFull = "the GPU is nearly full";

/// It keeps its statistics. The points of a depth image cannot be moved.
Frame frameIn(Memory memory, Frame frame, cudaStream_t stream) {
    Part& part = frame;
    const auto upload = [&](Part each) { return movedTo(memory, std::move(each), stream); };
    part = memory == Memory::host ? downloaded(part, stream) : withAttachments(part, upload);
    frame.lookupColours = copyTo(memory, std::as_bytes(std::span(frame.lookupTable)), stream);
    if (!frame.ownReference) return frame;
    const auto reference = std::make_shared<Frame>(*frame.ownReference);
    reference->tensor = part.reference->tensor;
    reference->storage = part.reference->storage;
    frame.ownReference = reference;
    return frame;
}

}  // namespace

Part movedTo(Memory memory, Part part, cudaStream_t stream) {
    // Also an empty one moves, since its memory chooses the engine that reads what is attached to it.
    if (part.tensor.memory != Memory::host) return part;
    part.tensor.memory = memory;
    if (elementCount(part.tensor) == 0) return part;
    const ByteSpan span = byteSpan(part.tensor);
    const char* first = static_cast<const char*>(part.tensor.data) + span.offset;
    const Array moved =
        engineFor(memory).adopt({View::packed(first, Type::u8, {span.size}, 1, Memory::host), part.storage}, stream);
    part.tensor.data = static_cast<const char*>(moved.view.data) - span.offset;
    part.storage = moved.storage;
    return part;
}

std::shared_ptr<const void> copyTo(Memory memory, std::span<const std::byte> bytes, cudaStream_t stream) {
    if (bytes.empty()) return nullptr;
    const auto copy = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
    const Array moved = engineFor(memory).adopt(
        {View::packed(copy->data(), Type::u8, {std::ssize(bytes)}, 1, Memory::host), copy}, stream);
    return {moved.storage, moved.view.data};
}

Frame prepare(Part part, const Backend& backend) {
    if (const std::optional<VideoFrame> video = std::exchange(part.video, std::nullopt)) {
        if (video->encoding == VideoFrame::Encoding::nv12) {
            decodeVideo<std::uint8_t>(part, *video, Type::u8);
        } else {
            decodeVideo<std::uint16_t>(part, *video, Type::u16);
        }
    }
    try {
        const cudaStream_t stream = backend.enter();
        const auto move = [&](Part each) { return movedTo(backend.memory(), std::move(each), stream); };
        return frameOf(withAttachments(part, move), stream);
    } catch (const CudaError& error) {
        if (part.tensor.memory != Memory::host) throw;
        Frame frame = frameOf(std::move(part), nullptr);
        noteCpu(frame, error.what());
        return frame;
    }
}

Frame prepareLive(Part part, const Backend& backend) {
    const bool needsUpload = part.tensor.memory == Memory::host && backend.enter() != nullptr;
    if (!needsUpload || live::admitsToGpu(packedBytes(part))) return prepare(std::move(part), backend);
    Frame frame = prepare(std::move(part), Backend{});
    noteCpu(frame, nearlyFull);
    return frame;
}

Frame parked(Frame frame, cudaStream_t stream) {
    frame.isParked = true;
    return frameIn(Memory::host, std::move(frame), stream);
}

FramePtr unparked(const FramePtr& frame, const Backend& backend) {
    const auto result = std::make_shared<Frame>(*frame);
    try {
        const cudaStream_t stream = backend.enter();
        if (stream != nullptr && live::roomOnGpu() < frame->bytes()) throw MachineError(std::string(nearlyFull));
        *result = frameIn(backend.memory(), *frame, stream);
    } catch (const std::exception& error) {
        noteCpu(*result, error.what());
    }
    result->isParked = false;
    result->hostCopy = frame;
    return result;
}

Frame prepareParked(Part& part, const Backend& backend) {
    const cudaStream_t stream = backend.enter();
    const Part onDevice = std::exchange(part, downloaded(part, stream));
    if (part.depth) return prepareLive(part, backend);
    Frame frame = frameOf(onDevice, stream);
    frame.tensor = part.tensor;
    frame.storage = part.storage;
    // Measuring has replaced some, as when it packs colours.
    for (const auto& [name, member] : attachments) {
        if (frame.*member == onDevice.*member) frame.*member = part.*member;
    }
    return parked(std::move(frame), stream);
}

Frame borrow(const Part& part, cudaStream_t stream) {
    const auto gather = [&](Part each) {
        return movedTo(part.tensor.memory,
                       each.pieces.empty() ? std::move(each) : live::packedCopy(std::move(each), stream), stream);
    };
    Frame frame = frameOf(withAttachments(part, gather), stream);
    frame.lent = std::make_shared<Part>(part);
    return frame;
}

FramePtr arrived(Frame frame, std::optional<Stamp> stamp, std::string container) {
    frame.container = std::move(container);
    frame.arrival = std::chrono::steady_clock::now();
    frame.stamp = stamp;
    frame.plain = true;
    return std::make_shared<Frame>(std::move(frame));
}

FramePtr owned(FramePtr frame, cudaStream_t stream) {
    if (!frame->lent) return frame;
    const auto copy = [&](Part each) {
        return movedTo(frame->tensor.memory, live::packedCopy(std::move(each), stream), stream);
    };
    return arrived(frameOf(withAttachments(*frame->lent, copy), stream), frame->stamp);
}

Part downloaded(const Part& part, cudaStream_t stream) {
    return withAttachments(part, [&](Part each) {
        if (std::exchange(each.tensor.memory, Memory::host) == Memory::host) return each;
        if (elementCount(each.tensor) == 0) {
            // Its storage may be that of a whole frame, or a program's block.
            each.tensor.data = nullptr;
            each.storage.reset();
            return each;
        }
        const ByteSpan span = byteSpan(each.tensor);
        const char* first = static_cast<const char*>(each.tensor.data) + span.offset;
        const Array host = engineFor(Memory::device).probe(View::packed(first, Type::u8, {span.size}, 1), stream);
        each.tensor.data = static_cast<const char*>(host.view.data) - span.offset;
        each.storage = host.storage;
        return each;
    });
}

Part onHost(Part part, cudaStream_t stream) {
    return part.tensor.memory == Memory::host ? part : downloaded(live::packedCopy(std::move(part), stream), stream);
}

}  // namespace cuscope::viewer
