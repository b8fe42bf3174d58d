#include "viewer/io/grid.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <array>
#include <utility>

#include "viewer/io/geometry.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

using Role = GridAxis::Role;

/// Neighbouring axes merge into one run of items.
void addItems(Decoded& decoded, const GridAxis& axis, std::int64_t stride) {
    if (decoded.items == 1) decoded.itemStride = stride;
    if (decoded.itemStride * decoded.items != stride) {
        throw InputError("it has more axes than space, up to four channels and one run of items can show");
    }
    decoded.items *= axis.length;
    decoded.sequence = decoded.sequence || axis.role != Role::components;
}

void slicesToItems(Decoded& decoded) {
    const std::int64_t volumes = std::exchange(decoded.items, std::exchange(decoded.view.size.z, 1));
    const std::int64_t volumeStride = std::exchange(decoded.itemStride, decoded.view.strides.z);
    if (volumes > 1) addItems(decoded, {volumes}, volumeStride);
    decoded.sequence = false;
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

Decoded arrange(const Grid& grid, Type type, const std::shared_ptr<std::byte>& samples, const ReadOptions& options) {
    Decoded decoded{.view = View::packed(samples.get(), type, {}, 1, Memory::host), .storage = samples};
    View& view = decoded.view;
    const std::array lengths{&view.size.x, &view.size.y, &view.size.z};
    const std::array strides{&view.strides.x, &view.strides.y, &view.strides.z};

    std::size_t rank = 0;
    std::int64_t stride = sizeOf(type);
    for (const GridAxis& axis : grid) {
        const bool mayBeChannels = axis.role == Role::components || axis.role == Role::list;
        if (axis.role == Role::space && rank < 3) {
            *lengths[rank] = axis.length;
            *strides[rank] = stride;
            decoded.spacing[rank++] = usableSpacing(axis.spacing);
        } else if (axis.length > 1 && axis.length <= 4 && mayBeChannels && view.channels == 1) {
            view.channels = static_cast<int>(axis.length);
            view.strides.channel = stride;
        } else if (axis.length > 1) {
            addItems(decoded, axis, stride);
        }
        stride *= axis.length;
    }
    for (std::size_t i = rank; i < 3; ++i) *strides[i] = i == 0 ? stride : *strides[i - 1] * *lengths[i - 1];

    const bool volume = options.kind == Kind::volume || (rank == 3 && options.kind != Kind::image);
    decoded.kind = volume ? Kind::volume : Kind::image;
    if (!volume && view.size.z > 1) slicesToItems(decoded);
    return decoded;
}

}  // namespace cuscope::io
