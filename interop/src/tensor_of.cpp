#include <cuscope/error.hpp>
#include <cuscope/tensor_of.hpp>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "interop/src/tensor.hpp"
#include "interop/src/text.hpp"

namespace cuscope::detail {
namespace {

/// Null unless the program has loaded NVIDIA's driver.
void* findInDriver(const char* name) {
#ifdef _WIN32
    const HMODULE driver = GetModuleHandleW(L"nvcuda.dll");
    return driver != nullptr ? reinterpret_cast<void*>(GetProcAddress(driver, name)) : nullptr;
#else
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver == nullptr) return nullptr;
    void* found = dlsym(driver, name);
    dlclose(driver);
    return found;
#endif
}

void requireMatrix(std::size_t rank, std::string_view what) {
    if (rank < 2) throw InputError(concat(what, " needs a shape with rows and columns"));
}

/// The axes outside the last two of `rank` take whole matrices of so many bytes.
void stackMatrices(Tensor& tensor, std::size_t rank, std::int64_t bytes) {
    for (std::size_t axis = rank - 2; axis-- > 0; bytes *= tensor.shape[axis]) tensor.strides[axis] = bytes;
}

}  // namespace

// The runtime would start CUDA in a program that has no use for it, and make a context on its default GPU.
Memory memoryAt(const void* address) {
    constexpr int memoryTypeAttribute = 2;  // CU_POINTER_ATTRIBUTE_MEMORY_TYPE
    constexpr unsigned deviceType = 2;      // CU_MEMORYTYPE_DEVICE, which managed memory has too
    const auto getAttribute = reinterpret_cast<int (*)(void*, int, const void*)>(findInDriver("cuPointerGetAttribute"));
    unsigned type = 0;
    const bool isKnown = getAttribute != nullptr && getAttribute(&type, memoryTypeAttribute, address) == 0;
    return isKnown && type == deviceType ? Memory::device : Memory::host;
}

Tensor packedElements(const void* data, const Shape& shape, std::size_t elementBytes) {
    Tensor tensor = packedTensor(data, Type::u8, shape.lengths, memoryAt(data));
    for (std::int64_t& stride : tensor.strides) stride *= static_cast<std::int64_t>(elementBytes);
    return tensor;
}

void requireWithin(const Tensor& tensor, const void* container, std::size_t bytes) {
    validate(tensor);
    const std::int64_t end =
        static_cast<const char*>(tensor.data) - static_cast<const char*>(container) + byteSpan(tensor).size;
    if (elementCount(tensor) > 0 && end > static_cast<std::int64_t>(bytes))
        throw InputError(
            concat("the shape ", shapeText(tensor), " takes ", end, " bytes, and the container has only ", bytes));
}

Tensor withPitch(Tensor tensor, std::size_t rank, std::size_t pitch) {
    requireMatrix(rank, "pitched memory");
    std::int64_t& rowBytes = tensor.strides[rank - 2];
    if (static_cast<std::int64_t>(pitch) < rowBytes)
        throw InputError(concat("a pitch counts bytes, and ", pitch, " is less than a row's ", rowBytes));
    rowBytes = static_cast<std::int64_t>(pitch);
    stackMatrices(tensor, rank, rowBytes * tensor.shape[rank - 2]);
    return tensor;
}

Tensor inColumnOrder(Tensor tensor, std::size_t rank, std::int64_t leadingDimension) {
    requireMatrix(rank, "a column-major matrix");
    const std::int64_t rows = tensor.shape[rank - 2];
    if (leadingDimension != 0 && leadingDimension < rows)
        throw InputError(concat("a leading dimension of ", leadingDimension, " is less than the ", rows, " rows"));
    tensor.strides[rank - 2] = tensor.strides[rank - 1];
    tensor.strides[rank - 1] *= std::max(leadingDimension, rows);
    stackMatrices(tensor, rank, tensor.strides[rank - 1] * tensor.shape[rank - 1]);
    return tensor;
}

}  // namespace cuscope::detail
