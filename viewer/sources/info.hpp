#pragma once

#include <string>

#include "viewer/sources/comparison.hpp"

namespace cuscope::viewer {

/// What --info gives beyond the figures.
struct InfoRequest {
    std::vector<Index> places;          ///< Each is X,Y or X,Y,Z or an index of texels.
    std::optional<std::int64_t> slice;  ///< The Z of a place that has none.
    std::vector<Index> elements;
    std::optional<Index> trapped{};  ///< The element that has sprung a trap, if this frame did.

    std::optional<Rect> region{};                    ///< The figures cover only this, of every slice.
    std::optional<std::array<Extent, 2>> profile{};  ///< The texels at the ends of a line.
    std::optional<Tolerance> tolerance{};            ///< In place of the frame's own.
};

/// How a source differs from its reference, over all the parts that both have.
struct Differences {
    Difference total;
    double peak = 1;
    std::optional<Verdict> verdict{};  ///< Set if there is a tolerance. Only its count covers more than the first part.

    static Differences of(const Comparison& comparison) {
        return {comparison.difference(), comparison.peak(), comparison.verdict()};
    }
    void merge(const Differences& other);
};

/// Of the request's region, if it has one.
Comparison comparisonFor(const InfoRequest& request, const FramePtr& frame, const FramePtr& reference,
                         cudaStream_t stream);

/// These two take what --region and --profile do, and throw an InputError for another count of numbers.
Rect regionIn(const Index& numbers);
std::array<Extent, 2> profileIn(const Index& numbers);

/// Throws an InputError if the region or the profile reaches outside the frame.
void requireWithin(const Frame& frame, const InfoRequest& request);

/// The line of JSON that --info prints. Throws an InputError if a place or an element is outside the frame.
/// With no `differences`, it gives those from the frame's own reference, if it has one. `steps` is how many frames a
/// recording has of the source.
std::string infoOf(const std::string& name, const Frame& frame, const InfoRequest& request,
                   std::optional<Differences> differences, cudaStream_t stream, std::optional<std::int64_t> steps = {});

}  // namespace cuscope::viewer
