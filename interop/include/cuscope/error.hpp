#pragma once

#include <stdexcept>
#include <string>

namespace cuscope {

/// The base of everything cuscope throws, but for `std::bad_alloc`. The message is one line, and its words may change.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An argument or a file is wrong.
class InputError : public Error {
public:
    using Error::Error;
};

/// The request is sound, but this machine cannot do it.
class MachineError : public Error {
public:
    using Error::Error;
};

/// A CUDA call failed. The runtime's last error has been cleared, unless it is a sticky one.
class CudaError : public MachineError {
public:
    CudaError(const std::string& message, int status) : MachineError(message), status_(status) {}

    /// The `cudaError_t`.
    int status() const noexcept { return status_; }

private:
    int status_;
};

}  // namespace cuscope
