#include "viewer/live/driver.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif
#include <cuscope/error.hpp>

#include <algorithm>

#include "interop/src/cuda_support.hpp"
#include "interop/src/text.hpp"

namespace cuscope::live {
namespace {

#ifdef _WIN32
HMODULE openDriver() { return LoadLibraryExW(L"nvcuda.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32); }
void* findIn(HMODULE library, const char* name) { return reinterpret_cast<void*>(GetProcAddress(library, name)); }
#else
void* openDriver() { return dlopen("libcuda.so.1", RTLD_NOW); }
void* findIn(void* library, const char* name) { return dlsym(library, name); }
#endif

Driver load() {
    auto* library = openDriver();
    if (library == nullptr) throw MachineError("cannot use CUDA: there is no NVIDIA driver");
    const auto find = [library]<class Call>(Call& call, const char* name) {
        call = reinterpret_cast<Call>(findIn(library, name));
        if (call == nullptr) throw MachineError(concat("cannot use CUDA: the driver is too old to have ", name));
    };
    Driver loaded;
#define CUSCOPE_TEXT(name) #name
#define CUSCOPE_FIND(name) find(loaded.name, CUSCOPE_TEXT(name));
    CUSCOPE_DRIVER_CALLS(CUSCOPE_FIND)
    if (loaded.cuInit(0) != CUDA_SUCCESS) throw MachineError("cannot use CUDA: the driver does not start");
    return loaded;
}

/// Unlike `deviceAt`, this creates no context on the GPU that the thread has as its default.
int ordinalAt(const void* address) {
    int device = 0;
    const CUresult status = driver().cuPointerGetAttribute(&device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                                           reinterpret_cast<CUdeviceptr>(address));
    if (status == CUDA_ERROR_INVALID_VALUE)
        throw InputError("the samples are not in device memory: host memory needs Memory::host");
    checkDriver(status, "find the GPU of the samples");
    return device;
}

}  // namespace

const Driver& driver() {
    static const Driver loaded = load();
    return loaded;
}

void checkDriver(CUresult status, std::string_view action) {
    if (status == CUDA_SUCCESS) return;
    const char* why = nullptr;
    driver().cuGetErrorString(status, &why);
    throw CudaError(concat("cannot ", action, ": ", why != nullptr ? why : "unknown error"), status);
}

int deviceOf(const Frame& frame) {
    const int device = ordinalAt(firstOnDevice(frame)->data);
    const auto requireHere = [&](const Part& part, std::string_view name) {
        if (part.tensor.memory == Memory::host || elementCount(part.tensor) == 0) return;
        const auto isElsewhere = [&](const Tensor& piece) { return ordinalAt(piece.data) != device; };
        if ((&part != &frame.part && isElsewhere(part.tensor)) || std::ranges::any_of(part.pieces, isElsewhere))
            throw InputError(concat("the ", name, " must be on the same GPU as the source"));
    };
    requireHere(frame.part, "coordinates");
    for (const auto& [name, member] : attachments) {
        if (frame.part.*member) requireHere(*(frame.part.*member), name);
    }
    return device;
}

GuestScope::GuestScope(int device) {
    checkDriver(driver_.cuCtxGetCurrent(&context_), "use CUDA");
    // A default stream is the current context's, so a context that the caller has made on this GPU stays current.
    CUdevice current = 0;
    if (driver_.cuCtxGetDevice(&current) != CUDA_SUCCESS || current != device)
        check(cudaSetDevice(device), "select a CUDA device");
    relaxed_.emplace();
}

GuestScope::~GuestScope() {
    relaxed_.reset();
    driver_.cuCtxSetCurrent(context_);
}

}  // namespace cuscope::live
