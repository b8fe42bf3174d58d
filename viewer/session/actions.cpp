#include "viewer/session/actions.hpp"

#include <fmt/format.h>

namespace cuscope::viewer {
namespace {

const ActionRow& rowNamed(std::string_view name) {
    for (const std::span<const ActionRow> table :
         {sourceActions(), comparisonActions(), historyActions(), viewActions(), displayActions(), layerActions()}) {
        if (const auto row = std::ranges::find(table, name, &ActionRow::name); row != table.end()) return *row;
    }
    throw InputError(fmt::format("there is no action named \"{}\"", name));
}

}  // namespace

double numberWithin(const Action& action, double least, double most, std::size_t i) {
    const double number = action.number(i);
    if (number >= least && number <= most) return number;
    throw InputError(fmt::format("{}: {} is not a number from {} to {}", action.name(), number, least, most));
}

void Session::act(const Action& action) {
    using Needs = ActionRow::Needs;
    const ActionRow& row = rowNamed(action.name());
    if (row.needs == Needs::range) background = nullptr;  // It is that of the finished picture.
    if (row.needs != Needs::nothing) {
        layOut();
        if (row.needs == Needs::range && pane().state.mode == Mode::drr)
            prepare({grip ? Pace::interactive : Pace::whole, true});
        if (layer() == nullptr || (row.needs != Needs::layer && !layer()->subject().frame)) return;
    }
    row.run(*this, pane().state, action);
}

}  // namespace cuscope::viewer
