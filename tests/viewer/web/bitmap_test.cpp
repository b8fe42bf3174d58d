#include "viewer/web/bitmap.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

TEST_CASE("patching the changed regions gives the new bitmap") {
    std::mt19937 random(GENERATE(1, 2, 3, 4));
    web::Bitmap before({1001, 333}, rgba8(1, 2, 3));
    web::Bitmap after = before;
    CHECK(web::changedRegions(&before, after).empty());

    after.pixels.back() = 0;
    for (int i = 0; i < 5; ++i) after.pixels[random() % after.pixels.size()] = 0;
    std::int64_t area = 0;
    for (const Rect region : web::changedRegions(&before, after)) {
        area += region.width * region.height;
        for (std::int64_t y = region.y; y < region.y + region.height; ++y)
            std::copy_n(after.row(y) + region.x, region.width, before.row(y) + region.x);
    }
    CHECK(before.pixels == after.pixels);
    CHECK(area < after.size.count() / 3);
}

TEST_CASE("blending follows the over operator") {
    CHECK(web::blend(rgba8(255, 0, 0, 51), rgba8(0, 0, 255)) == rgba8(51, 0, 204));
    // Alpha is 0.2 + 0.8 * 0.2 = 0.36, of which the top has 5/9.
    CHECK(web::blend(rgba8(180, 0, 0, 51), rgba8(0, 0, 180, 51)) == rgba8(100, 0, 80, 92));
    CHECK(web::blend(rgba8(9, 9, 9, 0), rgba8(1, 2, 3)) == rgba8(1, 2, 3));
}

TEST_CASE("halving averages blocks, and keeps an odd last column") {
    web::Bitmap bitmap({3, 2});
    bitmap.pixels = {rgba8(0, 0, 0),  rgba8(40, 0, 0),  rgba8(0, 10, 0),
                     rgba8(80, 0, 0), rgba8(120, 0, 0), rgba8(0, 30, 0)};
    CHECK(web::halved(bitmap).pixels == std::vector{rgba8(60, 0, 0), rgba8(0, 20, 0)});
}

}  // namespace
}  // namespace cuscope::test
