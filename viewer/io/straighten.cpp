#include "viewer/io/straighten.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <type_traits>

#include "interop/src/element.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// Positions are stored rounded, so an offset of under this part of a texel counts as none.
constexpr double negligible = 0.01;

/// The closest two slices set the new gap, unless that gives over this many slices for each stored one.
constexpr double mostNewSlices = 4;

double snapped(double position) {
    return std::abs(position - std::round(position)) < negligible ? std::round(position) : position;
}

/// The new grid.
struct Plan {
    Extent size;
    double gap = 1;
    Orientation orientation;
    std::vector<Vector> places;  ///< Of each stored slice's first texel, in the new grid's texels.
    bool nearest = false;
};

/// Nothing if it would have over `mostTexels`.
std::optional<Plan> planFor(const Part& stored, const Orientation& plane, const std::vector<Vector>& origins,
                            double mostTexels) {
    Plan plan{.orientation = plane};
    Vector low{};
    Vector high{};
    double narrowest = HUGE_VAL;
    for (const Vector& origin : origins) {
        const Vector offset = difference(origin, origins.front());
        const Vector place{snapped(dot(offset, plane.axes[0]) / stored.spacing[0]),
                           snapped(dot(offset, plane.axes[1]) / stored.spacing[1]), dot(offset, plane.axes[2])};
        if (!std::isfinite(norm(place))) return std::nullopt;
        if (!plan.places.empty()) narrowest = std::min(narrowest, place[2] - plan.places.back()[2]);
        for (int i = 0; i < 3; ++i) {
            low[i] = std::min(low[i], std::floor(place[i]));
            high[i] = std::max(high[i], std::ceil(place[i]));
        }
        plan.places.push_back(place);
    }
    if (!(narrowest > 0)) return std::nullopt;
    const double span = plan.places.back()[2];
    const double gaps = std::min(std::round(span / narrowest), mostNewSlices * static_cast<double>(origins.size()));
    const double width = static_cast<double>(stored.length("w")) + high[0] - low[0];
    const double height = static_cast<double>(stored.length("h")) + high[1] - low[1];
    if (!(width * height * (gaps + 1) <= mostTexels)) return std::nullopt;

    plan.size = {std::llround(width), std::llround(height), std::llround(gaps) + 1};
    plan.gap = span / gaps;
    plan.orientation.origin = sum(origins.front(), sum(scaled(plane.axes[0], low[0] * stored.spacing[0]),
                                                       scaled(plane.axes[1], low[1] * stored.spacing[1])));
    for (Vector& place : plan.places) place = {place[0] - low[0], place[1] - low[1], snapped(place[2] / plan.gap)};
    return plan;
}

/// A stored position, and its share in a new texel.
struct Tap {
    std::int64_t index;
    double weight;
};

/// The one or two whole positions that `position` is mixed from.
std::vector<Tap> tapsAt(double position, bool nearest) {
    const double below = nearest ? std::floor(position + 0.5) : std::floor(position);
    const auto index = static_cast<std::int64_t>(below);
    if (nearest || position == below) return {{index, 1}};
    return {{index, 1 - (position - below)}, {index + 1, position - below}};
}

/// The stored slices that new slice `z` is mixed from.
std::vector<Tap> slicesAt(std::int64_t z, const Plan& plan) {
    const auto height = static_cast<double>(z);
    const auto above = std::partition_point(plan.places.begin() + 1, plan.places.end() - 1,
                                            [&](const Vector& place) { return place[2] < height; });
    const double below = (*(above - 1))[2];
    const double fraction = (*above)[2] > below ? std::clamp((height - below) / ((*above)[2] - below), 0.0, 1.0) : 0;
    return tapsAt(static_cast<double>(above - 1 - plan.places.begin()) + fraction, plan.nearest);
}

/// Reads and writes rows as doubles, so that the resampling is compiled once and not for each type.
void loadRow(Type type, const std::byte* samples, std::span<double> row) {
    dispatch(type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            const T* sample = reinterpret_cast<const T*>(samples);
            for (double& value : row) value = static_cast<double>(*sample++);
        }
    });
}

void storeRow(Type type, std::span<const double> row, std::byte* samples) {
    dispatch(type, [&]<class T>(T) {
        T* sample = reinterpret_cast<T*>(samples);
        if constexpr (std::is_integral_v<T>) {
            using Limits = std::numeric_limits<T>;
            const double highest = std::nextafter(static_cast<double>(Limits::max()) + 0.5, 0.0);
            for (const double value : row) {
                *sample++ = static_cast<T>(std::rint(std::clamp(value, static_cast<double>(Limits::min()), highest)));
            }
        } else if constexpr (std::is_floating_point_v<T>) {
            for (const double value : row) *sample++ = static_cast<T>(value);
        }
    });
}

/// Mixes new rows from the rows of packed slices.
class Resampler {
public:
    Resampler(const Part& stored, const Plan& plan)
        : stored_(stored),
          plan_(plan),
          height_(stored.length("h")),
          channels_(stored.channels()),
          source_(stored.length("w") * channels_),
          mixed_(plan.size.x * channels_),
          outside_(plan.nearest ? 0 : lowestValue()) {}

    /// Writes slice `z` of a volume, and returns where the next one goes.
    std::byte* writeSlice(std::int64_t volume, std::int64_t z, std::byte* samples) {
        const std::vector<Tap> slices = slicesAt(z, plan_);
        for (std::int64_t y = 0; y < plan_.size.y; ++y) {
            std::ranges::fill(mixed_, 0);
            for (const Tap& slice : slices) {
                const Vector& place = plan_.places[slice.index];
                const std::int64_t firstRow = (volume * std::ssize(plan_.places) + slice.index) * height_;
                for (const Tap& row : tapsAt(static_cast<double>(y) - place[1], plan_.nearest)) {
                    if (row.index >= 0 && row.index < height_) {
                        load(firstRow + row.index);
                    } else {
                        std::ranges::fill(source_, outside_);
                    }
                    for (const Tap& shift : tapsAt(place[0], plan_.nearest)) {
                        add(shift.index * channels_, slice.weight * row.weight * shift.weight);
                    }
                }
            }
            storeRow(stored_.tensor.type, mixed_, samples);
            samples += std::ssize(mixed_) * sizeOf(stored_.tensor.type);
        }
        return samples;
    }

private:
    void load(std::int64_t row) {
        const Type type = stored_.tensor.type;
        loadRow(type, static_cast<const std::byte*>(stored_.tensor.data) + row * std::ssize(source_) * sizeOf(type),
                source_);
    }

    double lowestValue() {
        double lowest = HUGE_VAL;
        for (std::int64_t row = 0, rows = elementCount(stored_.tensor) / std::ssize(source_); row < rows; ++row) {
            load(row);
            for (const double value : source_) lowest = value < lowest && std::isfinite(value) ? value : lowest;
        }
        return std::isfinite(lowest) ? lowest : 0;
    }

    /// Adds the source row, moved right by `shift` samples.
    void add(std::int64_t shift, double weight) {
        for (std::int64_t i = 0; i < std::ssize(mixed_); ++i) {
            mixed_[i] += weight * (i >= shift && i - shift < std::ssize(source_) ? source_[i - shift] : outside_);
        }
    }

    const Part& stored_;
    const Plan& plan_;
    std::int64_t height_;
    std::int64_t channels_;
    std::vector<double> source_;
    std::vector<double> mixed_;
    double outside_;  ///< The value where no slice reaches.
};

std::int64_t volumesIn(const Part& part) {
    return elementCount(part.tensor) / (part.length("w") * part.length("h") * part.length("d") * part.channels());
}

Part resampled(const Part& stored, const Plan& plan) {
    std::vector<std::int64_t> shape = stored.tensor.shape;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::string& name = stored.axes.names[axis];
        if (name == "w") shape[axis] = plan.size.x;
        if (name == "h") shape[axis] = plan.size.y;
        if (name == "d") shape[axis] = plan.size.z;
    }
    const std::int64_t volumes = volumesIn(stored);
    const std::shared_ptr<std::byte> samples =
        allocate(product({volumes, plan.size.count(), stored.channels(), sizeOf(stored.tensor.type)}));
    Resampler resampler(stored, plan);
    std::byte* next = samples.get();
    for (std::int64_t volume = 0; volume < volumes; ++volume) {
        for (std::int64_t z = 0; z < plan.size.z; ++z) next = resampler.writeSlice(volume, z, next);
    }

    Part part = stored;
    part.tensor = packedTensor(samples.get(), stored.tensor.type, std::move(shape), Memory::host);
    part.storage = samples;
    part.spacing[2] = plan.gap;
    part.orientation = plan.orientation;
    return part;
}

}  // namespace

std::function<Part()> straightener(const Part& stored, const Orientation& plane, const std::vector<Vector>& origins,
                                   const std::string& note, const ReadOptions& options) {
    constexpr std::int64_t mostGrowth = 16;
    constexpr std::int64_t harmlessBytes = 16 << 20;
    const std::int64_t mostBytes =
        std::min(options.sizeLimit, std::max(harmlessBytes, product({mostGrowth, packedBytes(stored.tensor)})));
    const std::int64_t mostTexels = mostBytes / (volumesIn(stored) * stored.channels() * sizeOf(stored.tensor.type));
    std::optional<Plan> plan = planFor(stored, plane, origins, static_cast<double>(mostTexels));
    if (!plan) return {};
    plan->nearest = options.asLabels;

    Part source = stored;
    source.note = note;
    return [source, grid = std::move(*plan)] { return resampled(source, grid); };
}

}  // namespace cuscope::io
