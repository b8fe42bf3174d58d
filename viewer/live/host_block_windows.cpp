#include <windows.h>
#include <cuscope/error.hpp>

#include "viewer/live/block.hpp"

namespace cuscope::live {

Block allocateHostBlock(std::int64_t bytes) {
    void* data = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (data == nullptr) failCall("allocate memory for frames");
    return {{data, [](void* allocated) { VirtualFree(allocated, 0, MEM_RELEASE); }}, bytes};
}

std::shared_ptr<void> mapHostBlock(const Descriptor&, std::int64_t) {
    throw InputError("programs share no memory on Windows");
}

}  // namespace cuscope::live
