#include "viewer/web/page.hpp"

#include "interop/src/text.hpp"
#include "viewer/base/embedded.hpp"

namespace cuscope::web {
namespace {

std::string sharedScripts() { return concat(embedded::displayJs, embedded::inputJs, embedded::viewerJs); }

}  // namespace

std::string page() {
    return concat(embedded::pageHtml, "<script type=\"module\">\n", sharedScripts(), embedded::pageJs, "</script>\n");
}

std::string widgetModule() { return concat(sharedScripts(), embedded::widgetJs); }

}  // namespace cuscope::web
