#include "viewer/io/grid.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <array>
#include <string>
#include <utility>

#include "viewer/io/geometry.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

using Role = GridAxis::Role;

/// The first of the letters that no axis has yet, or else a spare one.
char unusedLetter(const std::string& wanted, const std::string& used) {
    const std::string letters = wanted + "nmlkjigf";
    return letters[letters.find_first_not_of(used)];
}

}  // namespace

std::int64_t sampleCount(const Grid& grid) {
    std::int64_t count = 1;
    for (const GridAxis& axis : grid) {
        if (axis.length < 1) throw InputError(fmt::format("its header gives an axis a length of {}", axis.length));
        count = product({count, axis.length});
    }
    return count;
}

Part arrange(const Grid& grid, Type type, const std::shared_ptr<std::byte>& samples, const ReadOptions& options) {
    std::string letters;
    std::vector<std::int64_t> shape;
    std::array<double, 3> spacing{1, 1, 1};
    std::size_t spatial = 0;
    for (const GridAxis& axis : grid) {
        const bool inSpace = axis.role == Role::space && spatial < 3;
        if (!inSpace && axis.length == 1) continue;
        if (shape.size() == highestRank) throw InputError(fmt::format("it has more than {} axes", highestRank));

        std::string wanted;
        if (inSpace) {
            if (spatial < 2 || options.kind != Kind::image) wanted = "whd"[spatial];
            spacing[spatial++] = usableSpacing(axis.spacing);
        } else {
            if (axis.length <= 4 && (axis.role == Role::components || axis.role == Role::list)) wanted = "c";
            if (axis.role != Role::components) wanted += 't';
        }
        letters.insert(letters.begin(), unusedLetter(wanted, letters));
        shape.insert(shape.begin(), axis.length);
    }

    Part part{packedTensor(samples.get(), type, std::move(shape), Memory::host), samples, Axes::parse(letters)};
    if (options.kind == Kind::volume) part.axes.kind = Kind::volume;
    part.spacing = spacing;
    return part;
}

}  // namespace cuscope::io
