#include "viewer/web/panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <random>
#include <utility>

#include "tests/support/catch.hpp"
#include "viewer/ui/imgui_host.hpp"
#include "viewer/ui/rasterizer.hpp"

namespace cuscope::test {
namespace {

struct Shape {
    ImVec2 centre;
    ImU32 colour;
    float clipWidth = 500;
};

TEST_CASE("a panel that is drawn and patched tile by tile has the pixels of one that is drawn whole") {
    constexpr Extent screen{500, 333};
    ui::ImGuiHost host;
    const ui::ImGuiHost::Scope scope(host);
    ImGui::GetIO().DisplaySize = {screen.x, screen.y};
    ImGui::GetIO().Fonts->Build();

    std::mt19937 random(GENERATE(1, 2, 3));
    const auto upTo = [&](unsigned most) { return static_cast<float>(random() % (8 * most)) / 8; };
    std::vector<Shape> shapes(60);
    for (Shape& shape : shapes) shape = {{upTo(540) - 20, upTo(370) - 20}, static_cast<ImU32>(random())};
    web::Panel panel;
    panel.draw({}, {70, 70});
    web::Bitmap page(screen);
    web::Panel::Hashes ofPage;
    for (int round = 0; round < 60; ++round) {
        // A shape moves, changes places with another, or is clipped.
        Shape& changed = shapes[random() % shapes.size()];
        if (round % 3 == 0) changed.centre.x += upTo(9);
        if (round % 3 == 1) std::swap(changed, shapes[random() % shapes.size()]);
        if (round % 3 == 2) changed.clipWidth = changed.centre.x;
        ImGui::NewFrame();
        ImDrawList* list = ImGui::GetBackgroundDrawList();
        for (const auto& [centre, colour, clipWidth] : shapes) {
            list->PushClipRect({0, 0}, {clipWidth, screen.y}, true);
            list->AddCircleFilled(centre, 20, colour);
            list->AddText(centre, ~colour, "0.125");
            list->PopClipRect();
        }
        ImGui::Render();

        panel.draw(std::array<const ImDrawList*, 1>{list}, screen);
        if (round % 12 == 1) continue;  // The page misses this one.
        std::int64_t area = 0;
        for (const Rect region : panel.changesSince(std::exchange(ofPage, panel.hashes()))) {
            area += region.width * region.height;
            for (std::int64_t y = region.y; y < region.y + region.height; ++y)
                std::copy_n(panel.bitmap().row(y) + region.x, region.width, page.row(y) + region.x);
        }
        web::Bitmap whole(screen);
        ui::rasterize(*list, whole);
        CAPTURE(round);
        REQUIRE((page.pixels == whole.pixels));
        if (round > 0 && round % 3 == 0) CHECK(area <= 4 * web::tileSide * web::tileSide);
    }
}

}  // namespace
}  // namespace cuscope::test
