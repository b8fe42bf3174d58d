#include <cuscope/error.hpp>

#include "viewer/live/sending.hpp"

namespace cuscope::live {

void send(const Frame&, cudaStream_t, const char*) { throw MachineError("live sources work on Linux only"); }
bool waitForDelivery(std::chrono::milliseconds) { return false; }
bool isWaiting() { return false; }
void allowLaunch() {}

}  // namespace cuscope::live
