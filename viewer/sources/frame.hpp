#pragma once

#include <glm/mat4x4.hpp>

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/src/engine.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "viewer/base/part.hpp"
#include "viewer/base/stamp.hpp"

namespace cuscope::viewer {

constexpr std::array<std::string_view, 3> kindNames{"image", "volume", "points"};
constexpr std::array<std::string_view, 2> layoutNames{"hwc", "chw"};

struct Frame;
using FramePtr = std::shared_ptr<const Frame>;

/// A source's tensor at one time, where the back end wants it, with its statistics. It never changes once it is made.
/// The `colours` of its points are packed bytes of shape (P, 3).
struct Frame : Part {
    std::vector<ChannelStatistics> statistics;  ///< For each channel. Those of complex numbers are of their magnitudes.
    Histogram histogram{};                      ///< With more than four channels, the first has them all.

    Range nominalRange;  ///< Black and white, as the format, the type or the usual 0 to 1 has them.
    Range defaultRange;  ///< The same, unless that would leave the picture blank.

    std::shared_ptr<const void> lookupColours;  ///< The lookup table, in the tensor's memory.
    std::vector<std::string> otherParts;        ///< The keys of the other tensors of an ordinary file.

    /// Where points lie along each axis, without any strays that are far from all the rest.
    std::array<Range, 3> box;

    Range valueRange;                    ///< Of the attached values.
    std::vector<glm::dmat4> transforms;  ///< The attached ones: none, one, or one for each item.

    FramePtr ownReference;  ///< The attached reference, measured.

    /// The name of the call, if the tensor was an entry of a dict or a list.
    std::string container;

    /// The image that points were made from, if they were, and the colours that came with it.
    FramePtr depthImage;
    DepthCamera depthCamera;
    FramePtr colourImage;

    std::optional<std::chrono::steady_clock::time_point> arrival;  ///< Of the newest frame of a live source.
    std::optional<Stamp> stamp;                                    ///< Of a frame that a program sent or recorded.

    /// It was moved to the host to spare the GPU while it was not on screen, and goes back when it is.
    bool isParked = false;
    FramePtr hostCopy;  ///< Of one that has come back: the parked frame, which can take its place again.

    /// Set if the elements are a caller's, who may change them between draws.
    std::shared_ptr<const Part> lent;

    const Engine& engine() const { return engineFor(tensor.memory); }
    bool isEmpty() const { return elementCount(tensor) == 0; }
    bool isScan() const { return kind() == Kind::volume || orientation; }

    glm::dmat4 transformOf(std::int64_t item) const;

    /// The memory that the viewer holds for it.
    std::int64_t bytes() const;
    std::int64_t nanCount() const;
    std::int64_t infCount() const;

    /// How many of the first four channels are not alpha.
    int colourChannels() const { return static_cast<int>(std::min<std::int64_t>(channels(), 4)) - (alpha ? 1 : 0); }

    /// How it looks as the colours of something else.
    Display nominalDisplay() const;

    /// The finite minimum and maximum of some channels, by default the colours. Both are NaN if there are none.
    Range bounds(std::vector<std::int64_t> ofChannels = {}) const;

    /// The same as a range to show, which is never empty.
    Range extremes(std::vector<std::int64_t> ofChannels = {}) const;
};

/// Measures a part where it lies.
Frame measure(Part part, cudaStream_t stream);

/// A part with the axes and the place in space of `like`, and room for packed elements of another type.
std::pair<Part, void*> allocateLike(const Part& like, Type type);

/// Throws an InputError if the axes do not fit. What was known of those that change, such as their spacing, is dropped.
void assignAxes(Part& part, const Axes& axes);

/// The same elements with other axes, measured again if the channels are others.
FramePtr withAxes(const FramePtr& frame, const Axes& axes, cudaStream_t stream);

/// A frame of complex numbers as one of real ones.
FramePtr complexPartOf(const Frame& frame, ComplexPart part, cudaStream_t stream);

/// "(1080, 1920, 3) f32".
std::string describeShape(const Tensor& tensor);

}  // namespace cuscope::viewer
