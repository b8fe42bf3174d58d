#include <cstdlib>
#include <filesystem>

#include "viewer/cli/doctor.hpp"

namespace cuscope::viewer {
namespace {

bool hasNvidiaEglFile() {
    const auto namesNvidia = [](std::string_view text) { return text.find("nvidia") != std::string_view::npos; };
    if (const char* files = std::getenv("__EGL_VENDOR_LIBRARY_FILENAMES")) return namesNvidia(files);
    std::error_code missing;
    for (const char* folder : {"/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"}) {
        for (const auto& file : std::filesystem::directory_iterator(folder, missing)) {
            if (namesNvidia(file.path().filename().string())) return true;
        }
    }
    return false;
}

}  // namespace

Surroundings lookAtSystem() {
    std::error_code missing;
    return {.wsl = std::filesystem::exists("/dev/dxg", missing), .nvidiaEglFile = hasNvidiaEglFile()};
}

}  // namespace cuscope::viewer
