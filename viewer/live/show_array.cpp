// A CUDA array has no address, so its texels are shown from a copy that lives only in the stream.
#include <cuscope/error.hpp>
#include <cuscope/show.hpp>

#include "viewer/live/sending.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"
#include "viewer/live/guest.hpp"
#endif

namespace cuscope {

#if CUSCOPE_HAS_CUDA
namespace {

/// With no memory yet.
View viewLike(cudaArray_t array) {
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    if (array == nullptr || !succeeded(cudaArrayGetInfo(&format, &extent, nullptr, array)))
        throw InputError("this is not a CUDA array");
    const char* kind = format.f == cudaChannelFormatKindSigned     ? "i"
                       : format.f == cudaChannelFormatKindUnsigned ? "u"
                       : format.f == cudaChannelFormatKindFloat    ? "f"
                                                                   : "";
    const std::optional<Type> type = typeNamed(concat(kind, format.x));
    if (!type)
        throw InputError("a CUDA array must hold plain integers or floats, and not a compressed or video format");
    const auto side = [](std::size_t length) { return std::max<std::int64_t>(static_cast<std::int64_t>(length), 1); };
    return View::packed(nullptr, *type, {side(extent.width), side(extent.height), side(extent.depth)},
                        (format.x + format.y + format.z + format.w) / format.x);
}

}  // namespace

void show(std::string_view name, cudaArray_t array, cudaStream_t stream, const SourceOptions& options) try {
    if (live::isDisabled()) return;
    currentDevice();  // It says so if CUDA cannot be used.
    if (live::isCapturing(stream)) return;
    const live::RelaxedCapture relaxed;
    View view = viewLike(array);
    void* data = nullptr;
    check(cudaMallocAsync(&data, packedBytes(view), stream), "allocate a copy of a CUDA array");
    const std::shared_ptr<void> copy(data, [stream](void* held) { succeeded(cudaFreeAsync(held, stream)); });
    view.data = data;

    cudaMemcpy3DParms transfer{};
    transfer.srcArray = array;
    transfer.extent = cudaExtentOf(view.size);
    transfer.dstPtr = {data, static_cast<std::size_t>(view.strides.y), transfer.extent.width, transfer.extent.height};
    transfer.kind = cudaMemcpyDeviceToDevice;
    check(cudaMemcpy3DAsync(&transfer, stream), "copy a CUDA array");
    show(name, view, stream, options);
} catch (const MachineError& error) {
    live::warnOnce(error.what());
}
#else
void show(std::string_view, cudaArray_t, cudaStream_t, const SourceOptions&) {
    if (!live::isDisabled()) live::warnOnce("this build of cuscope has no CUDA");
}
#endif

}  // namespace cuscope
