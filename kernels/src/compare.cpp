#include <cuscope/compare.hpp>

#include <algorithm>
#include <charconv>
#include <iomanip>

#include "interop/src/text.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/numbers.hpp"
#include "kernels/src/pattern.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope {
namespace {

std::string indexText(const Index& index) {
    std::string text;
    for (const std::int64_t position : index) text += concat(text.empty() ? "" : ", ", position);
    return '[' + text + ']';
}

/// With the fewest digits that tell it from its neighbours.
template <class T>
std::string shortest(T number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string elementText(const Tensor& tensor, const Index& index, cudaStream_t stream) {
    const View one = View::packed(addressOf(tensor, index), tensor.type, {}, 1, tensor.memory);
    const Array copy = engineFor(tensor.memory).probe(one, stream);
    if (tensor.type == Type::u64) return shortest(*static_cast<const std::uint64_t*>(copy.view.data));
    if (!isFloat(tensor.type)) return shortest(loadLabel(tensor.type, copy.view.data));
    const auto text = [&](double value) {
        return realTypeOf(tensor.type) == Type::f64 ? shortest(value) : shortest(static_cast<float>(value));
    };
    const auto [real, imaginary] = Number::at(tensor.type, static_cast<const char*>(copy.view.data));
    if (!isComplex(tensor.type)) return text(real);
    return concat(text(real), std::signbit(imaginary) ? "" : "+", text(imaginary), 'j');
}

std::string reportOn(const ComparedPair& pair, const Mismatches& found, const Verdict& verdict) {
    const auto place = [&](const Index& index) {
        return concat(" at ", indexText(index), ": ", elementText(pair.actual, index, pair.stream), ", expected ",
                      elementText(pair.expected, index, pair.stream), '\n');
    };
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
    if (found.nonFinite > 0) {
        report += concat("  NaN or infinity in ", found.nonFinite, " of them, first",
                         place(unravel(found.firstNonFinite, pair.shape())));
    }
    if (found.nonFinite == found.count) return report;
    for (const auto& [name, worst] : {std::pair("absolute", &verdict.absolute),
                                      std::pair("relative", &verdict.relative), std::pair("ULP", &verdict.ulps)})
        report += concat("  worst ", name, " error ", worst->error, place(worst->index));
    return report;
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
