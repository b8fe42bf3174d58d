#include <cuscope/error.hpp>

#include "viewer/live/sending.hpp"

namespace cuscope::live {

void send(const Frame&, cudaStream_t, const char*, std::string_view) {
    throw MachineError("live sources work on Linux and Windows only");
}
bool waitForDelivery(std::chrono::milliseconds, std::string_view) { return false; }
void list(const std::string&) {}
bool waitForInspections(std::chrono::milliseconds) { return true; }
std::optional<NonFinite> firstNonFinite(bool, std::chrono::milliseconds) {
    throw MachineError("the trap works on Linux and Windows only");
}
void flushAtExit() {}
void record(const std::filesystem::path&) {}
FrameSink recordingSink(const std::filesystem::path&) { return nullptr; }
bool hasViewer() { return false; }
std::optional<std::string> viewerUrl() { return std::nullopt; }
bool isWaiting() { return false; }
void allowLaunch() {}

}  // namespace cuscope::live
