#include "python/inspection.hpp"

#include "interop/src/text.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/embedded_session.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/offscreen.hpp"
#include "viewer/ui/figure.hpp"

namespace cuscope::python {
namespace {

using viewer::Action;
using viewer::Session;

constexpr const char* noValuesYet =
    "an array has no values while a CUDA graph is being captured: look at it after a replay";

/// Gives `work` a session that shows the first source, on the sources' GPU and without the GIL.
template <class Work>
auto inspect(const std::vector<const Source*>& sources, const Source* reference, const Work& work) {
    const auto isCaptured = [](const Source* source) { return source != nullptr && source->array().isBeingCaptured(); };
    if (std::ranges::any_of(sources, isCaptured) || isCaptured(reference)) throw InputError(noValuesYet);

    viewer::EmbeddedSession embedded;
    Session& session = embedded.session();
    std::vector<viewer::SourceId> ids;
    for (const Source* source : sources) {
        source->read(
            [&](const live::Frame& frame, cudaStream_t stream) { ids.push_back(embedded.set(frame, stream)); });
        const viewer::Source& added = session.library[ids.back()];
        if (!added.frame->note.empty()) viewer::report(added.name + ": " + added.frame->note);
    }
    const viewer::SourceId id = ids.at(0);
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

Figure snapshot(const std::vector<const Source*>& sources, const Source* reference,
                std::optional<std::array<std::int64_t, 2>> size, const std::vector<Action>& actions,
                std::string_view keys, bool annotate) {
    std::optional<Extent> extent;
    if (size) viewer::validateSize(extent.emplace(Extent{(*size)[0], (*size)[1]}));
    const std::vector<Action> presses = viewer::parseKeys(keys);
    return inspect(sources, reference, [&](Session& session) {
        for (const Action& action : actions) {
            try {
                session.act(action);
            } catch (const InputError& error) {
                throw InputError(concat(action.name(), ": ", error.what()));
            }
        }
        viewer::playActions(session, extent, presses);
        if (!annotate) return figureOf(session, sources.front()->array().tensor);
        return Figure{viewer::snapshotOf(
            ui::annotatedFigure(session, size ? ui::FigureSize::canvas : ui::FigureSize::aroundCanvas))};
    });
}

std::string info(const Source& source, const Source* reference, std::vector<Index> places, std::vector<Index> elements,
                 const std::optional<Index>& region, const std::optional<Index>& profile) {
    for (const Index& place : places) {
        if (place.empty() || place.size() > 3) throw InputError("a place is (x, y), (x, y, z) or an index");
    }
    viewer::InfoRequest request{.places = std::move(places), .elements = std::move(elements)};
    if (region) request.region = viewer::regionIn(*region);
    if (profile) request.profile = viewer::profileIn(*profile);
    return inspect({&source}, reference, [&](Session& session) { return viewer::describeCurrent(session, request); });
}

std::string reportOn(const Array& actual, const Array& expected, const Tolerance& tolerance) {
    if (actual.isBeingCaptured() || expected.isBeingCaptured()) throw InputError(noValuesYet);
    // The comparison waits for its stream, so the join needs no end.
    const StreamJoin join({&actual, &expected});
    const nanobind::gil_scoped_release released;
    const Array& leader = actual.tensor.memory == Memory::device ? actual : expected;
    const cudaStream_t stream = leader.tensor.memory == Memory::device ? leader.stream : nullptr;
    return compare(actual.tensor, expected.tensor, tolerance, stream).report;
}

void saveNpy(const Source& source, const std::filesystem::path& path) {
    inspect({&source}, nullptr, [&](Session& session) { io::writeNpy(path, viewer::currentArray(session).tensor); });
}

}  // namespace cuscope::python
