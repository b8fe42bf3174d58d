#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// What a stored value is to its point. The first four are also channel numbers. A packed colour is 0xAARRGGBB.
/// The corners are a face's list of vertices.
enum class Role { x, y, z, intensity, red, green, blue, packedColour, corners, none };

/// One part of a file's record. Only its first value can have a role.
struct Field {
    Role role = Role::none;
    Type type = Type::f64;
    std::int64_t count = 1;
    std::optional<Type> lengthType;  ///< Set for a list, whose count comes before it in every record.
    int rank = 0;                    ///< Of several fields with one role the lowest counts, and of those the first.
    bool harmonic = false;           ///< A colour channel that is stored as the constant term of spherical harmonics.
};

/// A property, field or column, with the role that its name gives it in any case.
Field namedField(std::string_view name, Type type = Type::f64, std::int64_t count = 1);

/// Takes the role from each field that loses it to another, and from colour channels that lack a partner.
void dropUnusableRoles(std::vector<Field>& fields);

bool hasCoordinates(std::span<const Field> fields);

/// Points that a reader fills.
class Cloud {
public:
    /// Refuses fields that lack a coordinate, and a size above the limit.
    Cloud(std::vector<Field> fields, std::int64_t points, const ReadOptions& options);

    /// With no role left on those that are not kept.
    const std::vector<Field>& fields() const { return fields_; }
    std::int64_t points() const { return points_; }

    /// `role` is that of one of `fields()`.
    void set(std::int64_t point, Role role, double value);

    void dropLastPoint() { --points_; }

    Part finish(std::string format);

private:
    void scaleWideColours();

    std::vector<Field> fields_;
    std::int64_t points_;
    Type type_ = Type::f32;
    int channels_ = 3;
    std::shared_ptr<std::byte> samples_;
    std::shared_ptr<std::byte> colours_;

    /// Colours that are not stored as bytes wait here as floats, since only all of them together show their scale.
    std::shared_ptr<std::byte> wideColours_;
    bool floatColours_ = false;
    std::array<bool, 3> harmonic_{};
};

/// Tells whether three values with no names are colours. They may as well be normals or times.
class ColourEvidence {
public:
    void add(const std::array<double, 3>& values);

    /// They are bytes that are not all 0 or 1, or else fractions from 0 to 1 that are not all unit vectors.
    bool convincing() const { return inRange_ && (highest_ > 1 ? whole_ : !whole_ && !unitVectors_); }

private:
    bool inRange_ = true;
    bool whole_ = true;
    bool unitVectors_ = true;
    double highest_ = 0;
};

}  // namespace cuscope::io
