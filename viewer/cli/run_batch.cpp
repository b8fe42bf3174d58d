#include <fmt/format.h>
#include <cuscope/offscreen_context.hpp>

#include <algorithm>

#include "viewer/cli/app.hpp"
#include "viewer/cli/info.hpp"
#include "viewer/gl/renderer.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/startup.hpp"
#include "viewer/session/still.hpp"

namespace cuscope::viewer {
namespace {

/// Loads a source, and does for it what --info and --fail-above ask.
ExitStatus examine(std::size_t index, Session& session, const Options& options) {
    const std::optional<std::size_t> reference = session.state.reference;
    session.library.settle({index, reference.value_or(index)});
    const Source& source = session.library[index];
    if (source.failure) {
        report(source.failure->message);
        return source.failure->status;
    }
    if (!options.info && !options.failAbove) return success;

    const std::string subject = source.subject();
    try {
        if (source.isDemo()) throw InputError("the demo has no samples");
        std::optional<Comparison> comparison;
        if (reference) comparison.emplace(source.content, session.library[*reference].content, session.stream);
        if (comparison && !comparison->caution().empty()) report(subject + ": " + comparison->caution());
        if (options.info) {
            // A time series is described by its first volume.
            io::Decoded first = *source.content;
            first.items = 1;
            const Content& described = source.content->sequence ? measure(first, session.stream) : *source.content;
            const Comparison* compared = comparison ? &*comparison : nullptr;
            fmt::print("{}\n",
                       infoOf(source.name, described, options.probes, options.state.slice, compared, session.stream));
        }
        if (!comparison || !options.failAbove) return success;
        const std::string excess = comparison->excessOver(*options.failAbove, session.stream);
        if (excess.empty()) return success;
        report(subject + ": " + excess);
        return comparisonFailed;
    } catch (const Error& error) {
        const Failure failure = Failure::of(error, subject);
        report(failure.message);
        return failure.status;
    }
}

Array valuesOf(const Scene& scene, cudaStream_t stream) {
    if (scene.panes.size() != 1 || scene.mode == Mode::volume || scene.mode == Mode::iso) {
        throw InputError(
            "a .npy output takes one picture of values: not mpr, volume, iso, side by side, points or the demo");
    }
    ScenePane pane = scene.panes.front();
    if (!scene.state.channel && !castsRays(scene.mode)) {
        pane.view = scene.mode == Mode::grid ? pane.samples.view : pane.samples.view.slice(pane.firstSlice);
    }
    const Engine& engine = engineFor(pane.view.memory);
    const Array values = engine.values(pane, stream);
    return engine.probe(values.view, stream);
}

}  // namespace

ExitStatus runBatch(const Options& options) {
    if (options.paths.empty() && !options.demo) throw InputError("there is no source: name a file or a folder");
    if (options.size && 4 * options.size->count() > options.read.sizeLimit) {
        throw InputError("--size asks for more bytes than --size-limit allows");
    }
    Startup startup(options);

    const bool draws = options.output && !options.outputValues;
    std::optional<OffscreenContext> context;
    std::string glProblem;
    try {
        if (draws) context.emplace();
    } catch (const MachineError& error) {
        glProblem = error.what();
    }
    Session session =
        startup.begin(draws ? findBackend(options.backend, glProblem) : findBackendWithoutGl(options.backend));

    for (const std::optional<std::size_t> other : {session.state.reference, session.state.labels}) {
        if (!other) continue;
        session.library.settle({*other});
        if (const std::optional<Failure>& failure = session.library[*other].failure) failure->raise();
    }
    ExitStatus status = success;
    for (std::size_t i = 0; i < startup.named(); ++i) {
        // An output needs only the files of a folder that it shows.
        const bool lazy = !session.library[i].folder.empty() && !options.info && !options.failAbove;
        if (!lazy) status = std::max(status, examine(i, session, options));
    }
    if (!options.output || status > comparisonFailed) return status;

    const Scene scene = stillOf(session, options);
    if (options.outputValues) {
        io::writeNpy(*options.output, valuesOf(scene, session.stream).view);
    } else {
        io::writePng(*options.output, snapshot(scene, session.backend, context.has_value()).view);
    }
    return status;
}

}  // namespace cuscope::viewer
