#pragma once

#include "tests/interop/stand_in_runtime.hpp"

// What the files of the stand-in runtime share. The names at this level are CUDA's.
// NOLINTBEGIN(readability-identifier-naming)
struct cudaArray {
    cudaExtent extent{};  ///< No side is zero.
    std::vector<char> bytes;
};

struct cudaGraphicsResource {
    virtual ~cudaGraphicsResource() = default;
    virtual void onMap() {}
    virtual void onUnmap() {}

    int device = cuscope::test::standIn().device;
    unsigned mapFlags = cudaGraphicsMapFlagsNone;
    bool mapped = false;
    cudaArray array;
};
// NOLINTEND(readability-identifier-naming)

namespace cuscope::test {

inline void expect(bool holds, const char* fault) {
    if (!holds) standIn().faults.emplace_back(fault);
}

inline cudaError_t fail(cudaError_t error) { return standIn().lastError = error; }

template <class Work>
cudaError_t attempt(const Work& work) {
    if (standIn().callsUntilFailure-- == 0) return fail(cudaErrorUnknown);
    work();
    return cudaSuccess;
}

template <class T, class Make>
cudaError_t acquire(T** out, const Make& make) {
    return attempt([&] { standIn().live.insert(*out = make()); });
}

template <class Registration, class... Arguments>
cudaError_t registerObject(cudaGraphicsResource** out, unsigned flags, Arguments... arguments) {
    if (standIn().refuseRegistration) return fail(cudaErrorOperatingSystem);
    return acquire(out, [&] {
        standIn().calls.push_back("register " + std::to_string(flags));
        return new Registration(arguments...);
    });
}

}  // namespace cuscope::test
