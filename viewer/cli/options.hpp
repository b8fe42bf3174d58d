#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "viewer/io/read_options.hpp"
#include "viewer/layers/view_state.hpp"
#include "viewer/sources/backend.hpp"
#include "viewer/sources/depth.hpp"

namespace cuscope::viewer {

/// The command line.
struct Options {
    std::vector<std::filesystem::path> paths;
    std::optional<std::filesystem::path> reference;
    std::optional<std::filesystem::path> labels;
    std::optional<std::filesystem::path> colours;
    std::optional<DepthOptions> depth;
    std::vector<double> spacing;
    bool demo = false;
    io::ReadOptions read;
    std::int64_t memoryBudget = std::int64_t{4} << 30;

    std::optional<Backend::Kind> backend;
    std::optional<Extent> size;
    ViewState state;
    std::vector<std::string> keys;
    bool watch = false;
    bool listen = false;
    double liveRate = 30;  ///< Frames a second.

    std::optional<std::filesystem::path> output;
    bool outputValues = false;  ///< The output is .npy, not .png.
    bool info = false;
    std::vector<std::vector<std::int64_t>> probes;
    std::optional<double> failAbove;
    bool doctor = false;
};

/// Takes UTF-8 arguments, without the program's name. Gives nothing once it has printed the help or the version.
/// Throws an InputError for bad usage.
std::optional<Options> parseOptions(std::vector<std::string> arguments);

}  // namespace cuscope::viewer
