#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interop/src/tensor.hpp"

namespace cuscope {

/// What each axis of a tensor means. `w`, `h` and `d` are across, down and deep, `c` is channels or a point's
/// coordinates, and `p` is points. An axis with any other name is an index axis: one position of it is shown at a time.
struct Axes {
    std::vector<std::string> names;  ///< One for each stored axis, the outermost first. No two are the same.
    Kind kind = Kind::image;         ///< A volume of one slice may have no `d`.

    /// From letters as in "nchw", or words as in "batch head h w". Throws an InputError if they make no sense.
    static Axes parse(std::string_view text);

    /// The inverse of `parse`.
    std::string text() const;

    std::optional<std::size_t> find(std::string_view name) const;
    bool isIndex(std::size_t axis) const;
    std::vector<std::size_t> indexAxes() const;

    friend bool operator==(const Axes&, const Axes&) = default;
};

/// The length of the axis of this name, or 1 if there is none.
std::int64_t lengthOf(std::string_view name, const Tensor& tensor, const Axes& axes);

/// The axes that a shape suggests. Throws an InputError only if it cannot be the kind or layout that is asked for.
Axes guessAxes(const Tensor& tensor, std::optional<Kind> kind = {}, std::optional<Layout> layout = {});

/// Gives a tensor's last axes these letters, and makes index axes of those before them.
Axes axesEndingIn(std::string_view letters, std::size_t rank, Kind kind);

/// Throws an InputError unless the axes fit the tensor, and `index` has a position within each of the first index axes.
void validate(const Axes& axes, const Tensor& tensor, const Index& index = {});

/// The texels at position 0 of every index axis, with the first four channels. Points are one row.
View viewOf(const Tensor& tensor, const Axes& axes);

/// Unless someone says otherwise, only bytes have alpha.
bool usuallyHasAlpha(const Tensor& tensor, const Axes& axes);

}  // namespace cuscope
