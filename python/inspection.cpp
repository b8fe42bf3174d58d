#include "python/inspection.hpp"

#include "interop/src/text.hpp"
#include "viewer/session/embedded_session.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::python {
namespace {

using viewer::Action;
using viewer::Session;

/// Gives `work` a session that shows the source, on the source's GPU and without the GIL.
template <class Work>
auto inspect(const Source& source, const Source* reference, const Work& work) {
    if (source.array().isBeingCaptured() || (reference != nullptr && reference->array().isBeingCaptured()))
        throw InputError("an array has no values while a CUDA graph is being captured: look at it after a replay");

    viewer::EmbeddedSession embedded;
    Session& session = embedded.session();
    viewer::SourceId id = 0;
    source.read([&](const live::Frame& frame, cudaStream_t stream) { id = embedded.set(frame, stream); });
    if (reference != nullptr) {
        reference->read([&](live::Frame frame, cudaStream_t stream) {
            if (frame.sourceName() == session.library[id].name) frame.name = "the " + frame.name;
            session.act(Action("reference", embedded.set(frame, stream)));
        });
    }
    const nanobind::gil_scoped_release released;
    const std::shared_ptr<void> device = embedded.enter();
    session.act(Action("select", id));
    return work(session);
}

}  // namespace

Figure snapshot(const Source& source, const Source* reference, std::optional<std::array<std::int64_t, 2>> size,
                const std::vector<Action>& actions, std::string_view keys) {
    std::optional<Extent> extent;
    if (size) viewer::validateSize(extent.emplace(Extent{(*size)[0], (*size)[1]}));
    const std::vector<Action> presses = viewer::parseKeys(keys);
    return inspect(source, reference, [&](Session& session) {
        for (const Action& action : actions) {
            try {
                session.act(action);
            } catch (const InputError& error) {
                throw InputError(concat(action.name(), ": ", error.what()));
            }
        }
        viewer::playActions(session, extent, presses);
        return figureOf(session, source.array().tensor);
    });
}

std::string info(const Source& source, const Source* reference, std::vector<Index> places,
                 std::vector<Index> elements) {
    for (const Index& place : places) {
        if (place.empty() || place.size() > 3) throw InputError("a place is (x, y), (x, y, z) or an index");
    }
    const viewer::InfoRequest request{.places = std::move(places), .elements = std::move(elements)};
    return inspect(source, reference, [&](Session& session) { return viewer::describeCurrent(session, request); });
}

}  // namespace cuscope::python
