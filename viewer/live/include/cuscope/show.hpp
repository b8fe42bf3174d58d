#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/source_options.hpp>
#include <cuscope/tensor_of.hpp>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuscope {

/// Shows samples in the viewer, which is another process. The first call starts it unless one is listening.
///
/// Device samples are copied in the order of `stream`, and the call waits for neither the stream nor the viewer.
/// Host samples are copied before it returns. Under graph capture it does nothing. Any thread may call it.
/// Bad arguments throw an InputError; any other trouble is one warning on standard error.
void show(std::string_view name, const Samples& samples, cudaStream_t stream = nullptr,
          const SourceOptions& options = {});

/// A pointer or a container with a shape, as in `show("c", d_c, {m, n})`. See `tensorOf`.
template <class Data, std::enable_if_t<!std::is_convertible_v<Data, Samples>, int> = 0>
void show(std::string_view name, const Data& data, const Shape& shape, cudaStream_t stream = nullptr,
          const SourceOptions& options = {}) {
    show(name, tensorOf(data, shape), stream, options);
}

/// A container or an mdspan.
template <class Container,
          std::enable_if_t<detail::isContainer<Container> && !std::is_convertible_v<Container, Samples>, int> = 0>
void show(std::string_view name, const Container& container, cudaStream_t stream = nullptr,
          const SourceOptions& options = {}) {
    show(name, tensorOf(container), stream, options);
}

/// A CUDA array of integers or floats, on the current GPU.
void show(std::string_view name, cudaArray_t array, cudaStream_t stream = nullptr, const SourceOptions& options = {});

/// Waits until the viewer has the newest frame of every name. False if there is no viewer, if time runs out, or if
/// such a frame has been given up since the last call.
bool flush(std::chrono::milliseconds timeout = std::chrono::seconds(10));

/// From now on, `show` writes every frame into this folder, and starts no viewer. `cuscope FOLDER` opens them. An empty
/// path ends the recording. While there is one, `flush` also waits until the frames have been written.
void record(const std::filesystem::path& folder);

/// An element that has sprung the trap.
struct NonFinite {
    std::string name;
    std::int64_t step = 0;
    std::vector<std::int64_t> index;
};

/// The first NaN or infinity of the calls with `SourceOptions::trap`, if there has been one. It waits until their
/// streams have checked them, and throws a MachineError if that takes over a minute. `reset` then sets the trap again.
std::optional<NonFinite> firstNonFinite(bool reset = false);

namespace detail {

/// The viewer that `show` tries to start before it looks on PATH. The text must outlive the program's calls.
bool preferViewer(const char* program) noexcept;

#ifdef CUSCOPE_VIEWER_PROGRAM
inline const bool viewerPreferred = preferViewer(CUSCOPE_VIEWER_PROGRAM);
#endif

}  // namespace detail
}  // namespace cuscope
