#pragma once

#include <string_view>
#include <utility>

namespace cuscope::live {

/// An open file. It is no Handle, because 0 is one.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// -1 if there is none.
    int get() const { return number_; }
    explicit operator bool() const { return number_ != -1; }

    /// Someone else closes it.
    int release() { return std::exchange(number_, -1); }

private:
    int number_ = -1;
};

/// Gives the result of a system call, or throws a MachineError, "cannot <action>: <why>", if it is -1.
int checkCall(int result, std::string_view action);

}  // namespace cuscope::live
