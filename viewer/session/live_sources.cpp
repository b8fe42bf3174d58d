#include "viewer/session/live_sources.hpp"

#include <algorithm>

#include "viewer/sources/live_content.hpp"

namespace cuscope::viewer {

bool putFrame(Session& session, const std::string& name, std::shared_ptr<const Content> frame) {
    Library& library = session.library;
    const std::size_t before = library.size();
    const auto isPinned = [](const Source& source) { return source.origin == Origin::pinned; };
    const std::size_t current = session.state.current;
    const bool follows =
        before > 0 && !library[current].frozen && std::ranges::all_of(library.sources().subspan(current + 1), isPinned);
    const std::size_t index = library.put(name, Origin::live, std::move(frame));
    const bool isNew = library.size() > before;
    if (isNew && follows) session.select(index);

    const std::vector<std::size_t> needed = session.neededSources();
    const bool isShown = std::ranges::count(needed, index) > 0 && !library[index].frozen;
    while (const std::optional<std::size_t> idle = library.surplus(session.neededSources())) session.remove(*idle);
    return isNew || isShown;
}

void toggleFrozen(Session& session) {
    const std::size_t index = session.state.current;
    const Source& source = session.library[index];
    if (source.frozen) return session.library.thaw(index);
    session.library.freeze(index, kept(source.content, session.stream));
}

void pinCurrent(Session& session) {
    if (session.library.size() == 0 || !session.library[session.state.current].content) return;
    const Source& source = session.library[session.state.current];
    if (source.origin == Origin::pinned) return;
    const std::size_t pinned =
        session.library.put(source.name + " (pinned)", Origin::pinned, kept(source.content, session.stream));
    if (session.state.reference != pinned) session.toggleReference(pinned);
}

}  // namespace cuscope::viewer
