#include <cuscope/error.hpp>

#include "interop/src/cuda_support.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "viewer/live/driver.hpp"
#include "viewer/live/gpu_budget.hpp"
#include "viewer/live/lane.hpp"

namespace cuscope::live {
namespace {

class DeviceLane final : public Lane {
public:
    DeviceLane(int onDevice, cudaStream_t inStream, Table& table) : scope_(onDevice), stream_(inStream), table_(table) {
        device = onDevice;
    }

    /// False if the stream is being captured, when asking for its number would spoil the capture.
    bool identify() {
        cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
        const cudaError_t status = cudaStreamIsCapturing(stream_, &capture);
        if (!succeeded(status) && status != cudaErrorStreamCaptureImplicit) check(status, "use the stream");
        if (status != cudaSuccess || capture != cudaStreamCaptureStatusNone) return false;
        unsigned long long number = 0;
        check(cudaStreamGetId(stream_, &number), "use the stream");
        stream = number;
        return true;
    }

    std::int64_t room() const override { return roomOnGpu(); }
    Block allocate(std::int64_t bytes) override { return allocateDeviceBlock(bytes, device.value()); }

    void copy(void* to, const void* from, std::int64_t bytes) override {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copy a frame");
    }

    void pack(void* to, const Tensor& from) override { cuscope::pack(from, forKernels(to), stream_); }

    void inspect(const Tensor& tensor, const Inspection& inspection) override {
        Inspection mapped = inspection;
        mapped.findings = reinterpret_cast<Findings*>(addressOf(inspection.findings));
        if (inspection.trap != nullptr) mapped.trap = reinterpret_cast<Trap*>(addressOf(inspection.trap));
        if (inspection.copy != nullptr) mapped.copy = forKernels(inspection.copy);
        cuscope::inspect(tensor, mapped, stream_);
    }

    void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) override {
        checkDriver(driver().cuStreamWriteValue32(stream_, addressOf(&word), value, 0), "mark a frame as complete");
    }

private:
    /// A block may be pinned host memory, which kernels can know by another address, or after a reset not at all.
    static void* forKernels(void* inBlock) {
        void* address = nullptr;
        checkDriver(driver().cuPointerGetAttribute(static_cast<void*>(&address), CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                                   reinterpret_cast<CUdeviceptr>(inBlock)),
                    "reach shared memory");
        return address;
    }

    /// Where the GPU finds something in the start of the table, which is the part that streams write.
    CUdeviceptr addressOf(void* inTable) {
        // Each lane asks, since a reset of the device ends the registration. The runtime would keep a failure in
        // place of the caller's last error.
        if (mappedTable_ == 0 && driver().cuMemHostGetDevicePointer(&mappedTable_, &table_, 0) != CUDA_SUCCESS) {
            constexpr std::size_t bytes = sizeof table_.done + sizeof table_.findings + sizeof table_.traps;
            check(cudaHostRegister(&table_, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped),
                  "pin shared memory");
            checkDriver(driver().cuMemHostGetDevicePointer(&mappedTable_, &table_, 0), "pin shared memory");
        }
        return mappedTable_ + (static_cast<char*>(inTable) - reinterpret_cast<char*>(&table_));
    }

    GuestScope scope_;
    cudaStream_t stream_;
    Table& table_;
    CUdeviceptr mappedTable_ = 0;
};

}  // namespace

std::unique_ptr<Lane> deviceLane(const Frame& frame, cudaStream_t stream, Table& table) {
    auto lane = std::make_unique<DeviceLane>(deviceOf(frame), stream, table);
    return lane->identify() ? std::move(lane) : nullptr;
}

}  // namespace cuscope::live
