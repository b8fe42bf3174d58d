#include <cuscope/error.hpp>

#include "viewer/live/listener.hpp"

namespace cuscope::live {

struct Listener::State {};

Listener::Listener() { throw MachineError("--listen: live sources work on Linux only"); }
Listener::~Listener() = default;
void Listener::start(Reception) {}  // NOLINT(performance-unnecessary-value-param)
void Listener::stop() {}

}  // namespace cuscope::live
