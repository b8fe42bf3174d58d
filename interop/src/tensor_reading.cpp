#include "interop/src/tensor_reading.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <string_view>

#include "interop/src/tensor.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

/// One way to read an array. Its axes, outermost first, are N for the items of a batch, D, H and W for depth, height
/// and width, P for points, and C for channels or coordinates.
struct Reading {
    Kind kind;
    std::string_view axes;
    std::optional<Layout> layout;
    bool onRequest = false;  ///< Taken only if its kind is asked for.
};

/// The first that fits is taken.
constexpr std::array<Reading, 16> readings{{
    {Kind::image, "W"},
    {Kind::points, "PC", Layout::hwc},
    {Kind::points, "CP", Layout::chw, true},
    {Kind::image, "HW"},
    {Kind::image, "HWC", Layout::hwc},
    {Kind::image, "CHW", Layout::chw},
    {Kind::volume, "DHW"},
    {Kind::image, "NHW"},
    {Kind::points, "NPC", Layout::hwc, true},
    {Kind::image, "NHWC", Layout::hwc},
    {Kind::image, "NCHW", Layout::chw},
    {Kind::volume, "DHWC", Layout::hwc},
    {Kind::volume, "NDHW"},
    {Kind::volume, "CDHW", Layout::chw},
    {Kind::volume, "NDHWC", Layout::hwc, true},
    {Kind::volume, "NCDHW", Layout::chw, true},
}};

struct Axis {
    std::int64_t length = 1;
    std::int64_t stride = 0;
};

/// A reading names an array's last axes. One that the reading or the array lacks has length 1.
Axis axisOf(const Tensor& array, const Reading& reading, char letter) {
    const std::size_t place = reading.axes.find(letter);
    if (place == std::string_view::npos || reading.axes.size() - place > array.shape.size()) return {};
    const std::size_t index = array.shape.size() - (reading.axes.size() - place);
    return {array.shape[index], strideOf(array, index)};
}

struct Request {
    std::optional<Kind> kind;
    std::optional<Layout> layout;

    bool allows(const Reading& reading) const {
        return (kind ? reading.kind == *kind : !reading.onRequest) && (!layout || reading.layout == layout);
    }
};

bool fits(const Tensor& array, const Reading& reading, const Request& request) {
    const std::int64_t channels = axisOf(array, reading, 'C').length;
    if (!request.allows(reading) || channels > 4) return false;
    if (reading.kind != Kind::points) return true;
    // Unless points are asked for, a small array is more likely a matrix, and a layout speaks of an image.
    return channels >= 3 && (request.kind || (!request.layout && axisOf(array, reading, 'P').length > 4));
}

const Reading* firstFit(const Tensor& array, const Request& request, std::size_t fewestAxes, std::size_t mostAxes) {
    for (const Reading& reading : readings) {
        const std::size_t rank = reading.axes.size();
        if (rank >= fewestAxes && rank <= mostAxes && fits(array, reading, request)) return &reading;
    }
    return nullptr;
}

[[noreturn]] void throwUnreadable(const Tensor& array, const Request& request) {
    std::string accepted;
    for (const Reading& reading : readings) {
        if (request.allows(reading)) accepted += concat(accepted.empty() ? "" : ", ", reading.axes);
    }
    throw InputError(concat("an array of shape ", shapeText(array), " cannot be read",
                            request.kind || request.layout ? " as the kind and layout asked for" : "",
                            ": after leading axes of length 1, the shapes accepted are ", accepted, ", with C ",
                            request.kind == Kind::points ? "3 or 4" : "at most 4",
                            " (N items, C channels, D slices, H rows, W columns, P points)"));
}

const Reading& choose(const Tensor& array, const Request& request) {
    const auto firstLong = std::ranges::find_if(array.shape, [](std::int64_t length) { return length > 1; });
    const std::size_t rank = array.shape.end() - firstLong;

    // A request may need leading axes of length 1 that would otherwise be dropped.
    const Reading* reading = firstFit(array, request, rank, array.shape.size());
    // With too few axes for channels a layout has nothing to say, and a volume is a single slice.
    if (reading == nullptr && rank <= 2) reading = firstFit(array, {request.kind}, rank, 3);
    if (reading == nullptr) throwUnreadable(array, request);
    return *reading;
}

bool isEmptyCloud(const Tensor& array) {
    return array.shape.size() == 2 && array.shape[0] == 0 && (array.shape[1] == 3 || array.shape[1] == 4);
}

}  // namespace

std::int64_t strideOf(const Tensor& array, std::size_t axis) {
    if (array.strides.size() == array.shape.size()) return array.strides[axis];
    if (!array.strides.empty()) throw InputError("an array needs one stride for each axis");
    std::int64_t stride = sizeOf(array.type);
    for (std::size_t inner = axis + 1; inner < array.shape.size(); ++inner) stride *= array.shape[inner];
    return stride;
}

TensorReading readTensor(const Tensor& array, std::optional<Kind> kind, std::optional<Layout> layout) {
    const bool emptyCloud = isEmptyCloud(array) && kind.value_or(Kind::points) == Kind::points;
    if (!emptyCloud && std::ranges::any_of(array.shape, [](std::int64_t length) { return length < 1; })) {
        throw InputError(concat("an array of shape ", shapeText(array), " is empty: it holds no samples"));
    }
    const Reading& reading = choose(array, emptyCloud ? Request{Kind::points} : Request{kind, layout});
    const bool points = reading.kind == Kind::points;
    const Axis x = axisOf(array, reading, points ? 'P' : 'W');
    const Axis y = axisOf(array, reading, 'H');
    const Axis z = axisOf(array, reading, 'D');
    const Axis channels = axisOf(array, reading, 'C');
    const Axis items = axisOf(array, reading, 'N');
    const std::string_view meaning = !points ? reading.axes : items.length > 1 ? "a batch of points" : "points";

    return {.kind = reading.kind,
            .view = {.data = array.data,
                     .type = array.type,
                     .size = {x.length, y.length, z.length},
                     .channels = static_cast<int>(channels.length),
                     .strides = {x.stride, y.stride, z.stride, channels.stride},
                     .memory = array.memory},
            .items = items.length,
            .itemStride = items.stride,
            .text = (shapeText(array) + " as ").append(meaning)};
}

}  // namespace cuscope
