#pragma once

#include <string_view>

/// Files that the build compiles in.
namespace cuscope::embedded {

extern const std::string_view canvasVert;
extern const std::string_view canvasFrag;
extern const std::string_view surfaceVert;
extern const std::string_view surfaceFrag;
extern const std::string_view pointsVert;
extern const std::string_view pointsFrag;
extern const std::string_view eyeDomeFrag;
extern const std::string_view font;

extern const std::string_view pageHtml;
extern const std::string_view displayJs;
extern const std::string_view inputJs;
extern const std::string_view viewerJs;
extern const std::string_view pageJs;
extern const std::string_view widgetJs;

}  // namespace cuscope::embedded
