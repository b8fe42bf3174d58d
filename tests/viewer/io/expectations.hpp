#pragma once

#include <cuscope/view.hpp>

#include <filesystem>
#include <string_view>
#include <vector>

#include "viewer/io/decoded.hpp"

namespace cuscope::test {

using Samples = std::vector<double>;

/// Every sample of a valid host view, in the order of `View::packed`.
Samples samplesOf(const View& view);

/// R, G and B of every point, or nothing if the cloud has no colours.
Samples coloursOf(const io::Decoded& cloud);

/// Requires that every cut gives a valid picture or a one-line error. It is for files in which not every cut shows.
void requireCutsSurvived(std::string_view file, const std::filesystem::path& name);

/// Requires of a sound file that every cut is called a truncation, that trailing bytes change nothing, that the size
/// limit holds to the byte, and that a changed byte gives a valid picture or a one-line error.
void requireRobustReading(std::string_view file, const std::filesystem::path& name = {});

}  // namespace cuscope::test
