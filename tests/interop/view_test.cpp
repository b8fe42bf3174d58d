#include <cuscope/format.hpp>
#include <cuscope/view.hpp>

#include <numeric>
#include <tuple>
#include <vector>

#include "interop/src/view_rules.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

TEST_CASE("views find the sample that their layout implies") {
    std::vector<std::int32_t> numbers(200);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto at = [](const View& view, int x, int y, int z, int c) {
        return *static_cast<const std::int32_t*>(view.address(x, y, z, c));
    };
    const View packed = View::packed(numbers.data(), Type::i32, {5, 4, 2}, 3, Memory::host);
    CHECK(at(packed, 4, 2, 1, 1) == 60 + 2 * 15 + 4 * 3 + 1);
    CHECK(at(View::pitched(numbers.data(), Type::i32, {5, 4}, 3, 80), 1, 2, 0, 2) == 2 * 20 + 3 + 2);
    CHECK(at(View::planar(numbers.data(), Type::i32, {5, 4}, 3), 1, 2, 0, 2) == 2 * 20 + 2 * 5 + 1);
    CHECK(at(packed.crop(1, 2, 3, 2), 0, 1, 0, 0) == 3 * 15 + 3);
    CHECK(at(packed.slice(1).channel(2), 1, 0, 0, 0) == 60 + 3 + 2);
    CHECK(at(packed.flipped(), 0, 1, 0, 0) == 2 * 15);
    CHECK(at(packed.reversedChannels(), 1, 0, 0, 0) == 3 + 2);

    CHECK(isPacked(packed));
    CHECK((hasPackedRows(packed.flipped()) && !isPacked(packed.flipped())));
    CHECK_FALSE(hasPackedRows(packed.channel(0)));
    CHECK(byteSpan(packed.slice(0).flipped()).offset == -3 * 60);
    CHECK(byteSpan(packed.slice(0).flipped()).size == 4 * 60);
}

TEST_CASE("a part that is not inside its view is refused") {
    const char sample = 0;
    const View view = View::packed(&sample, Type::u8, {5, 4}, 3);
    CHECK_THROWS_WITH(view.crop(3, 0, 3, 1), mentions("not inside 5x4"));
    CHECK_THROWS_WITH(view.crop(-1, 0, 1, 1), mentions("not inside 5x4"));
    CHECK_THROWS_WITH(view.slice(1), mentions("no slice 1"));
    CHECK_THROWS_WITH(view.channel(3), mentions("no channel 3"));
    CHECK_THROWS_WITH(validate(View{}), mentions("null"));
    CHECK_THROWS_WITH(validate(View::packed(&sample, Type::u8, {0, 4}, 1)), mentions("0x4"));
    CHECK_THROWS_WITH(validate(View::packed(&sample, Type::c64, {}, 1)), mentions("real samples"));
}

TEST_CASE("types and formats know their names and sizes") {
    CHECK(typeNamed("bf16") == Type::bf16);
    CHECK(typeNamed("f8") == std::nullopt);
    CHECK(nameOf(Type::boolean) == "bool");
    CHECK(sizeOf(Type::i64) == 8);
    CHECK(typeNamed("f8e5m2") == Type::f8e5m2);
    CHECK(nameOf(Type::c128) == "c128");
    CHECK(std::tuple(sizeOf(Type::f8e4m3), sizeOf(Type::c64), sizeOf(Type::c128)) == std::tuple(1, 8, 16));
    CHECK(sizeOf(Format::r8ui) == 1);
    CHECK(sizeOf(Format::rg16f) == 4);
    CHECK(sizeOf(Format::rgba32f) == 16);
}

}  // namespace
}  // namespace cuscope::test
