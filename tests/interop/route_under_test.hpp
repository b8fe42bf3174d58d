#pragma once

#include <cuscope/mapping.hpp>

namespace cuscope::test {

/// Each program that has the sharing tests defines this. A GL context is current.
Route routeUnderTest();

}  // namespace cuscope::test
