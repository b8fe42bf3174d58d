#pragma once

#include <glm/glm.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/src/tensor_kernels.hpp"
#include "viewer/base/style.hpp"
#include "viewer/sources/source.hpp"

namespace cuscope::viewer {

/// How a tensor is drawn. Anything can be a slice or a plot, and a grid if it has an axis to tile.
/// The other modes need a volume.
enum class Mode { slice, mpr, mip, volume, iso, drr, grid, plot };
constexpr std::array<std::string_view, 8> modeNames{"slice", "mpr", "mip", "volume", "iso", "drr", "grid", "plot"};

constexpr bool castsRays(Mode mode) { return mode >= Mode::mip && mode <= Mode::drr; }
constexpr bool needsVolume(Mode mode) { return mode == Mode::mpr || castsRays(mode); }

constexpr std::array<std::string_view, 5> complexPartNames{"magnitude", "log-magnitude", "phase", "real", "imaginary"};

/// Paired keys go round a cycle of the first `count` indices or enumerators.
template <class T>
T cycled(T value, std::int64_t step, std::size_t count) {
    const auto length = static_cast<std::int64_t>(count);
    return static_cast<T>(((static_cast<std::int64_t>(value) + step) % length + length) % length);
}

/// A pan and zoom of a flat picture.
struct Camera {
    glm::dvec2 centre;  ///< The texel position in the middle of the pane.
    double zoom;        ///< Pixels a texel.
    Extent picture;     ///< A picture of another size is fitted instead, unless it is in a linked pane.
    double fit = 1;     ///< The zoom at which all of that picture is in view.

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// The pan and zoom that three planes share.
struct PlanesCamera {
    glm::dvec3 centre{0.5};  ///< 0 to 1 along each stored axis.
    double magnification = 1;

    friend bool operator==(const PlanesCamera&, const PlanesCamera&) = default;
};

/// An eye that circles a scene of radius 1.
struct Orbit {
    float yaw = 0.5f;  ///< Radians.
    float pitch = 0.4f;
    float distance = 3.4f;

    /// A drag of this many heights of the pane.
    void turn(glm::vec2 heights) {
        yaw -= 4 * heights.x;
        pitch = glm::clamp(pitch + 4 * heights.y, -1.55f, 1.55f);
    }
    void zoom(double factor, float nearest = 0.3f) {
        distance = glm::clamp(distance / static_cast<float>(factor), nearest, 20.f);
    }

    friend bool operator==(const Orbit&, const Orbit&) = default;
};

/// The set-up of a radiograph, in millimetres. What is unset follows from the volume and the pane.
struct Radiography {
    std::optional<float> distance;
    std::optional<float> pitch;
    std::optional<glm::vec3> position;
    glm::vec3 degrees{0};
    float magnification = 1;  ///< Divides the pitch.
    bool hounsfield = false;

    friend bool operator==(const Radiography&, const Radiography&) = default;
};

struct BoundingSphere {
    glm::dvec3 centre{0};
    double radius = 1;

    friend bool operator==(const BoundingSphere&, const BoundingSphere&) = default;
};

/// The part of the world that a cloud's camera circles. It stays put while the cloud moves.
struct CloudFraming {
    BoundingSphere sphere;
    std::array<Range, 3> box;  ///< The grid lies under it.
    SourceId source = 0;       ///< The last one that was shown in it. A number below 0 stands for several together.

    friend bool operator==(const CloudFraming&, const CloudFraming&) = default;
};

constexpr std::array<std::string_view, 6> upNames{"+z", "-y", "+y", "-z", "+x", "-x"};
constexpr std::array<std::string_view, 6> pointColourNames{"RGB", "intensity", "height", "distance", "values", "plain"};
constexpr int largestPoint = 16;

/// How points are shown. What is unset follows from the source.
struct CloudState {
    std::optional<CloudFraming> framing;
    Orbit orbit;
    glm::vec3 pan{0};  ///< In radii.
    std::optional<int> up;
    std::optional<int> size;
    std::optional<PointColour> colour;
    std::optional<bool> eyeDome;
    std::optional<bool> splats;  ///< Whether a GPU draws them with the CUDA rasterizer, and not as GL_POINTS.
    bool guides = true;
    bool flat = false;  ///< A depth image is shown as one.

    friend bool operator==(const CloudState&, const CloudState&) = default;
};

/// How values become colours. What is unset follows from the source.
struct DisplayState {
    std::optional<Range> range;
    bool rangeLocked = false;          ///< The range stays when the source changes.
    std::optional<Range> percentiles;  ///< With no range, it runs between these.
    bool rangePerTile = false;
    bool logarithmic = false;
    float exposure = 0;
    float offset = 0;
    float gamma = 1;
    std::optional<Colormap> colormap;
    std::optional<bool> asLabels;        ///< Each whole number has a colour of its own.
    std::vector<std::int64_t> channels;  ///< None for all, one, or those that are red, green and blue.

    /// What is shown now has other units.
    void releaseRange() {
        if (!rangeLocked) range.reset();
    }

    friend bool operator==(const DisplayState&, const DisplayState&) = default;
};

/// A texel or a point that the user has chosen. It outlasts the frame, and means the same in a linked pane.
struct Spot {
    std::map<std::string, std::int64_t, std::less<>> index;  ///< By the axis's name.
    SourceId source = 0;                                     ///< Of a point, among several clouds.

    friend bool operator==(const Spot&, const Spot&) = default;
};

/// What a drag with the left button measures, if anything.
enum class Tool { none, line, rectangle };
constexpr std::array<std::string_view, 3> toolNames{"off", "line", "region"};

struct Measurement {
    Tool tool = Tool::none;
    std::optional<std::array<Spot, 2>> ends;

    friend bool operator==(const Measurement&, const Measurement&) = default;
};

/// All that decides a pane's picture, apart from its tensors. Actions change it, and drawing only reads it.
/// It carries over from source to source, as far as it applies.
struct PaneState {
    std::optional<Mode> mode;
    std::map<std::string, std::int64_t, std::less<>> index;  ///< By the axis's name. Those in space hold the crosshair.
    std::optional<int> across;                               ///< A volume is sliced across x, y or z.
    std::optional<std::int64_t> slice;                       ///< Stands in for the index along the axis of slices.
    std::optional<ComplexPart> complexPart;
    bool radiological = false;  ///< A scan is turned as radiologists look at it, and not shown as it is stored.
    bool squareTexels = false;  ///< Ignore the spacing, for values that are written as they are.

    std::optional<Camera> camera;  ///< Unset: fit.
    PlanesCamera planes;
    Orbit orbit;  ///< Of a volume, or the demo.
    Radiography radiography;
    CloudState cloud;
    DisplayState display;

    float labelOpacity = 0.35f;
    bool labelOutlines = true;
    bool showLabels = true;
    Style style;             ///< Where it says nothing, the source's own holds.
    bool showLayers = true;  ///< Boxes, heat and the like.
    Measurement measurement;
    double seconds = 0;  ///< Of the demo.

    void setMode(Mode next) {
        // A radiograph has other units than its volume.
        if ((mode == Mode::drr) != (next == Mode::drr)) display.releaseRange();
        mode = next;
    }

    friend bool operator==(const PaneState&, const PaneState&) = default;
};

}  // namespace cuscope::viewer
