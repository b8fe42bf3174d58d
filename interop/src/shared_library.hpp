#pragma once

#include <dlfcn.h>
#include <cuscope/error.hpp>

#include <string>

namespace cuscope {

/// A library of the system that is loaded when it is first needed, so that a program starts where it is missing.
/// It is never unloaded.
class SharedLibrary {
public:
    /// Throws a MachineError that begins with `failure`.
    SharedLibrary(const char* name, std::string failure)
        : failure_(std::move(failure)), handle_(require(dlopen(name, RTLD_NOW))) {}

    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(require(dlsym(handle_, name)));
    }

private:
    void* require(void* found) const {
        if (found == nullptr) throw MachineError(failure_ + ": " + dlerror());
        return found;
    }

    std::string failure_;
    void* handle_;
};

}  // namespace cuscope
