#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

constexpr int floatBytes = 4;

/// The usual numbers of floats a point, with the likeliest first.
constexpr std::array<int, 5> widths{4, 5, 3, 6, 7};

/// Blocks from all over the file, each of which starts at a point whatever the width.
std::vector<float> sampleFloats(Input& input) {
    constexpr std::int64_t block = 4 * 5 * 3 * 7;
    const std::int64_t floats = input.size() / floatBytes;
    const std::int64_t step = block * std::max<std::int64_t>(floats / block / 32, 1);
    std::vector<float> sample;
    for (std::int64_t start = 0; start < floats; start += step) {
        input.seek(start * floatBytes);
        for (std::int64_t i = std::min(block, floats - start); i > 0; --i) {
            sample.push_back(std::bit_cast<float>(input.little(floatBytes)));
        }
    }
    input.seek(0);
    return sample;
}

/// The share of the variance of `values` that lies between `width` columns. At a wrong width every column is a
/// mixture of the true ones, so they are more alike.
double varianceBetweenColumns(const std::vector<double>& values, int width) {
    std::vector<double> sums(width);
    std::vector<double> counts(width);
    double mean = 0;
    for (const double value : values) mean += value;
    mean /= static_cast<double>(values.size());
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        sums[i % width] += values[i] - mean;
        ++counts[i % width];
        total += (values[i] - mean) * (values[i] - mean);
    }
    double between = 0;
    for (int column = 0; column < width; ++column) between += sums[column] * sums[column] / counts[column];
    return total > 1e-9 ? between / total : 0;
}

/// The width at which the columns differ in magnitude and sign, if they do so by far more than chance.
std::optional<int> evidentWidth(const std::vector<float>& sample) {
    constexpr std::size_t fewestFloats = 40;
    if (sample.size() < fewestFloats) return std::nullopt;
    std::vector<double> magnitudes;
    std::vector<double> signs;
    for (const float value : sample) {
        magnitudes.push_back(std::isfinite(value) ? std::log(std::abs(value) + 1e-3) : 0);
        signs.push_back(value < 0 ? 1 : 0);
    }
    std::optional<int> best;
    // By chance the share is about twice the width over the number of values.
    double toBeat = static_cast<double>(fewestFloats - 5) / static_cast<double>(sample.size());
    for (const int width : widths) {
        const double share = varianceBetweenColumns(magnitudes, width) + varianceBetweenColumns(signs, width);
        if (share <= toBeat) continue;
        best = width;
        toBeat = 1.25 * share;
    }
    return best;
}

/// Indoor scans are x, y, z, r, g, b. A lidar's six values start with x, y, z and intensity.
bool endInColours(const std::vector<float>& sample) {
    ColourEvidence evidence;
    bool lastIsUsed = false;
    for (std::size_t i = 0; i + 6 <= sample.size(); i += 6) {
        evidence.add({sample[i + 3], sample[i + 4], sample[i + 5]});
        lastIsUsed = lastIsUsed || sample[i + 5] != sample[5];
    }
    return evidence.convincing() && lastIsUsed;
}

bool fits(int width, const Input& input) { return input.size() % (width * floatBytes) == 0; }

/// The flags that read the file at `width`, or else at the first other width than four that fits it.
std::string rawFlags(const Input& input, std::optional<int> width) {
    for (const int values : {width.value_or(5), 5, 3, 6, 7}) {
        if (fits(values, input)) {
            return fmt::format("--as points --raw {}x{}:f32", values, input.size() / floatBytes / values);
        }
    }
    return "--as points --raw VALUESxPOINTS:TYPE";
}

}  // namespace

Part readKitti(Input& input, const ReadOptions& options) {
    // Its sweeps add a ring number, and their size often fits four floats as well.
    const bool nuScenes = lowerCase(fileName(input.path())).ends_with(".pcd.bin");
    const std::vector<float> sample = sampleFloats(input);
    const std::optional<int> evident = nuScenes ? 5 : evidentWidth(sample);
    const int width = evident.value_or(4);
    const std::string name = nuScenes ? "nuScenes" : width == 4 ? "KITTI" : "binary";
    if (!fits(width, input)) {
        throw InputError(fmt::format(
            "its {} bytes are not whole {} points of {} floats; {} reads other records, and --raw alone an image",
            input.size(), name, width, rawFlags(input, {})));
    }
    if (width < 4 || width > 6) {
        throw InputError(
            fmt::format("its floats come in groups of {}, unlike a lidar sweep's; {} reads them as "
                        "points, and --raw alone as an image",
                        width, rawFlags(input, width)));
    }

    const bool coloured = width == 6 && endInColours(sample);
    std::vector<Field> fields = leadingCoordinates(Type::f32, coloured ? 3 : width);
    if (coloured)
        fields.insert(fields.end(), {{Role::red, Type::f32}, {Role::green, Type::f32}, {Role::blue, Type::f32}});
    Cloud cloud(fields, input.size() / floatBytes / width, options);
    readBinaryRecords(input, cloud, std::endian::little);

    Part part = cloud.finish(name + " points");
    if (!nuScenes && width != 4) {
        part.note =
            fmt::format("read as {} floats a point, as its values suggest; --as points --raw sets the width", width);
    } else if (!evident && input.size() > 0 && (fits(5, input) || fits(6, input))) {
        part.note = fmt::format("read as 4 floats a point, but neither its size nor its values tell; {} also fits",
                                rawFlags(input, fits(5, input) ? 5 : 6));
    }
    return part;
}

}  // namespace cuscope::io
