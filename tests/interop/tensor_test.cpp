#include "interop/src/tensor.hpp"

#include <array>
#include <numeric>

#include "interop/src/axes.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

/// Each element is its own position in storage.
Tensor counting(const Index& shape, Type type = Type::i32) {
    alignas(8) static std::array<std::int32_t, 200> numbers;
    std::iota(numbers.begin(), numbers.end(), 0);
    return packedTensor(numbers.data(), type, shape, Memory::host);
}

int at(const Tensor& tensor, const Index& index) { return *static_cast<const std::int32_t*>(addressOf(tensor, index)); }

TEST_CASE("parts of a tensor find the element that their strides imply") {
    const Tensor tensor = counting({2, 3, 4});
    CHECK(tensor.strides == Index{48, 16, 4});
    CHECK(at(narrowed(tensor, 1, 1, 2), {1, 1, 3}) == 12 + 2 * 4 + 3);
    CHECK(at(flipped(tensor, 2), {0, 1, 0}) == 4 + 3);
    CHECK(at(permuted(tensor, std::array<std::size_t, 2>{2, 0}), {3, 1}) == 12 + 3);
    CHECK(unravel(23 - 4, tensor.shape) == Index{1, 1, 3});
    CHECK(byteSpan(flipped(tensor, 0)).offset == -48);
    CHECK(byteSpan(narrowed(tensor, 2, 0)).size == 4 * 21);
    CHECK(packedBytes(counting({})) == 4);
    CHECK(shapeText(tensor) + shapeText(counting({5})) + shapeText(counting({})) == "(2, 3, 4)(5,)()");
}

TEST_CASE("axes are joined only where that keeps the order of the elements") {
    const Tensor tensor = counting({2, 1, 3, 4});
    CHECK(collapsed(tensor).shape == Index{24});
    CHECK(collapsed(narrowed(tensor, 3, 0, 2)).shape == Index{6, 2});
    CHECK(collapsed(flipped(tensor, 0)).strides == Index{-48, 4});
    CHECK(collapsed(flipped(flipped(flipped(tensor, 0), 2), 3)).strides == Index{-4});
    CHECK(collapsed(counting({1, 1})).shape.empty());
}

TEST_CASE("a view becomes a tensor, and a tensor with axes a view") {
    const Tensor tensor = tensorOf(View::planar(counting({}).data, Type::i32, {5, 4}, 3, Memory::host));
    CHECK(tensor.shape == Index{4, 5, 3});
    CHECK(tensor.strides == Index{20, 4, 80});

    const View view = viewOf(counting({2, 6, 3, 5}), Axes::parse("ncwh"));
    CHECK((view.size == Extent{3, 5} && view.channels == 4));
    CHECK(*static_cast<const std::int32_t*>(view.address(2, 1, 0, 3)) == 3 * 15 + 2 * 5 + 1);
}

TEST_CASE("a tensor that breaks a rule is refused") {
    const void* data = counting({}).data;
    CHECK_THROWS_WITH(counting(Index(9, 1)), mentions("at most 8 axes"));
    CHECK_THROWS_WITH(counting({2, -1}), mentions("negative length"));
    CHECK_THROWS_WITH(counting({1 << 30, 1 << 30}), mentions("too large"));
    CHECK_THROWS_WITH(validate(Tensor{data, Type::i32, {2, 2}, {4}}), mentions("one stride for each axis"));
    CHECK_THROWS_WITH(validate(Tensor{data, Type::i32, {2}, {6}}), mentions("multiples of 4"));
    CHECK_THROWS_WITH(validate(Tensor{data, Type::u8, {9}, {std::int64_t{1} << 62}}), mentions("further than"));
    CHECK_THROWS_WITH(validate(Tensor{nullptr, Type::u8, {1}, {1}}), mentions("null"));
    CHECK_NOTHROW(validate(Tensor{nullptr, Type::u8, {0, 3}, {3, 1}}));
    CHECK_NOTHROW(validate(Tensor{data, Type::c64, {2}, {12}}));
}

TEST_CASE("axes are letters or words") {
    CHECK(Axes::parse("NCHW").text() == "nchw");
    CHECK(Axes::parse("batch head h w").indexAxes() == std::vector<std::size_t>{0, 1});
    CHECK(Axes::parse(Axes::parse("time ").text()).names == std::vector<std::string>{"time"});
    CHECK(Axes::parse("dhw").kind == Kind::volume);
    CHECK(Axes::parse("ncp").kind == Kind::points);
    CHECK_THROWS_WITH(Axes::parse("hwh"), mentions("h twice"));
    CHECK_THROWS_WITH(Axes::parse("h,w"), mentions("axes are letters"));
    CHECK_THROWS_WITH(Axes::parse("pw"), mentions("points have"));
}

TEST_CASE("axes and an index must fit their tensor") {
    const Tensor tensor = counting({2, 5, 2});
    CHECK_NOTHROW(validate(Axes::parse("nhw"), tensor, {1}));
    CHECK_THROWS_WITH(validate(Axes::parse("hw"), tensor), mentions("has 3 axes"));
    CHECK_THROWS_WITH(validate(Axes::parse("nhw"), tensor, {2}), mentions("from 0 to 1"));
    CHECK_THROWS_WITH(validate(Axes::parse("nhw"), tensor, {0, 0}), mentions("2 numbers"));
    CHECK_THROWS_WITH(validate(Axes::parse("npc"), tensor), mentions("three real coordinates"));
}

TEST_CASE("a shape suggests its axes") {
    const auto guess = [](const Index& shape, std::optional<Kind> kind = {}, std::optional<Layout> layout = {}) {
        return guessAxes(counting(shape), kind, layout).text();
    };
    CHECK(guess({}).empty());
    CHECK(guess({1000}) == "w");
    CHECK(guess({3, 3}) == "hw");
    CHECK(guess({1000, 3}) == "pc");
    CHECK(guess({300, 451, 3}) == "hwc");
    CHECK(guess({8, 3, 224, 224}) == "nchw");
    CHECK(guess({3, 4, 4}, {}, Layout::chw) == "chw");
    CHECK(guess({3, 1000}, Kind::points) == "cp");
    CHECK(guess({2, 2, 2, 2, 2, 2, 9, 9}).size() == 8);
    CHECK_THROWS_WITH(guess({100, 100}, Kind::points), mentions("cannot be read as points"));
}

}  // namespace
}  // namespace cuscope::test
