#pragma once

#include "viewer/base/details.hpp"

// Boxes, heat maps, faces and the like, and how they go with their source. Labels and colours have rules of their own.
//
// An item is one position of all the source's index axes, counted in C order. An attachment's tensor has one axis more
// than what an item gets of it, in front. That has a position for each item, or one for them all. The arrays of a list
// follow each other along the second axis, and `Details::counts` says how many rows each has.
namespace cuscope {

constexpr std::int64_t mostBoxes = 1 << 20;
constexpr std::int64_t mostMasks = 4096;

/// All but labels, colours and the reference.
constexpr std::span<const Attachment> layerAttachments = std::span(attachments).subspan(2, 12);

std::int64_t itemCount(const Part& source);
std::int64_t itemAt(const Part& source, const Index& element);

/// What goes with an empty source is left out. But a cloud with no points may still have boxes and the like.
bool hasPlaceFor(const Part& source, const Attachment& attachment);

/// What a plain array must be, for this to go with it. Nothing if it may be several things.
std::optional<Kind> kindThatTakes(const Attachment& attachment, const Tensor& tensor);

/// Gives the source one array, or one for each of its items, in any of the shapes that people have them in. Throws an
/// InputError that says what would be accepted. The caller makes `details` the source's, and then validates it.
void attach(Part& source, const Attachment& attachment, std::vector<Part> given, Details& details);

/// Throws an InputError unless all that `attach` has given it, and its details, fit the source and each other.
void validateAttachments(const Part& source);

/// What an item gets of one of the source's attachments.
Tensor itemOf(const Part& source, PartPtr Part::*member, std::int64_t item);

/// An attachment, from a tensor that already has the axis for items.
Part attachmentOf(Tensor tensor, std::shared_ptr<const void> storage);

}  // namespace cuscope
