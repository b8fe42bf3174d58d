#include <cuscope/error.hpp>

#include "viewer/live/listener.hpp"

namespace cuscope::live {

struct Listener::State {};

Listener::Listener(const std::filesystem::path&) {
    throw MachineError("--listen: live sources work on Linux and Windows only");
}
Listener::~Listener() = default;
void Listener::start(Reception) {}  // NOLINT(performance-unnecessary-value-param)
void Listener::stop() {}
void Listener::prefer(std::vector<std::string>) {}  // NOLINT(performance-unnecessary-value-param)
void Listener::setSeen(bool) {}
void Listener::setSparing(bool) {}
void Listener::lose(const std::string&) {}

}  // namespace cuscope::live
