#pragma once

#include <utility>

namespace cuscope::detail {

/// The move-only owner under every GL and CUDA resource. A zero value is empty; `Release` must not throw.
template <class T, auto Release>
class Handle {
public:
    Handle() = default;
    explicit Handle(T value) noexcept : value_(value) {}
    Handle(Handle&& other) noexcept : value_(std::exchange(other.value_, T{})) {}
    Handle& operator=(Handle&& other) noexcept {
        Handle old(std::move(other));
        std::swap(value_, old.value_);
        return *this;
    }
    ~Handle() { reset(); }

    T get() const noexcept { return value_; }
    explicit operator bool() const noexcept { return value_ != T{}; }

    void reset() noexcept {
        if (*this) Release(std::exchange(value_, T{}));
    }

    /// Releases what is held, and gives a C function the place to put a new value.
    T* out() noexcept {
        reset();
        return &value_;
    }

private:
    T value_{};
};

}  // namespace cuscope::detail
