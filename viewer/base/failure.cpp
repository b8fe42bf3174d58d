#include "viewer/base/failure.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <new>

namespace cuscope::viewer {

Failure Failure::of(const std::exception& error, const std::string& subject) {
    const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    return {(subject.empty() ? "" : subject + ": ") + (memory ? "out of memory" : error.what()),
            dynamic_cast<const InputError*>(&error) != nullptr ? badInput : machineCannot};
}

void Failure::raise() const {
    if (status == badInput) throw InputError(message);
    throw MachineError(message);
}

void report(std::string_view message) {
    std::string line = "cuscope: ";
    for (const char c : message) {
        const auto byte = static_cast<unsigned char>(c);
        line += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
    }
    std::fputs((line + '\n').c_str(), stderr);
}

}  // namespace cuscope::viewer
