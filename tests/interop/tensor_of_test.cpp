#include <cuscope/error.hpp>
#include <cuscope/tensor_of.hpp>

#include <complex>
#include <numeric>

#include "interop/src/tensor.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

struct Vector3 {
    float x, y, z;
};

struct Particle {
    int id;
    Vector3 position;
    double mass;
};

template <class T>
T at(const Tensor& tensor, const Index& index) {
    return *static_cast<const T*>(addressOf(tensor, index));
}

TEST_CASE("a tensor takes its type from the elements, and an axis from their members") {
    const std::size_t rows = 2;
    const std::vector<Vector3> points{{1, 2, 3}, {4, 5, 6}};
    const Tensor tensor = tensorOf(points.data(), {rows, 1});
    CHECK((tensor.type == Type::f32 && tensor.memory == Memory::host && tensor.shape == Index{2, 1, 3}));
    CHECK(at<float>(tensor, {1, 0, 2}) == 6);

    const short matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
    CHECK(at<short>(tensorOf(matrix), {1, 0}) == 4);
    CHECK(tensorOf(matrix).type == Type::i16);
    CHECK(tensorOf(matrix, {3, 2}).shape == Index{3, 2});
    CHECK(tensorOf(std::vector<std::complex<double>>(5)).type == Type::c128);
    CHECK(tensorOf(std::vector<std::array<bool, 4>>(5)).shape == Index{5, 4});
    CHECK_THROWS_WITH(tensorOf(points, {3}), mentions("takes 36 bytes, and the container has only 24"));
}

TEST_CASE("pitched rows, columns and fields lie where C++ has them") {
    std::vector<int> numbers(100);
    std::iota(numbers.begin(), numbers.end(), 0);
    CHECK(at<int>(pitched(numbers.data(), {2, 3, 4}, 5 * sizeof(int)), {1, 2, 3}) == 15 + 10 + 3);
    CHECK(at<int>(columnMajor(numbers, {3, 4}), {1, 2}) == 1 + 2 * 3);
    CHECK(at<int>(columnMajor(numbers, {2, 3, 4}, 7), {1, 1, 2}) == 28 + 1 + 2 * 7);
    CHECK_THROWS_WITH(pitched(numbers.data(), {3, 4}, 4), mentions("a pitch counts bytes"));
    CHECK_THROWS_WITH(columnMajor(numbers, {3, 4}, 2), mentions("leading dimension"));
    CHECK_THROWS_WITH(columnMajor(numbers, {20, 4}, 30), mentions("the container"));

    const std::vector<Particle> particles{{7, {1, 2, 3}, 0.5}, {8, {4, 5, 6}, 0.25}};
    CHECK(at<float>(field(particles, {2}, &Particle::position), {1, 1}) == 5);
    CHECK(at<double>(field(particles.data(), {2}, &Particle::mass), {1}) == 0.25);
}

TEST_CASE("a view takes a size of size_t") {
    const std::size_t width = 5;
    const std::size_t height = 3;
    CHECK(View::packed(nullptr, Type::u8, {width, height}, 1).size == Extent{5, 3, 1});
    CHECK(View::pitched(nullptr, Type::u8, {width, height, width}, 1, 8).strides.z == 24);
    CHECK(View::planar(nullptr, Type::u8, {width, height}, 2).strides.channel == 15);
    const auto make = width > height ? View::packed : View::planar;
    CHECK(make(nullptr, Type::u8, {.x = 2, .y = height}, 1, Memory::host).size == Extent{2, 3, 1});
}

}  // namespace
}  // namespace cuscope::test
