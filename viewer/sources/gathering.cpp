#include "viewer/sources/gathering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

/// A frame's tensor with the axes of the whole, and where it goes there.
struct Piece {
    Tensor tensor;
    Index origin;
};

Piece pieceOf(int rank, const Frame& frame, bool isShard) {
    if (isShard) return {frame.tensor, frame.shard.value().origin};
    Piece piece{frame.tensor, Index(frame.tensor.shape.size() + 1)};
    piece.tensor.shape.insert(piece.tensor.shape.begin(), 1);
    piece.tensor.strides.insert(piece.tensor.strides.begin(), 0);
    piece.origin.front() = rank;
    return piece;
}

void requireAlike(const std::map<int, FramePtr>& ofRanks) {
    const auto& [firstRank, first] = *ofRanks.begin();
    for (const auto& [rank, frame] : ofRanks) {
        const Tensor& own = frame->tensor;
        if (own.type != first->tensor.type || own.shape.size() != first->tensor.shape.size()) {
            throw InputError(fmt::format("rank {} has {}, and rank {} has {}", firstRank, describeShape(first->tensor),
                                         rank, describeShape(own)));
        }
        if (own.memory != first->tensor.memory) throw MachineError("the frames of the ranks do not all fit the GPU");
    }
}

void fillWithZeros(const Tensor& tensor, cudaStream_t stream) {
    constexpr std::array<std::byte, 16> zeros{};
    const std::shared_ptr<const void> zero = copyTo(tensor.memory, zeros, stream);
    copyInto({zero.get(), tensor.type, tensor.shape, Index(tensor.shape.size()), tensor.memory}, tensor, stream);
}

}  // namespace

bool areShards(const std::map<int, FramePtr>& ofRanks) {
    const std::optional<Shard>& first = ofRanks.begin()->second->shard;
    return first && std::ranges::all_of(ofRanks, [&](const auto& entry) {
               return entry.second->shard && entry.second->shard->whole == first->whole;
           });
}

FramePtr gathered(const std::map<int, FramePtr>& ofRanks, Axes axes, std::int64_t limit, cudaStream_t stream) {
    requireAlike(ofRanks);
    const Frame& first = *ofRanks.begin()->second;
    const bool isSharded = areShards(ofRanks);
    if (!isSharded) axes.names.insert(axes.names.begin(), axes.find("rank") ? "process" : "rank");

    // Ranks that hold the same shard are replicas.
    std::map<Index, Tensor> pieces;
    Index shape = isSharded ? first.shard.value().whole : Index(axes.names.size());
    for (const auto& [rank, frame] : ofRanks) {
        auto [tensor, origin] = pieceOf(rank, *frame, isSharded);
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] = std::max(shape[axis], origin[axis] + tensor.shape[axis]);
        pieces.try_emplace(std::move(origin), std::move(tensor));
    }
    Part like{.tensor = packedTensor(first.tensor.data, first.tensor.type, shape, first.tensor.memory), .plain = true};
    validate(like.tensor);
    if (packedBytes(like.tensor) > limit) throw InputError("together, the ranks do not fit within --memory-budget");

    Part whole = allocateLike(like, like.tensor.type).first;
    whole.guessed = isSharded && first.guessed;
    whole.axes = whole.guessed ? guessAxes(whole.tensor) : std::move(axes);
    whole.alpha = first.alpha && whole.channels() == first.channels() && whole.kind() == first.kind();
    whole.range = first.range;
    whole.colormap = first.colormap;
    whole.spacing = first.spacing;

    std::int64_t held = 0;
    for (const auto& [origin, tensor] : pieces) held += elementCount(tensor);
    if (held != elementCount(whole.tensor)) {
        fillWithZeros(whole.tensor, stream);
        whole.note = "Where no rank has sent an element, it is shown as 0. ";
    }
    for (const auto& [origin, tensor] : pieces) {
        Tensor place = whole.tensor;
        place.data = addressOf(whole.tensor, origin);
        place.shape = tensor.shape;
        if (elementCount(tensor) > 0) copyInto(tensor, place, stream);
    }

    std::set<std::int64_t> steps;
    for (const auto& [rank, frame] : ofRanks) steps.insert(frame->stamp.value_or(Stamp{}).step);
    if (steps.size() > 1)
        whole.note += fmt::format("The ranks are at steps {} to {}.", *steps.begin(), *steps.rbegin());
    const auto frame = std::make_shared<Frame>(measure(std::move(whole), stream));
    frame->stamp = first.stamp;
    frame->arrival = first.arrival;
    return frame;
}

}  // namespace cuscope::viewer
