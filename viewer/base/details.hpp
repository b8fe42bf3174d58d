#pragma once

#include <cuscope/compare.hpp>

#include "viewer/base/part.hpp"
#include "viewer/base/style.hpp"

namespace cuscope {

enum class BoxFormat { xyxy, xywh, cxcywh };
constexpr std::array<std::string_view, 3> boxFormatNames{"xyxy", "xywh", "cxcywh"};

/// What is said in words about a part and its attachments. It travels, and is recorded, as JSON.
struct Details {
    BoxFormat boxFormat = BoxFormat::xyxy;
    bool normalized = false;  ///< Boxes, keypoints and lines are in fractions of the picture's sides.

    std::map<std::int64_t, std::string> names{};              ///< Of classes and of labels.
    std::map<std::size_t, std::vector<std::string>> ticks{};  ///< By the stored axis.
    viewer::Style style{};
    bool together = false;  ///< It is shown in one scene with the other sources that say so.

    /// For an attachment that was given as a list, how many of its rows each item of the batch has.
    std::map<std::string, Index, std::less<>> counts{};

    std::optional<Tolerance> tolerance{};  ///< For whatever it is compared with.
    bool isAskedFor = false;               ///< Someone has typed a command to see it, so the viewer selects it.

    friend bool operator==(const Details&, const Details&) = default;
};

/// A part's own, or else the usual ones.
const Details& detailsOf(const Part& part);

std::string jsonTextOf(const Details& details);

/// Throws an InputError if the text is not what `jsonTextOf` gives.
std::shared_ptr<const Details> parseDetails(std::string_view json);

/// Gives an axis a text for each of its positions. With no name, every axis in space or index axis that has as many.
void addTicks(Details& details, const Part& part, std::string_view axis, const std::vector<std::string>& texts);

}  // namespace cuscope
