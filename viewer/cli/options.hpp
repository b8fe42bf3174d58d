#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/session/startup.hpp"
#include "viewer/sources/info.hpp"

namespace cuscope::viewer {

/// The command line. Flags that choose the view are among the session's actions.
struct Options : SessionOptions {
    std::optional<Backend::Kind> backend;
    std::optional<Extent> size;
    std::vector<Action> keys;
    std::filesystem::path record;

    bool listen = false;
    std::optional<double> liveRate;  ///< Frames a second.

    bool send = false;
    std::optional<std::string> name;
    bool buildFlags = false;
    bool gdbScript = false;

    bool serve = false;
    std::string host = "127.0.0.1";
    int port = 0;  ///< 0 takes a free one.

    std::optional<std::filesystem::path> output;
    bool outputValues = false;  ///< The output is .npy, not .png.
    bool outputAnimation = false;
    bool annotate = false;
    std::optional<std::filesystem::path> save;
    bool info = false;
    InfoRequest request;
    std::optional<double> failAbove;
    bool doctor = false;

    bool testsTolerance = false;  ///< An error beyond `request.tolerance` makes the exit status 1.

    bool isTest() const { return failAbove || testsTolerance; }
    bool isWindowless() const { return info || isTest() || output || save || send; }
};

/// Takes UTF-8 arguments, without the program's name. Gives nothing once it has printed the help or the version.
/// Throws an InputError for bad usage.
std::optional<Options> parseOptions(std::vector<std::string> arguments);

}  // namespace cuscope::viewer
