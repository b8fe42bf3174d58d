#pragma once

#include <cuscope/error.hpp>

#include <new>
#include <string>

namespace cuscope::viewer {

enum ExitStatus { success = 0, comparisonFailed = 1, badInput = 2, machineCannot = 3 };

/// An exception, as the user hears of it.
struct Failure {
    std::string message;
    ExitStatus status;

    static Failure of(const std::exception& error, const std::string& subject = {}) {
        const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        return {(subject.empty() ? "" : subject + ": ") + (memory ? "out of memory" : error.what()),
                dynamic_cast<const InputError*>(&error) != nullptr ? badInput : machineCannot};
    }

    [[noreturn]] void raise() const {
        if (status == badInput) throw InputError(message);
        throw MachineError(message);
    }
};

}  // namespace cuscope::viewer
