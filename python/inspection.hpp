#pragma once

#include "python/figure.hpp"
#include "python/source.hpp"
#include "viewer/base/action.hpp"

// The calls that look at sources in this process, compared with a reference unless that is null. They are called
// with the GIL, and release it while they work.
namespace cuscope::python {

/// The picture after the actions and then the keys.
Figure snapshot(const std::vector<const Source*>& sources, const Source* reference,
                std::optional<std::array<std::int64_t, 2>> size, const std::vector<viewer::Action>& actions,
                std::string_view keys, bool annotate);

/// The line of JSON that --info prints.
std::string info(const Source& source, const Source* reference, std::vector<Index> places, std::vector<Index> elements,
                 const std::optional<Index>& region, const std::optional<Index>& profile);

/// A verdict's report, which is empty if the two are close.
std::string reportOn(const Array& actual, const Array& expected, const Tolerance& tolerance);

void saveNpy(const Source& source, const std::filesystem::path& path);

}  // namespace cuscope::python
