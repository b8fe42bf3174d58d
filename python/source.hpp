#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "python/array.hpp"
#include "viewer/live/frame.hpp"

namespace cuscope::python {

using Word = std::optional<std::string_view>;

/// Python's keywords as `SourceOptions`, with the arrays that those point into.
struct Options {
    Options(Word kind, Word layout, std::optional<std::array<double, 2>> range, Word colormap,
            std::optional<bool> alpha, std::optional<std::vector<double>> spacing,
            std::optional<std::array<float, 4>> intrinsics, std::optional<float> depthScale, std::string axes,
            Index index, std::optional<std::int64_t> step, bool trap, bool allowMinusInfinity, bool onDemand);

    /// By the name of an attachment, or "y" or "z".
    void attach(std::string_view name, const std::vector<const Array*>& given);

    SourceOptions source;
    bool isOnDemand;
    std::vector<Array> arrays;
};

/// A checked frame, and the arrays that it points into.
class Source {
public:
    /// `key` is empty unless the array is an entry of a container.
    Source(std::string_view name, std::string_view key, const Array& array, const Options& options);

    const Array& array() const { return array_; }

    /// Runs `work` without the GIL, with the frame and a stream in which it may read all the arrays.
    template <class Work>
    void read(const Work& work) const {
        std::vector<const Array*> all{&array_};
        for (const Array& each : attached_) all.push_back(&each);
        const StreamJoin join(std::move(all));
        {
            const nanobind::gil_scoped_release released;
            work(frame_, array_.stream);
        }
        join.end();
    }

    /// Its CUDA device, or 0 if it is on the host.
    int device() const;

    /// An empty `socket` stands for the usual viewer.
    void show(std::string_view socket) const;

private:
    Array array_;
    std::vector<Array> attached_;
    live::Frame frame_;
};

/// What making an Array and a Source and showing that would do, in one call. The array needs no lease, and the options
/// have no arrays. An empty one is left out.
void showDlpack(std::string_view name, const nanobind::ndarray<nanobind::ro>& exported, std::uintptr_t stream,
                const Options& options);

}  // namespace cuscope::python
