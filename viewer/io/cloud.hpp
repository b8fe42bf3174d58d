#pragma once

#include <cuscope/view.hpp>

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
enum class Role { x, y, z, intensity, red, green, blue, packedColour, none };

/// The role that a property, field or column of this name has, in any case.
Role roleNamed(std::string_view name);

/// One part of a file's record. Only its first value can have a role.
struct Field {
    Role role = Role::none;
    Type type = Type::f64;
    std::int64_t count = 1;
    std::optional<Type> lengthType;  ///< Set for a list, whose count comes before it in every record.
};

bool hasCoordinates(std::span<const Field> fields);

/// Points that a reader fills.
class Cloud {
public:
    /// Refuses fields that lack a coordinate, and a size above the limit. Of two fields with one role the first counts.
    Cloud(std::vector<Field> fields, std::int64_t points, const ReadOptions& options);

    /// With no role left on those that are not kept.
    const std::vector<Field>& fields() const { return fields_; }
    std::int64_t points() const { return points_; }

    /// `role` is that of one of `fields()`.
    void set(std::int64_t point, Role role, double value);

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
};

}  // namespace cuscope::io
