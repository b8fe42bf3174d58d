#include <fmt/format.h>
#include <cuscope/offscreen_context.hpp>

#include <utility>

#include "viewer/cli/app.hpp"
#include "viewer/cli/examiner.hpp"
#include "viewer/gl/renderer.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/offscreen.hpp"
#include "viewer/ui/bitmap.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::viewer {
namespace {

Array valuesOf(Session& session) {
    session.prepare({});
    const bool onePane = session.layer() != nullptr && session.panes.size() == 1;
    const std::optional<Painting> picture = onePane ? session.layer()->values() : std::nullopt;
    if (session.problem && session.currentSource()->origin != Origin::demo) session.problem->raise();
    if (!picture) {
        throw InputError(
            "a .npy output takes one picture of values: not mpr, volume, iso, a plot, several panes, points or the "
            "demo");
    }
    const Engine& engine = engineFor(picture->view.memory);
    const Array values = engine.values(*picture, session.stream);
    return values.view.memory == Memory::host ? values : engine.probe(values.view, session.stream);
}

void requireOutputIsNoInput(const std::filesystem::path& output, const Library& library) {
    std::error_code missing;
    if (!std::filesystem::exists(output, missing)) return;
    std::filesystem::path last;
    for (const auto& [id, source] : library.sources()) {
        // The parts of a container are neighbours, and share their files.
        if (source.origin != Origin::file || !source.track.empty() || (source.file.entry && source.file.path == last))
            continue;
        last = source.file.path;
        for (const std::filesystem::path& input : library.opener().filesOf(source.file)) {
            if (std::filesystem::equivalent(input, output, missing))
                throw InputError(textOf(output) + ": the output would replace an input");
        }
    }
}

/// Goes to each frame of a recording from --step on, and calls `visit` with its step.
template <class Visit>
void forEachStep(Session& session, const Visit& visit, bool warns = true) {
    const std::string& track = session.currentSource()->track;
    const History& history = session.library.history();
    for (auto kept = history.beside(track, session.library.step().value_or(0) - 1, 1); kept;
         kept = history.beside(track, kept->stamp.step, 1)) {
        session.act(Action("seek", kept->stamp.step));
        loadNeededSources(session);
        const SourceId other = session.referenceOf(session.current);
        if (warns && other != 0 && !session.library[other].track.empty() &&
            session.library[other].stamp().value().step != kept->stamp.step)
            report(fmt::format("step {} is compared with step {}", kept->stamp.step,
                               session.library[other].stamp().value().step));
        visit(kept->stamp.step);
    }
}

/// Calls `write` once, or for each frame of a recording if the name has a place for the step.
template <class Write>
void forEachOutput(Session& session, const std::filesystem::path& output, const Write& write) {
    constexpr std::string_view field = "{step}";
    const std::string name = textOf(output.filename());
    const std::size_t place = name.find(field);
    const std::string& track = session.currentSource()->track;
    if (track.empty() || place == std::string::npos) return write(output);

    const std::size_t digits =
        std::to_string(session.library.history().at(track, highestStep).value().stamp.step).size();
    forEachStep(session, [&](std::int64_t step) {
        const std::string number = fmt::format("{:0{}}", step, digits);
        write(output.parent_path() / pathFrom(std::string(name).replace(place, field.size(), number)));
    });
}

Array pixelsOf(Session& session, const Options& options, bool withGl) {
    if (!options.annotate) return snapshot(session, withGl);
    return ui::annotatedFigure(session, options.size ? ui::FigureSize::canvas : ui::FigureSize::aroundCanvas);
}

void save(Session& session, const std::filesystem::path& output) {
    session.library.settle({session.current});
    if (const std::optional<Failure>& failure = session.currentSource()->failure) failure->raise();
    forEachOutput(session, output, [&](const std::filesystem::path& path) {
        const Part array = currentArray(session);
        const Type type = array.tensor.type;
        if (io::numpyTypeFor(type) != type)
            report(fmt::format("NumPy has no {}, so the same values are saved as f32", nameOf(type)));
        io::writeNpy(path, array.tensor);
    });
}

/// Of packed RGBA, with the backdrop to its right and below it.
std::string pngOfSize(const View& pixels, Extent size) {
    if (pixels.size == size) return io::encodePng(pixels);
    ui::Bitmap padded(size, ui::backdropColour);
    for (std::int64_t y = 0; y < pixels.size.y; ++y)
        std::copy_n(static_cast<const Rgba8*>(pixels.address(0, y)), pixels.size.x, padded.row(y));
    return io::encodePng(View::packed(padded.pixels.data(), Type::u8, size, 4, Memory::host));
}

/// A figure is as wide as its legend needs. If a later one is larger than the first, all are drawn again at that size.
void writeAnimation(Session& session, const Options& options, bool withGl) {
    const std::optional<std::int64_t> start = session.library.step();
    std::vector<std::string> frames;
    Extent largest{0, 0};
    bool hasGrown = false;
    const auto draw = [&](std::int64_t) {
        const Array pixels = pixelsOf(session, options, withGl);
        const Extent size{std::max(largest.x, pixels.view.size.x), std::max(largest.y, pixels.view.size.y)};
        hasGrown |= !frames.empty() && size != largest;
        largest = size;
        frames.push_back(pngOfSize(pixels.view, largest));
    };
    forEachStep(session, draw);
    if (frames.empty()) throw InputError("an animation needs a recording, with frames from --step on");
    while (std::exchange(hasGrown, false)) {
        frames.clear();
        session.act(Action("seek", start.value_or(0)));
        forEachStep(session, draw, false);
    }
    io::writeAnimation(options.output.value(), frames);
}

}  // namespace

ExitStatus runBatch(const Options& options) {
    if (options.paths.empty() && !options.demo) throw InputError("there is no source: name a file or a folder");
    if (options.size && 4 * options.size->count() > options.open.read.sizeLimit)
        throw InputError("--size asks for more bytes than --size-limit allows");

    // Each file is looked at once, so none is kept after its turn.
    SessionOptions oneAtATime = options;
    if (!options.output && !options.save) oneAtATime.memoryBudget = 0;
    Startup startup(oneAtATime);

    const bool draws = options.output && !options.outputValues && !options.annotate;
    std::optional<OffscreenContext> context;
    std::string glProblem;
    try {
        if (draws) context.emplace();
    } catch (const MachineError& error) {
        glProblem = error.what();
    }
    Session& session =
        startup.begin(draws ? findBackend(options.backend, glProblem) : findBackendWithoutGl(options.backend));

    for (const std::optional<std::filesystem::path>& output : {options.output, options.save}) {
        if (output) requireOutputIsNoInput(*output, session.library);
    }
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
        const bool isRecorded = !session.library[id].track.empty();
        const bool isNeeded = isRecorded ? id == session.current : file.folder.empty() && !file.entry;
        if (options.info || options.isTest() || isNeeded) examiner.examine(id);
    }
    if (options.info || options.isTest()) examiner.reportUnmatched(startup.references());
    if (options.save && examiner.status() <= comparisonFailed) save(session, *options.save);
    if (!options.output || examiner.status() > comparisonFailed) return examiner.status();

    playActions(session, options.size, options.keys);
    if (session.saveRequested) report("--keys: Ctrl+S and Ctrl+E have no effect without a window");
    if (options.outputAnimation) {
        writeAnimation(session, options, context.has_value());
        return examiner.status();
    }
    forEachOutput(session, *options.output, [&](const std::filesystem::path& path) {
        if (options.outputValues) return io::writeNpy(path, tensorOf(valuesOf(session).view));
        io::writePng(path, pixelsOf(session, options, context.has_value()).view);
    });
    return examiner.status();
}

}  // namespace cuscope::viewer
