#include <cstdlib>

#include "interop/src/transient_file.hpp"
#include "viewer/cli/app.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/live/address.hpp"
#include "viewer/live/system.hpp"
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
    const live::Endpoint endpoint(socket);

    // Programs find the address of a viewer that listens in a file. So does a user whose log cannot hold the token.
    std::string directions = live::directionsTo(url);
    std::optional<TransientFile> urlFile;
    if (inherited == nullptr && (listener || live::othersCanReadErrors())) {
        const live::Address address(live::Address().beside(listener ? "" : '.' + endpoint.port));
        address.publish(url);
        if (!listener) urlFile.emplace(address.urlFile());
        directions = address.directions(url);
    }

    Startup startup(options);
    Session& session = startup.begin(listener ? findBackendBeside(programDevice(), options.backend)
                                              : findBackendWithoutGl(options.backend, Memory::device));
    if (inherited == nullptr) report(directions);
    if (!endpoint.isLoopback())
        report("other machines can connect, and the link is not encrypted: whoever sees its traffic has the token");

    web::BrowserScreen screen;
    if (inherited != nullptr) screen.closeWhenIdle(patience, [&] { return listener->lastUse(); });
    live::Listener* programs = listener ? &*listener : nullptr;
    const web::Server server(std::move(socket), {live::tokenOf(url), {options.host, live::hostName()}}, screen,
                             programs);
    return runLoop(screen, session, programs, options);
}

}  // namespace cuscope::viewer
