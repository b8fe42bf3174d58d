#include <cuscope/compare.hpp>

#include <algorithm>
#include <charconv>
#include <iomanip>

#include "interop/src/text.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/numbers.hpp"
#include "kernels/src/pattern.hpp"
#include "kernels/src/tensor_engine.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope {
namespace {

/// With the fewest digits that tell it from its neighbours.
template <class T>
std::string shortest(T number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string elementText(Type type, const WideWord& element) {
    if (type == Type::u64) return shortest(element.halves[0]);
    if (!isFloat(type)) return shortest(loadLabel(type, &element));
    const auto text = [&](double value) {
        return realTypeOf(type) == Type::f64 ? shortest(value) : shortest(static_cast<float>(value));
    };
    const auto [real, imaginary] = Number::at(type, reinterpret_cast<const char*>(&element));
    if (!isComplex(type)) return text(real);
    return concat(text(real), std::signbit(imaginary) ? "" : "+", text(imaginary), 'j');
}

/// The start of a line of the report, and the element that it is about.
struct Example {
    std::string lead;
    Index index;
};

std::string linesOn(const ComparedPair& pair, const std::vector<Example>& examples) {
    std::vector<ElementAddress> addresses;
    for (const Example& example : examples) {
        for (const Tensor* side : {&pair.actual, &pair.expected})
            addresses.push_back({addressOf(*side, example.index), sizeOf(side->type)});
    }
    const std::vector<WideWord> elements = tensorEngineFor(pair.actual.memory).gather(addresses, pair.stream);
    std::string lines;
    for (std::size_t i = 0; i < examples.size(); ++i) {
        lines += concat("  ", examples[i].lead, " at ", indexText(examples[i].index), ": ",
                        elementText(pair.actual.type, elements[2 * i]), ", expected ",
                        elementText(pair.expected.type, elements[2 * i + 1]), '\n');
    }
    return lines;
}

std::string reportOn(const ComparedPair& pair, const Mismatches& found, const Verdict& verdict) {
    const std::int64_t elements = elementCount(pair.actual);
    std::string report = concat(found.count, " of ", elements, " elements (", std::setprecision(3),
                                100 * static_cast<double>(found.count) / static_cast<double>(elements), "%) ",
                                found.count == 1 ? "is" : "are", " wrong, with rtol ", shortest(pair.tolerance.rtol),
                                " and atol ", shortest(pair.tolerance.atol), '\n');
    if (!verdict.pattern.empty()) report += concat("  pattern: ", verdict.pattern, '\n');
    if (!pair.shape().empty()) {
        std::string slices;
        for (std::size_t axis = 0; axis < pair.shape().size(); ++axis)
            slices += concat(axis > 0 ? ", " : "", verdict.lowest[axis], ':', verdict.highest[axis] + 1);
        report += concat("  all within [", slices, "] of the shape ", shapeText(pair.actual), '\n');
    }
    std::vector<Example> examples;
    if (found.nonFinite > 0) {
        examples.push_back({concat("NaN or infinity in ", found.nonFinite, " of them, first"),
                            unravel(found.firstNonFinite, pair.shape())});
    }
    for (const auto& [name, worst] : {std::pair("absolute", &verdict.absolute),
                                      std::pair("relative", &verdict.relative), std::pair("ULP", &verdict.ulps)}) {
        if (found.nonFinite < found.count)
            examples.push_back({concat("worst ", name, " error ", worst->error), worst->index});
    }
    return report + linesOn(pair, examples);
}

/// Makes the GPU of some tensors current, for as long as the result lives.
std::shared_ptr<void> enterDeviceOf([[maybe_unused]] std::initializer_list<const Tensor*> tensors) {
#if CUSCOPE_HAS_CUDA
    std::optional<int> device;
    for (const Tensor* tensor : tensors) {
        if (tensor->memory == Memory::host) continue;
        const int own = deviceAt(tensor->data);
        if (device.value_or(own) != own)
            throw InputError(concat("the arrays are on two GPUs, ", *device, " and ", own));
        device = own;
    }
    if (device) return std::make_shared<DeviceScope>(*device);
#endif
    return nullptr;
}

/// Work in a stream may still be writing pinned memory.
void waitFor([[maybe_unused]] cudaStream_t stream) {
#if CUSCOPE_HAS_CUDA
    if (stream != nullptr) check(cudaStreamSynchronize(stream), "wait for the stream");
#endif
}

/// Gives what holds the copy.
std::shared_ptr<const void> upload(Tensor& tensor, cudaStream_t stream) {
    const ByteSpan span = byteSpan(tensor);
    const char* first = static_cast<const char*>(tensor.data) + span.offset;
    const Array copy =
        engineFor(Memory::device).adopt({View::packed(first, Type::u8, {span.size}, 1, Memory::host)}, stream);
    tensor.data = static_cast<const char*>(copy.view.data) - span.offset;
    tensor.memory = Memory::device;
    return copy.storage;
}

}  // namespace

Verdict verdictOn(const ComparedPair& pair, std::optional<MatrixAxes> matrix) {
    const Mismatches found = pair.mismatches();
    Verdict verdict{found.count};
    if (found.count == 0) return verdict;

    const Index& shape = pair.shape();
    const auto worstOf = [&](const PlacedError& worst) {
        return Verdict::Worst{worst.error, unravel(worst.position, shape)};
    };
    if (found.nonFinite < found.count) {
        verdict.absolute = worstOf(found.absolute);
        verdict.relative = worstOf(found.relative);
        verdict.ulps = worstOf(found.ulps);
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        verdict.lowest.push_back(shape[axis] - found.fromEnd[axis]);
        verdict.highest.push_back(found.fromStart[axis] - 1);
    }
    if (!matrix && shape.size() >= 2) matrix = {shape.size() - 2, shape.size() - 1};
    verdict.pattern = patternIn(pair, found, matrix);
    verdict.report = reportOn(pair, found, verdict);
    return verdict;
}

Verdict compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance, cudaStream_t stream) {
    ComparedPair pair{withStrides(actual), withStrides(expected), tolerance, stream};
    validate(tolerance);
    validate(pair.actual);
    validate(pair.expected);
    if (actual.shape != expected.shape)
        throw InputError(concat("the shape is ", shapeText(actual), ", and ", shapeText(expected), " is expected"));
    if (elementCount(actual) == 0) return {};

    const std::shared_ptr<void> device = enterDeviceOf({&actual, &expected});
    if (!device) waitFor(stream);
    Tensor& onHost = actual.memory == Memory::host ? pair.actual : pair.expected;
    const std::shared_ptr<const void> copy = actual.memory != expected.memory ? upload(onHost, stream) : nullptr;
    return verdictOn(pair);
}

}  // namespace cuscope
