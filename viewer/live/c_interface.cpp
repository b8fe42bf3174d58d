#include <cuscope/cuscope.h>
#include <cuscope/error.hpp>
#include <cuscope/show.hpp>

#include "interop/src/tensor.hpp"
#include "interop/src/text.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope {
namespace {

Tensor tensorFrom(const void* data, std::string_view typeName, int rank, const std::int64_t* shape,
                  const std::int64_t* strides) {
    const std::optional<Type> type = typeNamed(typeName);
    if (!type) throw InputError(concat('"', typeName, "\" is not an element type, such as u8, i32, f16 or f32"));
    if (rank < 0 || rank > static_cast<int>(highestRank))
        throw InputError(concat("an array has 0 to ", highestRank, " axes, and not ", rank));
    if (rank > 0 && shape == nullptr) throw InputError("the shape is null");
    return {data,
            *type,
            {shape, shape + rank},
            strides != nullptr ? Index(strides, strides + rank) : Index{},
            detail::memoryAt(data)};
}

const char* orEmpty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace
}  // namespace cuscope

// NOLINTBEGIN(readability-identifier-naming)
const char* cuscope_show(const char* name, const void* data, const char* type, int rank, const int64_t* shape,
                         const int64_t* strides, const char* axes, void* stream) try {
    using cuscope::orEmpty;
    cuscope::show(orEmpty(name), cuscope::tensorFrom(data, orEmpty(type), rank, shape, strides),
                  static_cast<cudaStream_t>(stream), {.axes = orEmpty(axes)});
    return nullptr;
} catch (const std::exception& error) {
    thread_local std::string message;
    return (message = error.what()).c_str();
}

int cuscope_flush(int milliseconds) try {
    return cuscope::flush(std::chrono::milliseconds(milliseconds)) ? 1 : 0;
} catch (const std::exception& error) {
    cuscope::live::warnOnce(error.what());
    return 0;
}
// NOLINTEND(readability-identifier-naming)
