#pragma once

#include <cuscope/view.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/read_file.hpp"

namespace cuscope::test {

using Samples = std::vector<double>;
using Keys = std::vector<std::string>;

/// Every sample of a valid host view, in the order of `View::packed`.
Samples samplesOf(const View& view);

/// Every element of a valid host tensor, in C order. A complex one gives its real and then its imaginary part.
Samples elementsOf(const Part& part);

/// The axes and the shape, as in "hwc (2, 3, 4)".
std::string layoutOf(const Part& part);

Keys keysOf(const io::Listing& listing);

/// Reads the entry with this key, which must be there.
Part partAt(const io::Listing& listing, std::string_view key);

/// R, G and B of every point, or nothing if the cloud has no colours.
Samples coloursOf(const Part& cloud);

/// Requires that every cut gives valid parts or one-line errors. It is for files in which not every cut shows.
void requireCutsSurvived(std::string_view file, const std::filesystem::path& name);

/// Requires of a sound file that every cut is called a truncation, that trailing bytes change nothing, that the size
/// limit holds to the byte, and that a changed byte gives valid parts or one-line errors. A cut in the last
/// `optionalEnd` bytes need not be refused.
void requireRobustReading(std::string_view file, const std::filesystem::path& name = {}, std::size_t shortestCut = 1,
                          std::size_t optionalEnd = 0);

}  // namespace cuscope::test
