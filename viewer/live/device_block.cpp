#include <cuscope/device_buffer.hpp>
#include <cuscope/error.hpp>
#include <cuscope/stream.hpp>

#include <algorithm>

#include "interop/src/cuda_support.hpp"
#include "viewer/live/block.hpp"
#include "viewer/live/driver.hpp"
#include "viewer/live/gpu_budget.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

constexpr auto asDescriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

void release(CUmemGenericAllocationHandle allocation) noexcept { driver().cuMemRelease(allocation); }
using Allocation = detail::Handle<CUmemGenericAllocationHandle, release>;

GpuId idOfGpu(int device) {
    CUuuid uuid{};
    checkDriver(driver().cuDeviceGetUuid(&uuid, device), "identify the GPU");
    return std::to_array(uuid.bytes);
}

CUmemLocation locationOf(int device) {
    CUmemLocation location{};
    location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return location;
}

/// The mapping keeps the memory alive.
std::shared_ptr<void> map(const Allocation& allocation, std::size_t bytes, int device) {
    constexpr std::string_view action = "map shared device memory";
    CUdeviceptr address = 0;
    checkDriver(driver().cuMemAddressReserve(&address, bytes, 0, 0, 0), action);
    std::shared_ptr<void> data(reinterpret_cast<void*>(address), [address, bytes](void*) {
        driver().cuMemUnmap(address, bytes);
        driver().cuMemAddressFree(address, bytes);
    });
    checkDriver(driver().cuMemMap(address, bytes, 0, allocation.get(), 0), action);
    const CUmemAccessDesc access{locationOf(device), CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    checkDriver(driver().cuMemSetAccess(address, bytes, &access, 1), action);
    return data;
}

Block allocateExported(std::int64_t bytes, int device) {
    constexpr std::string_view action = "allocate shared device memory";
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.requestedHandleTypes = asDescriptor;
    properties.location = locationOf(device);
    std::size_t page = 0;
    checkDriver(driver().cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM), action);
    const std::size_t size = (bytes + page - 1) / page * page;

    Allocation allocation;
    checkDriver(driver().cuMemCreate(allocation.out(), size, &properties, 0), action);
    int number = -1;
    checkDriver(driver().cuMemExportToShareableHandle(&number, allocation.get(), asDescriptor, 0), action);
    Descriptor descriptor(number);
    keepFromChildren(descriptor);
    return {map(allocation, size, device), static_cast<std::int64_t>(size), std::move(descriptor), idOfGpu(device)};
}

Block allocatePinned(std::int64_t bytes, int device) {
    sayOnce("the GPU is nearly full, so frames go through host memory, which is slower");
    Block block = allocateHostBlock(bytes);
    check(cudaHostRegister(block.data.get(), bytes, cudaHostRegisterPortable | cudaHostRegisterMapped),
          "pin shared memory");
    block.data = {block.data.get(), [pages = block.data, device](void* data) {
                      try {
                          const GuestScope scope(device);
                          succeeded(cudaHostUnregister(data));
                      } catch (const MachineError&) {  // NOLINT(bugprone-empty-catch): the context has gone.
                      }
                  }};
    return block;
}

}  // namespace

Block allocateDeviceBlock(std::int64_t bytes, int device) {
    if (roomOnGpu() < bytes) return allocatePinned(bytes, device);
    try {
        return allocateExported(bytes, device);
    } catch (const CudaError& error) {
        if (error.status() == CUDA_ERROR_OUT_OF_MEMORY) throw;
    }
    // Windows and WSL2, for two, have no descriptors of device memory.
    const auto free = [](DeviceBuffer* buffer) {
        const RelaxedCapture relaxed;
        delete buffer;
    };
    const std::shared_ptr<DeviceBuffer> buffer(new DeviceBuffer(bytes), free);
    return {{buffer, buffer->data()}, bytes, {}, idOfGpu(device)};
}

std::shared_ptr<void> mapDeviceBlock(const Descriptor& descriptor, std::int64_t bytes, int device) {
    Allocation allocation;
    void* handle = reinterpret_cast<void*>(static_cast<std::intptr_t>(descriptor.get()));
    checkDriver(driver().cuMemImportFromShareableHandle(allocation.out(), handle, asDescriptor),
                "import shared device memory");
    return map(allocation, bytes, device);
}

void downloadAside(void* to, const void* from, std::int64_t bytes, int device) {
    const GuestScope scope(device);
    copyAndWait(to, from, bytes, Stream());
}

}  // namespace cuscope::live
