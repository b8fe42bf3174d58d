#include "interop/src/axes.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

constexpr std::size_t longestAxisName = 31;

/// A usual way to lay out an array. The letters name its last axes.
struct Convention {
    Kind kind;
    std::string_view letters;
    std::optional<Layout> layout;
    bool onRequest = false;  ///< Taken only if its kind is asked for.
};

/// The first that fits, with at most four channels, is taken.
constexpr std::array<Convention, 16> conventions{{
    {Kind::image, "w"},
    {Kind::points, "pc", Layout::hwc},
    {Kind::points, "cp", Layout::chw, true},
    {Kind::image, "hw"},
    {Kind::image, "hwc", Layout::hwc},
    {Kind::image, "chw", Layout::chw},
    {Kind::volume, "dhw"},
    {Kind::image, "nhw"},
    {Kind::points, "npc", Layout::hwc, true},
    {Kind::image, "nhwc", Layout::hwc},
    {Kind::image, "nchw", Layout::chw},
    {Kind::volume, "dhwc", Layout::hwc},
    {Kind::volume, "ndhw"},
    {Kind::volume, "cdhw", Layout::chw},
    {Kind::volume, "ndhwc", Layout::hwc, true},
    {Kind::volume, "ncdhw", Layout::chw, true},
}};

/// The length of the axis that is `fromEnd` before the last, or 1 if there is none.
std::int64_t lengthFromEnd(const Tensor& tensor, std::size_t fromEnd) {
    return fromEnd < tensor.shape.size() ? tensor.shape[tensor.shape.size() - 1 - fromEnd] : 1;
}

struct Request {
    std::optional<Kind> kind;
    std::optional<Layout> layout;
};

bool fits(const Tensor& tensor, const Convention& convention, const Request& request) {
    const auto length = [&](char letter) {
        const std::size_t place = convention.letters.find(letter);
        return place == std::string_view::npos ? 1 : lengthFromEnd(tensor, convention.letters.size() - 1 - place);
    };
    if (request.kind ? convention.kind != *request.kind : convention.onRequest) return false;
    if ((request.layout && convention.layout != request.layout) || length('c') > 4) return false;
    if (convention.kind != Kind::points) return true;
    // Unless points are asked for, a small array is more likely a matrix, and a layout speaks of an image.
    return length('c') >= 3 && (request.kind || (!request.layout && length('p') > 4));
}

const Convention* firstFit(const Tensor& tensor, const Request& request, std::size_t fewestAxes, std::size_t mostAxes) {
    for (const Convention& convention : conventions) {
        const std::size_t rank = convention.letters.size();
        if (rank >= fewestAxes && rank <= mostAxes && fits(tensor, convention, request)) return &convention;
    }
    return nullptr;
}

/// The last axes of an array that has more axes, or more channels, than any convention.
std::string lastAxesOf(const Tensor& tensor, const Request& request) {
    const auto length = [&](std::size_t fromEnd) { return lengthFromEnd(tensor, fromEnd); };
    if (request.kind == Kind::points) {
        const auto mayBeCoordinates = [&](std::size_t fromEnd) {
            return length(fromEnd) >= 3 && length(fromEnd) <= 16;
        };
        if (request.layout != Layout::chw && mayBeCoordinates(0)) return "pc";
        if (request.layout != Layout::hwc && mayBeCoordinates(1)) return "cp";
        throw InputError(concat("an array of shape ", shapeText(tensor), " cannot be read as points: they are (P, C) ",
                                "or (C, P), with C from 3 to 16, unless the axes are named"));
    }
    const std::string space = request.kind == Kind::volume ? "dhw" : "hw";
    if (request.layout) return request.layout == Layout::hwc ? space + 'c' : 'c' + space;
    if (length(0) <= 4 && length(1) > 4) return space + 'c';
    return length(space.size()) == 3 ? 'c' + space : space;
}

}  // namespace

Axes Axes::parse(std::string_view text) {
    Axes axes;
    if (text.find(' ') != std::string_view::npos) {
        std::istringstream words{std::string(text)};
        axes.names.assign(std::istream_iterator<std::string>(words), {});
    } else {
        for (const char letter : text) axes.names.emplace_back(1, letter);
    }
    for (std::size_t axis = 0; axis < axes.names.size(); ++axis) {
        std::string& name = axes.names[axis];
        const auto first = static_cast<unsigned char>(name.front());
        if (name.size() == 1 ? std::isalpha(first) == 0 : name.size() > longestAxisName) {
            throw InputError(concat("axes are letters as in \"nchw\", or words of up to ", longestAxisName,
                                    " bytes with spaces between, and not \"", text, '"'));
        }
        if (name.size() == 1) name.front() = static_cast<char>(std::tolower(first));
        if (axes.find(name) != axis) throw InputError(concat("the axes \"", text, "\" have ", name, " twice"));
    }
    axes.kind = axes.find("p") ? Kind::points : axes.find("d") ? Kind::volume : Kind::image;
    if (axes.kind == Kind::points && (!axes.find("c") || axes.find("w") || axes.find("h") || axes.find("d")))
        throw InputError(concat("points have the axes p and c, and no w, h or d, unlike \"", text, '"'));
    return axes;
}

std::string Axes::text() const {
    const bool letters = std::ranges::all_of(names, [](const std::string& name) { return name.size() == 1; });
    std::string text;
    for (const std::string& name : names) text += letters || text.empty() ? name : ' ' + name;
    return letters || names.size() > 1 ? text : text + ' ';  // Only a space tells one word from letters.
}

std::optional<std::size_t> Axes::find(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? std::optional<std::size_t>(found - names.begin()) : std::nullopt;
}

bool Axes::isIndex(std::size_t axis) const {
    return names[axis].size() > 1 || std::string_view("whdcp").find(names[axis]) == std::string_view::npos;
}

std::vector<std::size_t> Axes::indexAxes() const {
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < names.size(); ++axis) {
        if (isIndex(axis)) axes.push_back(axis);
    }
    return axes;
}

std::int64_t lengthOf(std::string_view name, const Tensor& tensor, const Axes& axes) {
    const std::optional<std::size_t> axis = axes.find(name);
    return axis ? tensor.shape[*axis] : 1;
}

Axes axesEndingIn(std::string_view letters, std::size_t rank, Kind kind) {
    std::string all(letters);
    for (const char spare : std::string_view("nmlkjigfe")) {
        if (all.size() < rank && all.find(spare) == std::string::npos) all.insert(all.begin(), spare);
    }
    Axes axes{{}, kind};
    for (const char letter : std::string_view(all).substr(all.size() - rank)) axes.names.emplace_back(1, letter);
    return axes;
}

Axes guessAxes(const Tensor& tensor, std::optional<Kind> kind, std::optional<Layout> layout) {
    validate(withStrides({&tensor, Type::u8, tensor.shape}));
    const std::size_t rank = tensor.shape.size();
    const bool emptyCloud = rank == 2 && tensor.shape[0] == 0 && (tensor.shape[1] == 3 || tensor.shape[1] == 4);
    if (emptyCloud && kind.value_or(Kind::points) == Kind::points) return axesEndingIn("pc", rank, Kind::points);

    // Leading axes of length 1 count only if the request needs them.
    const auto firstLong = std::ranges::find_if(tensor.shape, [](std::int64_t length) { return length != 1; });
    const std::size_t fewest = tensor.shape.end() - firstLong;
    const Convention* convention = firstFit(tensor, {kind, layout}, fewest, rank);
    // With too few axes for channels a layout has nothing to say, and a volume is a single slice.
    if (convention == nullptr && fewest <= 2) convention = firstFit(tensor, {kind}, fewest, 3);
    if (convention != nullptr) return axesEndingIn(convention->letters, rank, convention->kind);
    return axesEndingIn(lastAxesOf(tensor, {kind, layout}), rank, kind.value_or(Kind::image));
}

void validate(const Axes& axes, const Tensor& tensor, const Index& index) {
    if (axes.names.size() != tensor.shape.size()) {
        throw InputError(concat("an array of shape ", shapeText(tensor), " has ", tensor.shape.size(), " axes, and \"",
                                axes.text(), "\" names ", axes.names.size()));
    }
    if (axes.kind == Kind::points && (lengthOf("c", tensor, axes) < 3 || isComplex(tensor.type)))
        throw InputError(concat("points need three real coordinates, which ", shapeText(tensor), " lacks"));

    const std::vector<std::size_t> indexAxes = axes.indexAxes();
    if (index.size() > indexAxes.size()) {
        throw InputError(concat("the index has ", index.size(), " numbers, and the axes \"", axes.text(), "\" have ",
                                indexAxes.size(), " index axes"));
    }
    for (std::size_t i = 0; i < index.size(); ++i) {
        if (const std::int64_t length = tensor.shape[indexAxes[i]]; index[i] < 0 || index[i] >= length) {
            throw InputError(concat("the index ", index[i], " is outside the axis ", axes.names[indexAxes[i]],
                                    ", which runs from 0 to ", length - 1));
        }
    }
}

View viewOf(const Tensor& tensor, const Axes& axes) {
    const auto length = [&](std::string_view name) { return lengthOf(name, tensor, axes); };
    const auto stride = [&](std::string_view name) {
        const std::optional<std::size_t> axis = axes.find(name);
        return axis ? tensor.strides[*axis] : 0;
    };
    const std::string_view across = axes.kind == Kind::points ? "p" : "w";
    return {tensor.data,
            tensor.type,
            {length(across), length("h"), length("d")},
            static_cast<int>(std::min<std::int64_t>(length("c"), 4)),
            {stride(across), stride("h"), stride("d"), axes.find("c") ? stride("c") : sizeOf(tensor.type)},
            tensor.memory};
}

bool usuallyHasAlpha(const Tensor& tensor, const Axes& axes) {
    const std::int64_t channels = lengthOf("c", tensor, axes);
    return axes.kind != Kind::points && tensor.type == Type::u8 && (channels == 2 || channels == 4);
}

}  // namespace cuscope
