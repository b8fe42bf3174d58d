#include "kernels/src/compared_pair.hpp"

#include "interop/src/text.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/tensor_engine.hpp"

namespace cuscope {
namespace {

Array lineOnHost(const Tensor& tensor, std::size_t axis, cudaStream_t stream) {
    View line = View::packed(tensor.data, tensor.type, {tensor.shape[axis]}, 1, tensor.memory);
    line.strides.x = tensor.strides[axis];
    return engineFor(tensor.memory).probe(line, stream);
}

}  // namespace

ComparedPair ComparedPair::narrowed(std::size_t axis, std::int64_t first, std::int64_t length,
                                    std::int64_t step) const {
    ComparedPair part = *this;
    for (Tensor* tensor : {&part.actual, &part.expected}) {
        *tensor = cuscope::narrowed(*tensor, axis, first, length);
        tensor->strides[axis] *= step;
    }
    return part;
}

ComparedPair ComparedPair::around(std::size_t axis, std::int64_t position, std::int64_t length) const {
    length = std::min(length, shape()[axis]);
    return narrowed(axis, std::clamp<std::int64_t>(position - length / 2, 0, shape()[axis] - length), length);
}

Mismatches ComparedPair::mismatches() const {
    if (elementCount(actual) == 0) return {};
    return tensorEngineFor(actual.memory).findMismatches(Pair::of(actual, expected), shape(), tolerance, stream);
}

Index ComparedPair::wrongAlong(std::size_t axis) const {
    const Array first = lineOnHost(actual, axis, stream);
    const Array second = lineOnHost(expected, axis, stream);
    const Pair line = Pair::of(tensorOf(first.view), tensorOf(second.view));
    const Closeness<double> closeness = Pair::of(actual, expected).closeness(tolerance);
    Index wrong;
    for (std::int64_t i = 0; i < shape()[axis]; ++i) {
        if (!line.at(i, 0, 0).areClose(closeness)) wrong.push_back(i);
    }
    return wrong;
}

std::optional<PlacedError> ComparedPair::nextWorst(const std::optional<PlacedError>& after) const {
    if (elementCount(actual) == 0) return std::nullopt;
    const Pair pair = Pair::of(actual, expected);
    const WorstSearch search{pair, pair.closeness(tolerance), after.value_or(PlacedError{HUGE_VAL, -1})};
    const PlacedError found = tensorEngineFor(actual.memory).run(search, stream);
    return found.position != Difference::nowhere ? std::optional(found) : std::nullopt;
}

std::vector<bool> areFirstElementsClose(const std::vector<ComparedPair>& pairs) {
    if (pairs.empty()) return {};
    const auto& [actual, expected, tolerance, stream] = pairs.front();
    std::vector<ElementAddress> addresses;
    for (const ComparedPair& pair : pairs) {
        addresses.push_back({pair.actual.data, sizeOf(actual.type)});
        addresses.push_back({pair.expected.data, sizeOf(expected.type)});
    }
    const std::vector<WideWord> words = tensorEngineFor(actual.memory).gather(addresses, stream);
    const Index shape{std::ssize(pairs)};
    const Index strides{2 * sizeof(WideWord)};
    const Pair firsts = Pair::of({&words[0], actual.type, shape, strides, Memory::host},
                                 {&words[1], expected.type, shape, strides, Memory::host});
    const Closeness<double> closeness(tolerance, actual.type, expected.type, actual.memory);
    std::vector<bool> areRight(pairs.size());
    for (std::int64_t i = 0; i < shape[0]; ++i) areRight[i] = firsts.at(i, 0, 0).areClose(closeness);
    return areRight;
}

void validate(const Tolerance& tolerance) {
    for (const auto& [name, value] : {std::pair("rtol", tolerance.rtol), std::pair("atol", tolerance.atol)}) {
        if (!(value >= 0 && isFinite(value)))
            throw InputError(concat(name, " is a finite number from 0 up, not ", value));
    }
}

}  // namespace cuscope
