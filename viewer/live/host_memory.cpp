#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cuscope/error.hpp>

#include <cstring>

#include "kernels/src/tensor_kernels.hpp"
#include "viewer/live/lane.hpp"

namespace cuscope::live {
namespace {

class HostLane final : public Lane {
public:
    Block allocate(std::int64_t bytes) override { return allocateHostBlock(bytes); }
    void copy(void* to, const void* from, std::int64_t bytes) override { std::memcpy(to, from, bytes); }
    void pack(void* to, const Tensor& from) override { cuscope::pack(from, to, nullptr); }
    void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) override { word = value; }
};

}  // namespace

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
    if (data == MAP_FAILED) checkCall(-1, "map shared memory");
    madvise(data, bytes, MADV_DONTFORK);
    return {data, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

std::unique_ptr<Lane> hostLane() { return std::make_unique<HostLane>(); }

}  // namespace cuscope::live
