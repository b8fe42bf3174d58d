#include "viewer/base/attachments.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <numeric>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

/// A length that may be any but 0, one that may be 0 too, and the number of the source's points.
constexpr Range some{1, 0x1p40};
constexpr Range any{0, 0x1p40};
constexpr Range eachPoint{-1, -1};

/// The shape of what one item gets, for one kind of source.
struct Rule {
    PartPtr Part::*member;
    Kind source;
    std::string_view form;
    std::size_t rank;
    std::array<Range, 3> lengths;
};

constexpr Range boxRows{0, mostBoxes};
constexpr Rule rules[] = {
    {&Part::boxes,
     Kind::image,
     "(N, 4), or with a score and a class (N, 5) or (N, 6); N is at most 1048576",
     2,
     {boxRows, {4, 6}}},
    {&Part::classes, Kind::image, "(N,)", 1, {any}},
    {&Part::scores, Kind::image, "(N,)", 1, {any}},
    {&Part::keypoints,
     Kind::image,
     "(K, 2) or (N, K, 2), or with a confidence 3 in place of 2",
     3,
     {any, some, {2, 3}}},
    {&Part::edges, Kind::image, "(E, 2)", 2, {any, {2, 2}}},
    {&Part::heat, Kind::image, "(H, W)", 3, {Range{1, 1}, some, some}},
    {&Part::masks, Kind::image, "(N, H, W); N is at most 4096", 3, {Range{0, mostMasks}, some, some}},
    {&Part::vectors, Kind::image, "(H, W, 2) or (2, H, W)", 3, {some, some, {2, 2}}},
    {&Part::lines, Kind::image, "(N, 2, 2)", 3, {any, {2, 2}, {2, 2}}},

    {&Part::heat, Kind::volume, "(D, H, W)", 3, {some, some, some}},
    {&Part::transform, Kind::volume, "(4, 4) or (3, 4)", 2, {Range{3, 4}, {4, 4}}},

    {&Part::boxes, Kind::points, "(N, 7): a centre, a size and a yaw; N is at most 1048576", 2, {boxRows, {7, 7}}},
    {&Part::classes, Kind::points, "(N,)", 1, {any}},
    {&Part::scores, Kind::points, "(N,)", 1, {any}},
    {&Part::keypoints, Kind::points, "(K, 3) or (N, K, 3)", 3, {any, some, {3, 3}}},
    {&Part::edges, Kind::points, "(E, 2)", 2, {any, {2, 2}}},
    {&Part::vectors, Kind::points, "(P, 3), with a row for each point", 2, {eachPoint, {3, 3}}},
    {&Part::lines, Kind::points, "(N, 2, 3)", 3, {any, {2, 2}, {3, 3}}},
    {&Part::values, Kind::points, "(P,), with one for each point", 1, {eachPoint}},
    {&Part::faces, Kind::points, "(F, 3)", 2, {any, {3, 3}}},
    {&Part::transform, Kind::points, "(4, 4) or (3, 4)", 2, {Range{3, 4}, {4, 4}}},
};

/// What goes with a depth image goes with its points.
Kind kindOf(const Part& source) { return source.depth ? Kind::points : source.kind(); }

const Rule& ruleFor(const Attachment& attachment, const Part& source) {
    for (const Rule& rule : rules) {
        if (rule.member == attachment.member && rule.source == kindOf(source)) return rule;
    }
    constexpr std::array kinds{"a picture", "a volume", "points"};
    throw InputError(concat(attachment.name, " cannot go with ", kinds.at(static_cast<std::size_t>(kindOf(source))),
                            ", which is what ", shapeText(source.tensor), " as ", source.axes.text(), " is"));
}

[[noreturn]] void throwMisfit(const Attachment& attachment, const Tensor& given, const Part& source) {
    const std::int64_t items = itemCount(source);
    throw InputError(concat(attachment.name, " of shape ", shapeText(given), " cannot go with ",
                            shapeText(source.tensor), " as ", source.axes.text(), ": the shape is ",
                            ruleFor(attachment, source).form,
                            items > 1 ? concat(". Its ", items, " items take a list of those, or one more axis") : ""));
}

bool fits(const Index& shape, const Rule& rule, const Part& source) {
    for (std::size_t axis = 0; axis < rule.rank; ++axis) {
        const auto length = static_cast<double>(shape[axis]);
        const Range allowed = rule.lengths.at(axis);
        if (allowed == eachPoint ? shape[axis] != source.length("p") : length < allowed.lo || length > allowed.hi)
            return false;
        if (shape.front() == 0) break;
    }
    return true;
}

void insertAxis(Tensor& tensor, std::size_t axis) {
    tensor.shape.insert(tensor.shape.begin() + static_cast<std::ptrdiff_t>(axis), 1);
    tensor.strides.insert(tensor.strides.begin() + static_cast<std::ptrdiff_t>(axis), 0);
}

void eraseAxis(Tensor& tensor, std::size_t axis) {
    tensor.shape.erase(tensor.shape.begin() + static_cast<std::ptrdiff_t>(axis));
    tensor.strides.erase(tensor.strides.begin() + static_cast<std::ptrdiff_t>(axis));
}

/// A picture's or a scan's axes in the order that an array would have them in.
Tensor asArray(const Part& file) {
    std::vector<std::size_t> order = file.axes.indexAxes();
    for (const std::string_view name : {"d", "h", "w", "p", "c"}) {
        if (const std::optional<std::size_t> axis = file.axes.find(name)) order.push_back(*axis);
    }
    return permuted(file.tensor, order);
}

/// Adds and takes away axes of length 1, as far as that gives the rule's rank and one more. There are `items` to serve.
Tensor reshaped(Tensor tensor, const Rule& rule, std::int64_t items) {
    const auto rank = [&] { return tensor.shape.size(); };
    const auto fromEnd = [&](std::size_t place) { return place < rank() ? tensor.shape[rank() - 1 - place] : -1; };
    const bool isBatch = items > 1 && rank() > 0 && tensor.shape.front() == items;
    if (elementCount(tensor) == 0) {
        tensor.shape = tensor.strides = Index(rule.rank, 0);
    } else if (rule.rank == 1 && rank() > (isBatch ? 2 : 1) && fromEnd(0) == 1) {
        eraseAxis(tensor, rank() - 1);
    } else if (rule.member == &Part::masks && rank() > (isBatch ? 4 : 3) && fromEnd(2) == 1) {
        eraseAxis(tensor, rank() - 3);
    } else if (rule.member == &Part::vectors && rule.rank == 3 && fromEnd(0) != 2 && fromEnd(2) == 2) {
        std::rotate(tensor.shape.end() - 3, tensor.shape.end() - 2, tensor.shape.end());
        std::rotate(tensor.strides.end() - 3, tensor.strides.end() - 2, tensor.strides.end());
    } else if (rule.member == &Part::heat && rule.source == Kind::image && rank() > 2) {
        if (fromEnd(0) == 1) eraseAxis(tensor, rank() - 1);
        if (fromEnd(2) != 1) insertAxis(tensor, rank() - 2);
    }
    if (rule.member == &Part::heat && rank() == 5 && tensor.shape[1] == 1) eraseAxis(tensor, 1);
    while (rank() > rule.rank + 1 && tensor.shape.front() == 1) eraseAxis(tensor, 0);
    while (rank() < rule.rank + 1) insertAxis(tensor, 0);
    return tensor;
}

/// Of an attachment's first axis. A single item may have several heat maps to choose from.
bool servesItems(std::int64_t length, const Rule& rule, std::int64_t items) {
    return length == 1 || length == items || (rule.member == &Part::heat && items == 1 && length > 1);
}

Index itemShapeOf(const Tensor& tensor) { return {tensor.shape.begin() + 1, tensor.shape.end()}; }

Part joined(const Attachment& attachment, const std::vector<Tensor>& tensors, Index& counts) {
    std::vector<Tensor> pieces;
    for (const Tensor& tensor : tensors) {
        counts.push_back(tensor.shape[1]);
        if (tensor.shape[1] > 0) pieces.push_back(tensor);
    }
    Tensor whole = pieces.empty() ? tensors.front() : pieces.front();
    whole.shape[1] = 0;
    for (const Tensor& piece : pieces) {
        if (piece.type != whole.type || piece.memory != whole.memory ||
            !std::equal(piece.shape.begin() + 2, piece.shape.end(), whole.shape.begin() + 2)) {
            throw InputError(concat("the arrays in a list of ", attachment.name,
                                    " have one type and one memory, and differ only in their first axis"));
        }
        whole.shape[1] += piece.shape[1];
    }
    Part part = attachmentOf(packedTensor(whole.data, whole.type, whole.shape, whole.memory), nullptr);
    part.pieces = std::move(pieces);
    return part;
}

void validateOne(const Attachment& attachment, const Part& source) {
    const Rule& rule = ruleFor(attachment, source);
    const Tensor& tensor = (source.*rule.member)->tensor;
    validate(tensor);
    if (isComplex(tensor.type)) throw InputError(concat(attachment.name, " cannot be complex"));
    if (isFloat(tensor.type) && elementCount(tensor) > 0 &&
        (rule.member == &Part::faces || rule.member == &Part::edges))
        throw InputError(concat(attachment.name, " are integers, and not ", nameOf(tensor.type)));
    if (tensor.shape.size() != rule.rank + 1 || !servesItems(tensor.shape.front(), rule, itemCount(source)))
        throwMisfit(attachment, tensor, source);

    const auto listed = detailsOf(source).counts.find(attachment.name);
    const bool isList = listed != detailsOf(source).counts.end();
    Index shape = itemShapeOf(tensor);
    std::int64_t rest = shape.front();
    for (const std::int64_t rows : isList ? listed->second : Index{rest}) {
        shape.front() = rows;
        if (rows < 0 || rows > rest || !fits(shape, rule, source)) throwMisfit(attachment, tensor, source);
        rest -= rows;
    }
    if (isList && (std::ssize(listed->second) != itemCount(source) || tensor.shape.front() != 1))
        throwMisfit(attachment, tensor, source);
}

/// Classes and scores are of the boxes, or else of the masks, or else of the sets of keypoints.
void validateInstances(const Attachment& attachment, const Part& source) {
    const auto member = source.boxes ? &Part::boxes : source.masks ? &Part::masks : &Part::keypoints;
    if (!(source.*member)) throw InputError(concat(attachment.name, " need boxes, masks or keypoints"));
    for (std::int64_t item = 0; item < (detailsOf(source).counts.empty() ? 1 : itemCount(source)); ++item) {
        const std::int64_t own = itemOf(source, attachment.member, item).shape.front();
        if (const std::int64_t instances = itemOf(source, member, item).shape.front(); own != instances) {
            throw InputError(concat("there are ", own, ' ', attachment.name, " for ", instances, ' ',
                                    std::ranges::find(attachments, member, &Attachment::member)->name));
        }
    }
}

}  // namespace

std::int64_t itemCount(const Part& source) {
    std::int64_t count = 1;
    for (const std::size_t axis : source.axes.indexAxes()) count *= source.tensor.shape[axis];
    return count;
}

std::int64_t itemAt(const Part& source, const Index& element) {
    std::int64_t item = 0;
    for (const std::size_t axis : source.axes.indexAxes()) item = item * source.tensor.shape[axis] + element[axis];
    return item;
}

bool hasPlaceFor(const Part& source, const Attachment& attachment) {
    if (elementCount(source.tensor) > 0) return true;
    const PartPtr Part::*member = attachment.member;
    return source.kind() == Kind::points && itemCount(source) > 0 && member != &Part::faces &&
           member != &Part::values && member != &Part::vectors;
}

std::optional<Kind> kindThatTakes(const Attachment& attachment, const Tensor& tensor) {
    const PartPtr Part::*member = attachment.member;
    const std::int64_t columns = tensor.shape.empty() || elementCount(tensor) == 0 ? 0 : tensor.shape.back();
    if (member == &Part::faces || member == &Part::values) return Kind::points;
    if (member == &Part::masks || (member == &Part::keypoints && columns == 2)) return Kind::image;
    if (member == &Part::boxes && columns > 0) return columns < 7 ? Kind::image : Kind::points;
    if ((member == &Part::lines || member == &Part::vectors) && columns > 0)
        return columns == 3 ? Kind::points : Kind::image;
    return std::nullopt;
}

Part attachmentOf(Tensor tensor, std::shared_ptr<const void> storage) {
    Axes axes = axesEndingIn("", tensor.shape.size(), Kind::image);
    return {std::move(tensor), std::move(storage), std::move(axes)};
}

void attach(Part& source, const Attachment& attachment, std::vector<Part> given, Details& details) {
    const Rule& rule = ruleFor(attachment, source);
    const std::int64_t items = itemCount(source);
    const bool isList = given.size() > 1;
    if (isList && std::ssize(given) != items) {
        throw InputError(concat("a list of ", attachment.name, " has an array for each item, but there are ",
                                given.size(), " for the ", items, " of ", shapeText(source.tensor), " as ",
                                source.axes.text()));
    }

    std::vector<Tensor> tensors;
    for (const Part& part : given) {
        const Tensor array = part.plain ? withStrides(part.tensor) : asArray(part);
        validate(array);
        if (rule.member == &Part::heat && !part.plain && part.channels() > 1)
            throw InputError(concat("heat has one channel, and this picture has ", part.channels()));
        const Tensor& tensor = tensors.emplace_back(reshaped(array, rule, isList ? 1 : items));
        if (tensor.shape.size() != rule.rank + 1 || !fits(itemShapeOf(tensor), rule, source) ||
            (isList ? tensor.shape.front() != 1 : !servesItems(tensor.shape.front(), rule, items)))
            throwMisfit(attachment, array, source);
    }
    Part part = isList ? joined(attachment, tensors, details.counts[std::string(attachment.name)])
                       : attachmentOf(tensors.front(), given.front().storage);
    part.spacing = given.front().spacing;
    part.orientation = given.front().orientation;
    source.*attachment.member = std::make_shared<Part>(std::move(part));
    source.guessed = false;
}

void validateAttachments(const Part& source) {
    for (const Attachment& attachment : layerAttachments) {
        if (source.*attachment.member) validateOne(attachment, source);
    }
    if (source.classes) validateInstances({"classes", &Part::classes}, source);
    if (source.scores) validateInstances({"scores", &Part::scores}, source);
    if (source.edges && !source.keypoints) throw InputError("edges need keypoints");
    if (source.depth && (source.faces || source.values || source.vectors))
        throw InputError("faces, values and vectors cannot go with a depth image");
    for (const auto& [axis, texts] : detailsOf(source).ticks) {
        if (axis >= source.tensor.shape.size() || source.tensor.shape[axis] != std::ssize(texts))
            throw InputError("an axis has one tick for each of its positions");
    }
}

Tensor itemOf(const Part& source, PartPtr Part::*member, std::int64_t item) {
    Tensor tensor = (source.*member)->tensor;
    const auto listed =
        detailsOf(source).counts.find(std::ranges::find(attachments, member, &Attachment::member)->name);
    if (listed != detailsOf(source).counts.end()) {
        const Index& counts = listed->second;
        tensor =
            narrowed(tensor, 1, std::accumulate(counts.begin(), counts.begin() + item, std::int64_t{0}), counts[item]);
    } else {
        tensor = narrowed(tensor, 0, std::min(item, tensor.shape.front() - 1));
    }
    eraseAxis(tensor, 0);
    return tensor;
}

}  // namespace cuscope
