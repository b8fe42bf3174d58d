#pragma once

#include <cuscope/display.hpp>
#include <cuscope/error.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/src/measures.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope::viewer {

/// How a source is shown when it is compared. The first four are in the order of `Metric`.
enum class CompareMode { signedError, absolute, squared, relative, sideBySide };
constexpr std::array<std::string_view, 5> compareModeNames{"signed", "absolute", "squared", "relative", "side-by-side"};

/// How a source with several slices is shown. A batch of images has `slice` and `grid`; a volume has all.
enum class Mode { slice, mpr, mip, volume, iso, drr, grid };
constexpr std::array<std::string_view, 7> modeNames{"slice", "mpr", "mip", "volume", "iso", "drr", "grid"};

constexpr bool castsRays(Mode mode) { return mode >= Mode::mip && mode <= Mode::drr; }

inline std::vector<std::string_view> colormapNames() {
    std::vector<std::string_view> names;
    for (const ColormapRow& row : colormapTable()) names.push_back(row.name);
    return names;
}

/// A pan and zoom that the user chose.
struct Camera {
    glm::dvec2 centre;  ///< The texel position in the middle of a pane.
    double zoom;        ///< Pixels a texel.
    Extent picture;     ///< A picture of another size is fitted instead.

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// The pan and zoom that three planes share.
struct Focus {
    glm::dvec3 centre{0.5};  ///< 0 to 1 along each stored axis.
    double magnification = 1;

    friend bool operator==(const Focus&, const Focus&) = default;
};

/// The set-up of a radiograph, in millimetres. What is unset follows from the volume and the canvas.
struct Radiography {
    std::optional<float> distance;
    std::optional<float> pitch;
    std::optional<glm::vec3> position;
    glm::vec3 degrees{0};
    float magnification = 1;  ///< Divides the pitch.
    bool hounsfield = false;

    /// The distance, then the pitch.
    void setLengths(std::span<const float> lengths) {
        if (!(lengths[0] > 0 && lengths[1] > 0)) throw InputError("a radiograph's distance and pitch must be above 0");
        distance = lengths[0];
        pitch = lengths[1];
    }

    /// The position, then the degrees.
    void setPose(std::span<const float> pose) {
        position = {pose[0], pose[1], pose[2]};
        degrees = {pose[3], pose[4], pose[5]};
    }

    /// Whoever sets any of this wants a radiograph.
    Mode impliedMode() const { return *this == Radiography{} ? Mode::slice : Mode::drr; }

    friend bool operator==(const Radiography&, const Radiography&) = default;
};

/// An eye that circles a scene of radius 1.
struct Orbit {
    float yaw = 0.5f;  ///< Radians.
    float pitch = 0.4f;
    float distance = 3.4f;

    friend bool operator==(const Orbit&, const Orbit&) = default;
};

/// What a cloud is framed by.
struct Ball {
    glm::dvec3 centre{0};
    double radius = 1;

    friend bool operator==(const Ball&, const Ball&) = default;
};

/// The power of ten that gives a grid of some cells across a ball.
inline double gridStepFor(const Ball& ball) { return std::pow(10.0, std::floor(std::log10(ball.radius / 2))); }

constexpr std::array<std::string_view, 6> upNames{"+z", "-y", "+y", "-z", "+x", "-x"};
constexpr std::array<std::string_view, 4> pointColourNames{"RGB", "intensity", "height", "distance"};
constexpr int largestPoint = 16;

/// How points are shown. What is unset follows from the source.
struct CloudState {
    std::optional<Ball> ball;  ///< Playback holds it still.
    Orbit orbit;
    glm::vec3 pan{0};  ///< In radii.
    std::optional<int> up;
    std::optional<int> size;
    std::optional<PointColour> colour;
    std::optional<bool> eyeDome;
    bool guides = true;
    bool flat = false;  ///< A depth image is shown as one.

    friend bool operator==(const CloudState&, const CloudState&) = default;
};

/// All that decides the picture, apart from the sources. Commands change it, and drawing only reads it.
struct ViewState {
    std::size_t current = 0;
    std::optional<std::size_t> reference;
    CompareMode compareMode = CompareMode::absolute;

    Mode mode = Mode::slice;
    std::array<std::optional<std::int64_t>, 3> position;  ///< Unset: a volume's middle, or a batch's first image.
    int axis = 2;                                         ///< The stored axis that a volume is sliced across.
    std::optional<std::int64_t> slice;                    ///< Stands in for the position along that axis.
    bool squareTexels = false;     ///< Ignore the spacing, for values that are written as they are.
    std::int64_t item = 0;         ///< Of a batch of volumes.
    std::optional<int> channel;    ///< Unset: all.
    std::optional<Camera> camera;  ///< Unset: fit.
    Focus focus;
    Orbit orbit;  ///< Of a volume, or the demo.
    Radiography radiography;
    CloudState cloud;

    std::optional<std::size_t> labels;
    float labelOpacity = 0.35f;
    bool labelOutlines = true;
    bool showLabels = true;

    std::optional<Range> range;  ///< Unset: the source's default.
    bool rangeLocked = false;    ///< The range stays when the source changes.
    float exposure = 0;
    float offset = 0;
    float gamma = 1;
    std::optional<Colormap> colormap;  ///< Unset: diverging for a signed error, else the source's or grey.

    bool playing = false;
    double demoSeconds = 0;

    friend bool operator==(const ViewState&, const ViewState&) = default;
};

}  // namespace cuscope::viewer
