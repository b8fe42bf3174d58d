#include <fmt/format.h>

#include "viewer/base/values.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

using viewer::brief;

void figure(std::string_view name, const std::string& value, ImU32 colour = textColour) {
    text(name, dimColour);
    ImGui::SameLine();
    rightAlignedText(value, colour);
}

void drawTolerance(Tolerance tolerance, Actions& actions) {
    const auto typed = twoNumbers("rtol, atol", {tolerance.rtol, tolerance.atol});
    if (typed && std::ranges::all_of(*typed, [](double number) { return number >= 0 && std::isfinite(number); }))
        actions.emplace_back("tolerance", typed->front(), typed->back(), tolerance.equalNan);
}

void drawVerdict(const Verdict& verdict) {
    figure("Out of tolerance", fmt::to_string(verdict.wrong), verdict ? textColour : warningColour);
    if (!verdict.pattern.empty()) wrappedText("Pattern: " + verdict.pattern, warningColour);
    if (verdict.lowest.empty()) return;
    figure("From", indexText(verdict.lowest));
    figure("To", indexText(verdict.highest));
    if (verdict.absolute.error == 0) return;
    figure("Worst (Shift+J)", indexText(verdict.absolute.index));
    figure("Most ULPs", brief(verdict.ulps.error));
}

}  // namespace

void drawComparisonSection(const Session& session, Actions& actions) {
    const std::vector<std::string_view> modes{viewer::compareModeNames.begin(), viewer::compareModeNames.end()};
    const viewer::CompareMode mode = session.compareModeOf(session.current);
    drawControl(Control::choice("Show", Action("compare"), viewer::wordFor(mode, modes), modes), actions);
    if (mode == viewer::CompareMode::wipe)
        drawControl({Control::Type::realSlider, "Wipe", Action("wipe"), session.wipe, {0, 1}}, actions);
    if (!session.comparison) return;
    if (session.hidesSigns()) wrappedText("Rays show the absolute error.", warningColour);
    drawTolerance(session.tolerance.value_or(session.comparison->tolerance()), actions);
    if (const std::optional<Verdict>& verdict = session.comparison->verdict()) drawVerdict(*verdict);

    if (const std::optional<viewer::Stamp>& stamp = session.comparison->reference()->stamp)
        figure("With step", fmt::to_string(stamp->step));
    const Difference& difference = session.comparison->difference();
    figure("Largest error", brief(difference.maxAbs));
    figure("RMSE, PSNR", fmt::format("{}, {:.2f} dB", brief(difference.rmse()),
                                     viewer::psnrOf(difference, session.comparison->peak())));
    figure("Samples that differ", fmt::to_string(difference.differing));
    if (difference.nonFiniteMismatches > 0)
        figure("Not finite among them", fmt::to_string(difference.nonFiniteMismatches), warningColour);
    if (const std::string& caution = session.comparison->caution(); !caution.empty())
        wrappedText(caution, warningColour);
}

}  // namespace cuscope::ui
