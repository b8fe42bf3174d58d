#include "viewer/io/cloud.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "interop/src/element.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

struct RoleNames {
    Role role;
    std::string_view names;
    int rank = 0;
    bool harmonic = false;
};

constexpr std::array<RoleNames, 14> roleNames{{
    {Role::x, "x"},
    {Role::y, "y"},
    {Role::z, "z"},
    {Role::x, "easting", 2},
    {Role::y, "northing", 2},
    {Role::z, "elevation height", 2},
    {Role::intensity, "intensity intensities scalar_intensity reflectance reflectivity remission"},
    {Role::red, "red r diffuse_red"},
    {Role::green, "green g diffuse_green"},
    {Role::blue, "blue b diffuse_blue"},
    {Role::red, "f_dc_0", 2, true},
    {Role::green, "f_dc_1", 2, true},
    {Role::blue, "f_dc_2", 2, true},
    {Role::packedColour, "rgb rgba"},
}};

/// The spherical harmonic of degree 0, which is 1 / (2 sqrt(pi)). A Gaussian splat's colour is relative to mid grey.
constexpr double constantHarmonic = std::numbers::inv_sqrtpi / 2;

bool has(std::span<const Field> fields, Role role) {
    return std::ranges::any_of(fields, [&](const Field& field) { return field.role == role; });
}

bool isColourChannel(Role role) { return role >= Role::red && role <= Role::blue; }

int channelOf(Role colour) { return static_cast<int>(colour) - static_cast<int>(Role::red); }

template <class T>
T* elements(const std::shared_ptr<std::byte>& storage) {
    return reinterpret_cast<T*>(storage.get());
}

}  // namespace

Field namedField(std::string_view name, Type type, std::int64_t count) {
    const std::string lower = lowerCase(name);
    for (const auto& [role, names, rank, harmonic] : roleNames) {
        if (std::ranges::count(split(names), lower) > 0) return {role, type, count, {}, rank, harmonic};
    }
    return {Role::none, type, count};
}

void dropUnusableRoles(std::vector<Field>& fields) {
    const bool separateColours = has(fields, Role::red) && has(fields, Role::green) && has(fields, Role::blue);
    std::array<Field*, static_cast<int>(Role::none)> holders{};
    for (Field& field : fields) {
        if (separateColours ? field.role == Role::packedColour : isColourChannel(field.role)) field.role = Role::none;
        if (field.role == Role::none) continue;
        Field*& holder = holders[static_cast<int>(field.role)];
        Field* loser = holder == nullptr || field.rank < holder->rank ? std::exchange(holder, &field) : &field;
        if (loser != nullptr) loser->role = Role::none;
    }
}

bool hasCoordinates(std::span<const Field> fields) {
    return has(fields, Role::x) && has(fields, Role::y) && has(fields, Role::z);
}

Cloud::Cloud(std::vector<Field> fields, std::int64_t points, const ReadOptions& options)
    : fields_(std::move(fields)), points_(points) {
    if (!hasCoordinates(fields_)) throw InputError("its points do not have all of x, y and z");
    dropUnusableRoles(fields_);
    bool wide = false;
    for (const Field& field : fields_) {
        if (field.role <= Role::z && sizeOf(field.type) > 2 && field.type != Type::f32) type_ = Type::f64;
        if (field.role == Role::intensity) channels_ = 4;
        if (!isColourChannel(field.role)) continue;
        wide |= field.type != Type::u8 && !field.harmonic;
        floatColours_ |= isFloat(field.type);
        harmonic_[channelOf(field.role)] = field.harmonic;
    }
    const bool coloured = has(fields_, Role::red) || has(fields_, Role::packedColour);
    checkSizeLimit(product({points, channels_ * sizeOf(type_) + (coloured ? 3 : 0)}), options);

    samples_ = allocate(points * channels_ * sizeOf(type_));
    if (coloured) colours_ = allocate(points * 3);
    if (wide) wideColours_ = allocate(points * 3 * sizeOf(Type::f32));
}

void Cloud::set(std::int64_t point, Role role, double value) {
    if (role <= Role::intensity) {
        const std::int64_t index = point * channels_ + static_cast<int>(role);
        if (type_ == Type::f32) {
            elements<float>(samples_)[index] = static_cast<float>(value);
        } else {
            elements<double>(samples_)[index] = value;
        }
    } else if (role == Role::packedColour) {
        // A signed field holds the same bits as a negative number.
        const auto bits = std::abs(value) < 0x1p32 ? static_cast<std::int64_t>(value) : 0;
        for (int c = 0; c < 3; ++c) elements<std::uint8_t>(colours_)[point * 3 + c] = bits >> (16 - 8 * c) & 0xff;
    } else {
        const std::int64_t index = point * 3 + channelOf(role);
        if (harmonic_[channelOf(role)]) value = std::round(255 * std::min(0.5 + constantHarmonic * value, 1.));
        const double level = value > 0 ? std::min(value, wideColours_ ? 65535. : 255.) : 0;
        if (wideColours_) {
            elements<float>(wideColours_)[index] = static_cast<float>(level);
        } else {
            elements<std::uint8_t>(colours_)[index] = static_cast<std::uint8_t>(level);
        }
    }
}

/// No format says what white is, and writers put 1, 255 or 65535 into the same types.
void Cloud::scaleWideColours() {
    const std::span levels(elements<float>(wideColours_), points_ * 3);
    float highest = 0;
    for (const float level : levels) highest = std::max(highest, level);
    // Filtering leaves floats a little above 1.
    const float white = floatColours_ && highest < 2 ? 1.f : highest < 256 ? 255.f : 65535.f;
    std::ranges::transform(levels, elements<std::uint8_t>(colours_), [&](float level) {
        return static_cast<std::uint8_t>(std::lround(std::min(level / white, 1.f) * 255));
    });
}

Part Cloud::finish(std::string format) {
    const auto pointsOf = [&](const std::shared_ptr<std::byte>& values, Type type, int channels) {
        return Part{packedTensor(values.get(), type, {points_, channels}, Memory::host), values, Axes::parse("pc")};
    };
    Part cloud = pointsOf(samples_, type_, channels_);
    cloud.format = std::move(format);
    if (wideColours_) scaleWideColours();
    if (colours_) cloud.colours = std::make_shared<Part>(pointsOf(colours_, Type::u8, 3));
    return cloud;
}

void ColourEvidence::add(const std::array<double, 3>& values) {
    double squares = 0;
    for (const double value : values) {
        if (std::isnan(value)) return;
        inRange_ = inRange_ && value >= 0 && value <= 255;
        whole_ = whole_ && value == std::floor(value);
        highest_ = std::max(highest_, value);
        squares += value * value;
    }
    // A normal that could not be estimated is written as zeros.
    unitVectors_ = unitVectors_ && (squares == 0 || std::abs(squares - 1) < 0.03);
}

}  // namespace cuscope::io
