#pragma once

#include <cuscope/points.hpp>

#include <chrono>
#include <memory>
#include <string>

#include "kernels/src/engine.hpp"
#include "viewer/io/decoded.hpp"
#include "viewer/live/frame.hpp"

namespace cuscope::viewer {

constexpr std::array<std::string_view, 3> kindNames{"image", "volume", "points"};
constexpr std::array<std::string_view, 2> layoutNames{"hwc", "chw"};

/// A source's samples, where the back end wants them, and what is known about them. It never changes once made.
/// A batch of images is the slices of `view`, so only volumes have several `items`.
struct Content : io::Decoded, Measures {
    Range defaultRange;
    std::string note;

    /// Where points lie along each axis, without any strays that are far from all the rest.
    std::array<Range, 3> box;

    /// The image that points were made from, if they were.
    std::shared_ptr<const Content> depth;
    DepthCamera depthCamera;

    /// Only a live frame has these: when it came, and what came with it. `image` has the colours of its `depth`.
    std::optional<std::chrono::steady_clock::time_point> arrival;
    std::optional<Colormap> colormap;
    std::shared_ptr<const Content> labels;
    std::shared_ptr<const Content> image;

    /// Set if the samples are the caller's, who may change them between draws.
    std::shared_ptr<const live::Frame> lent;

    const Engine& engine() const { return engineFor(view.memory); }
    View item(std::int64_t index) const;
    std::int64_t batchSize() const { return kind == Kind::volume ? items : view.size.z; }
    std::int64_t bytes() const;
    std::int64_t nanCount() const;
    std::int64_t infCount() const;
    bool isScan() const { return kind == Kind::volume || orientation; }
    int colourChannels() const { return view.channels - (alpha ? 1 : 0); }

    /// As it looks before the user changes anything.
    Display plainDisplay() const;

    /// The finite minimum to maximum of one channel, or else of all colour channels. It is never empty.
    Range extremes(std::optional<int> channel = std::nullopt) const;
};

/// Measures samples where they are.
Content measure(io::Decoded decoded, cudaStream_t stream);

/// "1920x1080, 3 x f32".
std::string describeShape(const Content& content);

}  // namespace cuscope::viewer
