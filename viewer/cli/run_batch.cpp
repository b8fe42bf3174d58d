#include <cuscope/offscreen_context.hpp>

#include "viewer/cli/app.hpp"
#include "viewer/cli/examiner.hpp"
#include "viewer/gl/renderer.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::viewer {
namespace {

Array valuesOf(Session& session) {
    session.prepare({});
    const bool onePane = session.layer() != nullptr && session.panes.size() == 1;
    const std::optional<Painting> picture = onePane ? session.layer()->values() : std::nullopt;
    if (session.problem && session.currentSource()->origin != Origin::demo) session.problem->raise();
    if (!picture) {
        throw InputError(
            "a .npy output takes one picture of values: not mpr, volume, iso, a plot, side by side, points or the "
            "demo");
    }
    const Engine& engine = engineFor(picture->view.memory);
    const Array values = engine.values(*picture, session.stream);
    return engine.probe(values.view, session.stream);
}

void requireOutputIsNoInput(const std::filesystem::path& output, const Library& library) {
    std::error_code missing;
    if (!std::filesystem::exists(output, missing)) return;
    std::filesystem::path last;
    for (const auto& [id, source] : library.sources()) {
        // The parts of a container are neighbours, and share their files.
        if (source.origin != Origin::file || (source.file.entry && source.file.path == last)) continue;
        last = source.file.path;
        for (const std::filesystem::path& input : library.opener().filesOf(source.file)) {
            if (std::filesystem::equivalent(input, output, missing))
                throw InputError(textOf(output) + ": the output would replace an input");
        }
    }
}

}  // namespace

ExitStatus runBatch(const Options& options) {
    if (options.paths.empty() && !options.demo) throw InputError("there is no source: name a file or a folder");
    if (options.size && 4 * options.size->count() > options.open.read.sizeLimit)
        throw InputError("--size asks for more bytes than --size-limit allows");

    // Each file is looked at once, so none is kept after its turn.
    SessionOptions oneAtATime = options;
    if (!options.output) oneAtATime.memoryBudget = 0;
    Startup startup(oneAtATime);

    const bool draws = options.output && !options.outputValues;
    std::optional<OffscreenContext> context;
    std::string glProblem;
    try {
        if (draws) context.emplace();
    } catch (const MachineError& error) {
        glProblem = error.what();
    }
    Session& session =
        startup.begin(draws ? findBackend(options.backend, glProblem) : findBackendWithoutGl(options.backend));

    if (options.output) requireOutputIsNoInput(*options.output, session.library);
    for (const SourceId other : {startup.references().size() == 1 ? session.reference : 0, session.labels}) {
        if (other == 0) continue;
        session.library.settle({other, session.current, session.reference != 0 ? session.reference : other});
        const Source& source = session.library[other];
        if (source.failure) source.failure->raise();
        if (!source.frame->note.empty()) report(source.subject() + ": " + source.frame->note);
    }

    Examiner examiner(session, options);
    for (const SourceId id : startup.named()) {
        // An output needs only what it shows of a folder or a container.
        const FilePlace& file = session.library[id].file;
        if (options.info || options.failAbove || (file.folder.empty() && !file.entry)) examiner.examine(id);
    }
    if (options.info || options.failAbove) examiner.reportUnmatched(startup.references());
    if (!options.output || examiner.status() > comparisonFailed) return examiner.status();

    playActions(session, options.size, options.keys);
    if (options.outputValues) {
        io::writeNpy(*options.output, valuesOf(session).view);
    } else {
        io::writePng(*options.output, snapshot(session, context.has_value()).view);
    }
    return examiner.status();
}

}  // namespace cuscope::viewer
