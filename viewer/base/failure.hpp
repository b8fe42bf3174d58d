#pragma once

#include <cuscope/error.hpp>

#include <string>
#include <string_view>

namespace cuscope::viewer {

enum ExitStatus { success = 0, comparisonFailed = 1, badInput = 2, machineCannot = 3 };

/// An exception, as the user hears of it.
struct Failure {
    std::string message;
    ExitStatus status;

    static Failure of(const std::exception& error, const std::string& subject = {});

    [[noreturn]] void raise() const;
};

/// Writes "cuscope: <message>" to stderr as one line, whatever control characters a file's name brought into it.
void report(std::string_view message);

}  // namespace cuscope::viewer
