#pragma once

#include <string>

namespace cuscope::web {

/// The whole page, as HTML with its scripts inside.
std::string page();

/// The same viewer as a module for anywidget.
std::string widgetModule();

}  // namespace cuscope::web
