#pragma once

#include "tests/interop/stand_in_runtime.hpp"

// What the files of the stand-in runtime share. The names at this level are CUDA's.
// NOLINTBEGIN(readability-identifier-naming)
struct cudaArray {
    cudaExtent extent{};  ///< No side is zero.
    std::vector<char> bytes;
};

struct cudaMipmappedArray {
    std::vector<cudaArray*> levels;
};

struct cudaGraphicsResource {
    virtual ~cudaGraphicsResource() = default;
    virtual void onMap() {}
    virtual void onUnmap() {}

    int device = cuscope::test::standIn().device;
    unsigned mapFlags = cudaGraphicsMapFlagsNone;
    bool mapped = false;
    cudaArray array;
    cudaMipmappedArray mipmapped{{&array}};
};
// NOLINTEND(readability-identifier-naming)

namespace cuscope::test {

inline void expect(bool holds, const char* fault) {
    if (!holds) standIn().faults.emplace_back(fault);
}

inline cudaError_t fail(cudaError_t error) { return standIn().lastError = error; }

/// Every function of the stand-in ends in this, with its own name as `call`.
template <class Work>
cudaError_t attempt(const char* call, const Work& work) {
    if (standIn().callsUntilFailure-- == 0) {
        standIn().failedCall = call;
        return fail(cudaErrorUnknown);
    }
    work();
    return cudaSuccess;
}

/// For a call that has had its effect, and may yet report the failure of earlier work.
inline cudaError_t report(const char* call) {
    return attempt(call, [] {});
}

template <class T, class Make>
cudaError_t acquire(const char* call, T** out, const Make& make) {
    return attempt(call, [&] { standIn().live.insert(*out = make()); });
}

inline cudaError_t release(const char* call, const void* handle) {
    expect(standIn().live.erase(handle) == 1, "released what was not held");
    return report(call);
}

template <class T>
cudaError_t destroy(const char* call, T* handle) {
    const cudaError_t status = release(call, handle);
    delete handle;
    return status;
}

template <class Registration, class... Arguments>
cudaError_t registerObject(const char* call, cudaGraphicsResource** out, unsigned flags, Arguments... arguments) {
    if (standIn().refuseRegistration) return fail(cudaErrorOperatingSystem);
    return acquire(call, out, [&] {
        standIn().calls.push_back("register " + std::to_string(flags));
        return new Registration(arguments...);
    });
}

}  // namespace cuscope::test
