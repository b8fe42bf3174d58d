#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <bit>
#include <string>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

constexpr int floatBytes = 4;

/// A `--raw` shape that fits the file, if one of the usual ones does.
std::string likelyShape(std::int64_t bytes) {
    for (const int values : {5, 3, 6, 7}) {
        const int record = values * floatBytes;
        if (bytes % record == 0) return fmt::format("{}x{}:f32", values, bytes / record);
    }
    return "VALUESxPOINTS:TYPE";
}

}  // namespace

Part readKitti(Input& input, const ReadOptions& options) {
    // Its sweeps add a ring number, and their size often fits four floats as well.
    const bool nuScenes = lowerCase(fileName(input.path())).ends_with(".pcd.bin");
    const std::string name = nuScenes ? "nuScenes" : "KITTI";
    const int values = nuScenes ? 5 : 4;
    const int record = values * floatBytes;
    if (input.size() % record != 0) {
        throw InputError(
            fmt::format("its {} bytes are not whole {} points of {} floats; --as points --raw {} reads "
                        "other records, and --raw alone an image",
                        input.size(), name, values, likelyShape(input.size())));
    }
    Cloud cloud(leadingCoordinates(Type::f32, values), input.size() / record, options);
    readBinaryRecords(input, cloud, std::endian::little);
    return cloud.finish(name + " points");
}

}  // namespace cuscope::io
