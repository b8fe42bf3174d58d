#pragma once

#include <cuscope/source_options.hpp>

#include <string>
#include <string_view>

#include "kernels/src/inspection.hpp"
#include "viewer/base/part.hpp"
#include "viewer/base/ranks.hpp"
#include "viewer/base/stamp.hpp"

namespace cuscope::live {

using viewer::Stamp;

/// In bytes, of a name and also of a key.
constexpr std::size_t longestName = 255;

/// CUDA copies this many bytes from the host to a GPU without waiting for the stream.
constexpr std::int64_t mostUploadedBytes = 64 << 10;

/// One tensor of a call of `show`, read and checked.
struct Frame {
    std::string name;
    std::string key;  ///< The entry of a dict or list that this tensor is, with nested keys joined by dots.
    Part part;

    Stamp stamp;                            ///< Set once the frame has been sent.
    std::optional<std::int64_t> askedStep;  ///< By the caller.

    // What the program wants of the channel:
    Offence offence = Offence::none;  ///< The values that spring the trap.
    bool isOnDemand = false;          ///< It is copied only while the viewer shows its name.

    // What the viewer is told:
    bool isSummarized = false;                ///< Its figures come apart from it, in a Summary.
    std::optional<std::int64_t> trappedAt{};  ///< If it has sprung the trap, the position of the element that did.
    bool isInSlot = false;                    ///< Its memory is still the program's, as `Reception::parks` has asked.

    std::string detailsText{};  ///< The part's details, as they travel.

    std::string sourceName() const { return key.empty() ? name : name + ':' + key; }

    /// The name, if the tensor is an entry of a dict or list.
    std::string container() const { return key.empty() ? "" : name; }

    /// What the channel and the viewer's list call it, once it has its stamp.
    std::string listedName() const { return viewer::nameOfRank(sourceName(), stamp.rank); }
};

/// The option that gives an attachment other than labels and colours.
std::vector<Tensor> SourceOptions::*optionFor(const Attachment& attachment);

/// A part in one run of memory of its own, with its pieces put together.
Part packedCopy(Part part, cudaStream_t stream);

/// The part has no storage. Throws an InputError that says what would be accepted.
Frame readFrame(std::string_view name, const Samples& samples, const SourceOptions& options, std::string_view key = {});

/// For a name's call of this number.
Stamp stampNow(const Frame& frame, std::int64_t call, int rank);

/// The first of its tensors that has elements in device memory, or null. A cloud with no points may still have boxes.
const Tensor* firstOnDevice(const Frame& frame);
inline bool isOnHost(const Frame& frame) { return firstOnDevice(frame) == nullptr; }

/// Throws an InputError unless the steps and the time are in their ranges.
void validate(const Stamp& stamp);

/// Throws an InputError unless the tensors of a frame are valid, and fit their axes and each other.
void validate(const Frame& frame);

/// Has the viewer select the frame's source when it arrives.
void markAskedFor(Frame& frame);

}  // namespace cuscope::live
