#pragma once

#include <cuscope/tensor.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

// CUDA's small floats, as the toolkit declares them, so that no header of cuscope needs the toolkit.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

// Tensors from pointers and containers. The type comes from the elements, and CUDA is asked where the memory is.
// An element is a number, a complex number, or several of them, as in float3 or std::array, which add a last axis.
namespace cuscope {

/// The lengths of a tensor's axes, the outermost first, as in {rows, columns}. They may be any integers.
struct Shape {
    template <class... Lengths, std::enable_if_t<(std::is_integral_v<Lengths> && ...), int> = 0>
    Shape(Lengths... each) : lengths{static_cast<std::int64_t>(each)...} {}

    template <class Length>
    Shape(const std::vector<Length>& each) : lengths(each.begin(), each.end()) {}

    std::vector<std::int64_t> lengths;
};

namespace detail {

/// Pinned memory counts as the host's. It neither loads nor starts CUDA.
Memory memoryAt(const void* address);

Tensor packedElements(const void* data, const Shape& shape, std::size_t elementBytes);
void requireWithin(const Tensor& tensor, const void* container, std::size_t bytes);

/// These two change the strides of the first `rank` axes.
Tensor withPitch(Tensor tensor, std::size_t rank, std::size_t pitch);
Tensor inColumnOrder(Tensor tensor, std::size_t rank, std::int64_t leadingDimension);

template <class, template <class> class Expression, class T>
inline constexpr bool compiles = false;
template <template <class> class Expression, class T>
inline constexpr bool compiles<std::void_t<Expression<T>>, Expression, T> = true;

template <class T>
using VectorMember = decltype(T::x);
template <class T>
using ImaginaryPart = decltype(std::declval<const T&>().imag());
template <class T>
using ContainerData = decltype(std::data(std::declval<const T&>()));
template <class T>
using WrappedPointer = decltype(std::declval<const T&>().get());
template <class T>
using MdspanHandle = decltype(std::declval<const T&>().data_handle());

template <class T>
inline constexpr bool isContainer = compiles<void, ContainerData, T> || compiles<void, MdspanHandle, T>;

template <class T>
constexpr Type numberType() {
    constexpr bool isSigned = std::is_signed_v<T>;
    if constexpr (std::is_same_v<T, bool>) {
        return Type::boolean;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
        return sizeof(T) == 1 ? (isSigned ? Type::i8 : Type::u8) : (isSigned ? Type::i16 : Type::u16);
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        return sizeof(T) == 4 ? (isSigned ? Type::i32 : Type::u32) : (isSigned ? Type::i64 : Type::u64);
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == 4 ? Type::f32 : Type::f64;
    } else if constexpr (std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>) {
        return std::is_same_v<T, __half> ? Type::f16 : Type::bf16;
    } else {
        static_assert(std::is_same_v<T, __nv_fp8_e4m3> || std::is_same_v<T, __nv_fp8_e5m2>,
                      "cuscope does not know this element type: cast the pointer, or take a cuscope::field of it");
        return std::is_same_v<T, __nv_fp8_e4m3> ? Type::f8e4m3 : Type::f8e5m2;
    }
}

template <class T>
using SecondMember = decltype(T::y);
template <class T>
using ThirdMember = decltype(T::z);
template <class T>
using FourthMember = decltype(T::w);

/// Gives a tensor the type of the numbers in a T, and an axis for each level on which a T has several.
template <class Qualified, class T = std::remove_cv_t<Qualified>>
Tensor holding(Tensor tensor) {
    const auto addAxis = [&tensor](std::size_t length, std::size_t stride) {
        tensor.shape.push_back(static_cast<std::int64_t>(length));
        tensor.strides.push_back(static_cast<std::int64_t>(stride));
        return std::move(tensor);
    };
    if constexpr (compiles<void, ImaginaryPart, T>) {
        constexpr Type half = numberType<std::decay_t<ImaginaryPart<T>>>();
        static_assert(half == Type::f32 || half == Type::f64, "a complex number is two floats or two doubles");
        tensor.type = half == Type::f32 ? Type::c64 : Type::c128;
        return tensor;
    } else if constexpr (compiles<void, VectorMember, T>) {
        constexpr std::size_t length =
            1 + compiles<void, SecondMember, T> + compiles<void, ThirdMember, T> + compiles<void, FourthMember, T>;
        static_assert(sizeof(T) == length * sizeof(T::x), "this struct is no vector: take a cuscope::field of it");
        return holding<VectorMember<T>>(length == 1 ? std::move(tensor) : addAxis(length, sizeof(T::x)));
    } else if constexpr (compiles<void, ContainerData, T>) {
        using Inner = std::remove_pointer_t<ContainerData<T>>;
        constexpr std::size_t length = sizeof(T) / sizeof(Inner);
        static_assert(std::is_aggregate_v<T>, "the rows of a nested container are not one block of memory");
        return holding<Inner>(addAxis(length, sizeof(Inner)));
    } else {
        tensor.type = numberType<T>();
        return tensor;
    }
}

/// The first element of a pointer, of a container, or of Thrust's kinds of them.
template <class Data>
const auto* firstOf(const Data& data) {
    if constexpr (std::is_pointer_v<Data>) {
        return data;
    } else if constexpr (std::is_array_v<Data>) {
        return reinterpret_cast<const std::remove_all_extents_t<Data>*>(&data);
    } else if constexpr (compiles<void, ContainerData, Data>) {
        return firstOf(std::data(data));
    } else {
        static_assert(compiles<void, WrappedPointer, Data>, "cuscope needs a pointer, or a container with data()");
        return data.get();
    }
}

/// As a tensor of bytes, which `holding` completes.
template <class Data>
Tensor elementsOf(const Data& data, const Shape& shape) {
    return packedElements(firstOf(data), shape, sizeof *firstOf(data));
}

/// Throws an InputError if a tensor reaches past the end of its container. A pointer has no known end.
template <class Data>
Tensor within(const Data& data, Tensor tensor) {
    if constexpr (std::is_array_v<Data>) {
        requireWithin(tensor, firstOf(data), sizeof data);
    } else if constexpr (compiles<void, ContainerData, Data>) {
        requireWithin(tensor, firstOf(data), std::size(data) * sizeof *firstOf(data));
    }
    return tensor;
}

}  // namespace detail

/// A pointer or a container, in C order. Throws an InputError if a container has too few elements.
template <class Data>
Tensor tensorOf(const Data& data, const Shape& shape) {
    using Element = std::remove_pointer_t<decltype(detail::firstOf(data))>;
    return detail::within(data, detail::holding<Element>(detail::elementsOf(data, shape)));
}

/// A container, such as a std::vector or one of Thrust's, with one axis. A C array and an mdspan have their own axes.
template <class Container, std::enable_if_t<detail::isContainer<Container>, int> = 0>
Tensor tensorOf(const Container& container) {
    if constexpr (detail::compiles<void, detail::MdspanHandle, Container>) {
        using Element = typename Container::element_type;
        const Element* first = container.data_handle();
        Tensor tensor{first, Type::u8, {}, {}, detail::memoryAt(first)};
        if constexpr (Container::rank() > 0) {
            for (std::size_t axis = 0; axis < Container::rank(); ++axis) {
                tensor.shape.push_back(static_cast<std::int64_t>(container.extent(axis)));
                tensor.strides.push_back(static_cast<std::int64_t>(container.stride(axis) * sizeof(Element)));
            }
        }
        return detail::holding<Element>(std::move(tensor));
    } else if constexpr (std::is_array_v<Container>) {
        return detail::holding<Container>(detail::elementsOf(container, {}));
    } else {
        return tensorOf(container, {std::size(container)});
    }
}

/// Rows that are `pitch` bytes apart, as from cudaMallocPitch or cudaMalloc3D.
template <class Element>
Tensor pitched(const Element* data, const Shape& shape, std::size_t pitch) {
    return detail::withPitch(tensorOf(data, shape), shape.lengths.size(), pitch);
}

/// A matrix of {rows, columns} as cuBLAS and Eigen store it, or a batch of them. The columns are `leadingDimension`
/// elements apart, or with 0 follow each other.
template <class Data>
Tensor columnMajor(const Data& data, const Shape& shape, std::int64_t leadingDimension = 0) {
    return detail::within(data, detail::inColumnOrder(tensorOf(data, shape), shape.lengths.size(), leadingDimension));
}

/// One member of each struct of an array, as in `field(particles, {n}, &Particle::position)`.
template <class Data, class Struct, class Member>
Tensor field(const Data& data, const Shape& shape, Member Struct::*member) {
    Tensor tensor = detail::elementsOf(data, shape);
    if (const Struct* first = detail::firstOf(data)) tensor.data = &(first->*member);
    return detail::within(data, detail::holding<Member>(std::move(tensor)));
}

}  // namespace cuscope
