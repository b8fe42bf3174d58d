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
    void inspect(const Tensor& tensor, const Inspection& inspection) override { cuscope::inspect(tensor, inspection); }
    void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) override { word = value; }
};

}  // namespace

std::unique_ptr<Lane> hostLane() { return std::make_unique<HostLane>(); }

}  // namespace cuscope::live
