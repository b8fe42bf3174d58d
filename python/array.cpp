#include "python/array.hpp"

#include <cuscope/error.hpp>

#include <algorithm>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/release_after.hpp"
#include "viewer/live/guest.hpp"
#endif

namespace cuscope::python {
namespace {

namespace nb = nanobind;

/// `name` is as `nameOf` spells types, and `shown` as the user knows it.
Type typeOf(const std::string& name, const std::string& shown) {
    if (const std::optional<Type> type = typeNamed(name)) return *type;
    throw InputError(concat("an array of ", shown, " cannot be shown: the types accepted are bool, integers of 8 to ",
                            "64 bits, float8_e4m3fn, float8_e5m2, float16, bfloat16, float32, float64, complex64 and ",
                            "complex128"));
}

Type typeOf(nb::dlpack::dtype type) {
    using Code = nb::dlpack::dtype_code;
    const std::string bits = std::to_string(type.bits) + (type.lanes == 1 ? "" : " vectors");
    // DLPack's codes for these are newer than some versions of nanobind.
    constexpr int float8E4m3fn = 10;
    constexpr int float8E5m2 = 12;
    if (type.code == float8E4m3fn && bits == "8") return Type::f8e4m3;
    if (type.code == float8E5m2 && bits == "8") return Type::f8e5m2;
    switch (static_cast<Code>(type.code)) {
        case Code::Int: return typeOf("i" + bits, "int" + bits);
        case Code::UInt: return typeOf("u" + bits, "uint" + bits);
        case Code::Float: return typeOf("f" + bits, "float" + bits);
        case Code::Bfloat: return typeOf("bf" + bits, "bfloat" + bits);
        case Code::Bool: return typeOf(bits == "8" ? "bool" : "", "bool" + bits);
        case Code::Complex: return typeOf("c" + bits, "complex" + bits);
        default: return typeOf("", concat("DLPack's type ", int{type.code}, " of ", bits, " bits"));
    }
}

/// The array interfaces count bytes, and have no codes for the types that NumPy lacks.
std::string nameOfCode(const std::string& code) {
    if (code == "b1") return "bool";
    if (code == "bfloat16") return "bf16";
    if (code == "float8_e4m3fn") return "f8e4m3";
    if (code == "float8_e5m2") return "f8e5m2";
    if (code == "c16") return "c128";
    const bool sized = code.size() == 2 && code[1] >= '1' && code[1] <= '8';
    return sized ? concat(code[0], 8 * (code[1] - '0')) : "";
}

#if CUSCOPE_HAS_CUDA
/// Work that is put in `later` from now on follows all that is in `earlier`.
void order(cudaStream_t earlier, cudaStream_t later) {
    if (earlier == later) return;
    EventHandle event;
    check(cudaEventCreateWithFlags(event.out(), cudaEventDisableTiming), "order two streams");
    check(cudaEventRecord(event.get(), earlier), "order two streams");
    check(cudaStreamWaitEvent(later, event.get()), "order two streams");
}

/// Any call of cuscope's may end a lease, and most run without the GIL.
std::shared_ptr<nb::object> sharedAnywhere(const nb::object& object) {
    return {new nb::object(object), [](nb::object* held) {
                const nb::gil_scoped_acquire gil;
                delete held;
            }};
}
#endif

}  // namespace

Array fromInterface(nb::object owner, std::uintptr_t address, const std::string& code, std::vector<std::int64_t> shape,
                    std::vector<std::int64_t> strides, bool onDevice, std::uintptr_t stream) {
    return {{reinterpret_cast<const void*>(address), typeOf(nameOfCode(code), "type " + code), std::move(shape),
             std::move(strides), onDevice ? Memory::device : Memory::host},
            reinterpret_cast<cudaStream_t>(stream),
            std::move(owner)};
}

Tensor tensorOf(const nb::ndarray<nb::ro>& exported) {
    const int device = exported.device_type();
    const bool onDevice = device == nb::device::cuda::value || device == nb::device::cuda_managed::value;
    if (!onDevice && device != nb::device::cpu::value && device != nb::device::cuda_host::value)
        throw InputError("an array must be on the host, or on a CUDA device");

    Tensor tensor{exported.data(), typeOf(exported.dtype()), {}, {}, onDevice ? Memory::device : Memory::host};
    tensor.shape.assign(exported.shape_ptr(), exported.shape_ptr() + exported.ndim());
    tensor.strides.assign(exported.stride_ptr(), exported.stride_ptr() + exported.ndim());
    for (std::int64_t& stride : tensor.strides) stride *= sizeOf(tensor.type);
    return tensor;
}

Array fromDlpack(const nb::ndarray<nb::ro>& exported, std::uintptr_t stream, bool needsLease) {
    using Held = nb::ndarray<nb::ro>;
    const nb::capsule owner(new Held(exported), [](void* held) noexcept { delete static_cast<Held*>(held); });
    return {tensorOf(exported), reinterpret_cast<cudaStream_t>(stream), owner, needsLease};
}

bool Array::isBeingCaptured() const {
#if CUSCOPE_HAS_CUDA
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    return tensor.memory == Memory::device && stream != cudaStreamLegacy &&
           succeeded(cudaStreamIsCapturing(stream, &capture)) && capture != cudaStreamCaptureStatusNone;
#else
    return false;
#endif
}

StreamJoin::StreamJoin(std::vector<const Array*> arrays) : onDevice_(std::move(arrays)) {
    std::erase_if(onDevice_, [](const Array* array) {
        return array->tensor.memory == Memory::host || array->tensor.data == nullptr;
    });
#if CUSCOPE_HAS_CUDA
    for (const Array* array : onDevice_) {
        if (array->stream == onDevice_.front()->stream) continue;
        const DeviceScope scope(deviceAt(array->tensor.data));
        if (!live::isCapturing(onDevice_.front()->stream)) order(array->stream, onDevice_.front()->stream);
    }
#endif
}

void StreamJoin::end() const {
#if CUSCOPE_HAS_CUDA
    for (const Array* array : onDevice_) {
        const cudaStream_t stream = onDevice_.front()->stream;
        if (array->stream == stream && !array->needsLease) continue;
        const DeviceScope scope(deviceAt(array->tensor.data));
        if (live::isCapturing(stream)) return;
        order(stream, array->stream);
        if (!array->needsLease) continue;
        const live::RelaxedCapture relaxed;  // Older leases are asked after too.
        releaseAfter(stream, sharedAnywhere(array->owner));
    }
#endif
}

}  // namespace cuscope::python
