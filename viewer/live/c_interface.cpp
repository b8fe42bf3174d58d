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

/// Gives why `work` has failed, or null.
template <class Work>
const char* refusalOf(const Work& work) try {
    work();
    return nullptr;
} catch (const std::exception& error) {
    thread_local std::string message;
    return (message = error.what()).c_str();
}

}  // namespace
}  // namespace cuscope

// NOLINTBEGIN(readability-identifier-naming)
const char* cuscope_show(const char* name, const void* data, const char* type, int rank, const int64_t* shape,
                         const int64_t* strides, const char* axes, void* stream) {
    using namespace cuscope;
    if (live::isDisabled()) return nullptr;
    return refusalOf([&] {
        show(orEmpty(name), tensorFrom(data, orEmpty(type), rank, shape, strides), static_cast<cudaStream_t>(stream),
             {.axes = orEmpty(axes)});
    });
}

/// For the debugger's script alone, so no header has it. It shows host memory, and can have the viewer select it.
extern "C" const char* cuscope_debugger_show(const char* name, const void* data, const char* type, int rank,
                                             const int64_t* shape, const int64_t* strides, const char* axes,
                                             int isAskedFor) {
    using namespace cuscope;
    return refusalOf([&] {
        live::Frame frame = live::readFrame(name, tensorFrom(data, type, rank, shape, strides), {.axes = axes});
        if (isAskedFor != 0) live::markAskedFor(frame);
        live::show(frame, nullptr);
    });
}

int cuscope_flush(int milliseconds) try {
    return cuscope::flush(std::chrono::milliseconds(milliseconds)) ? 1 : 0;
} catch (const std::exception& error) {
    cuscope::live::warnOnce(error.what());
    return 0;
}
// NOLINTEND(readability-identifier-naming)
