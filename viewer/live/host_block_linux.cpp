#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cuscope/error.hpp>

#include "viewer/live/block.hpp"

namespace cuscope::live {

Block allocateHostBlock(std::int64_t bytes) {
    constexpr std::string_view action = "allocate shared memory";
    Descriptor descriptor(checkCall(memfd_create("cuscope", MFD_CLOEXEC | MFD_ALLOW_SEALING), action));
    checkCall(ftruncate(descriptor.get(), bytes), action);
    checkCall(fcntl(descriptor.get(), F_ADD_SEALS, F_SEAL_SHRINK), action);
    return {mapHostBlock(descriptor, bytes), bytes, std::move(descriptor)};
}

std::shared_ptr<void> mapHostBlock(const Descriptor& descriptor, std::int64_t bytes) {
    // Reading past the end of a mapped file kills the reader.
    const int seals = fcntl(descriptor.get(), F_GET_SEALS);
    struct stat status {};
    if (seals == -1 || (seals & F_SEAL_SHRINK) == 0 || fstat(descriptor.get(), &status) == -1 || bytes < 1 ||
        status.st_size < bytes) {
        throw InputError("a block of shared memory is not what its message says");
    }
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor.get(), 0);
    if (data == MAP_FAILED) failCall("map shared memory");
    madvise(data, bytes, MADV_DONTFORK);
    return {data, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

}  // namespace cuscope::live
