#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace cuscope::live {

/// An open file: a file descriptor, or a HANDLE on Windows. It is no Handle, because 0 is a valid one.
class Descriptor {
public:
#ifdef _WIN32
    using Number = std::intptr_t;
#else
    using Number = int;
#endif

    Descriptor() = default;
    explicit Descriptor(Number number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// -1 if there is none.
    Number get() const { return number_; }
    explicit operator bool() const { return number_ != -1; }

    /// Someone else closes it.
    Number release() { return std::exchange(number_, -1); }

private:
    Number number_ = -1;
};

/// Throws a MachineError, "cannot <action>: <why>", for the system call that has just failed.
[[noreturn]] void failCall(std::string_view action);

/// Gives the result of a system call, or throws if it is -1.
template <class Result>
Result checkCall(Result result, std::string_view action) {
    if (result == -1) failCall(action);
    return result;
}

}  // namespace cuscope::live
