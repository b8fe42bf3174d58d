#include <cstdlib>

#include "interop/src/transient_file.hpp"
#include "viewer/cli/app.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/live/address.hpp"
#include "viewer/live/web_address.hpp"
#include "viewer/web/browser_screen.hpp"
#include "viewer/web/server.hpp"

namespace cuscope::viewer {
namespace {

/// How long a viewer that a program has started outlives its last program and its last browser.
constexpr std::chrono::minutes patience{10};

}  // namespace

ExitStatus runServer(const Options& options) {
    std::optional<live::Listener> listener;
    if (options.listen) listener.emplace();
    const char* inherited = listener ? std::getenv(live::inheritedWebListener) : nullptr;
    live::Descriptor socket =
        inherited != nullptr ? live::Descriptor(std::stoi(inherited)) : live::listenOnTcp(options.host, options.port);
    const std::string url = inherited != nullptr ? live::Address().url().value() : live::newUrl(socket);
    std::optional<TransientFile> urlFile;
    if (listener) urlFile.emplace(live::Address().urlFile());
    if (listener && inherited == nullptr) live::Address().publish(url);

    Startup startup(options);
    Session& session = startup.begin(findBackendWithoutGl(options.backend, Memory::device));
    if (inherited == nullptr) report(live::directionsTo(url));
    if (!live::isLoopback(socket))
        report("other machines can connect, and the link is not encrypted: whoever sees its traffic has the token");

    web::BrowserScreen screen;
    if (inherited != nullptr) screen.closeWhenIdle(patience, [&] { return listener->lastUse(); });
    const web::Server server(std::move(socket), {live::tokenOf(url), {options.host, live::hostName()}}, screen);
    return runLoop(screen, session, listener ? &*listener : nullptr, options);
}

}  // namespace cuscope::viewer
