#include "viewer/cli/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuscope::viewer {

void Examiner::fail(const Failure& failure) {
    report(failure.message);
    status_ = std::max(status_, failure.status);
}

void Examiner::reportAlone(const std::string& subject, std::string_view lacking) {
    fail({fmt::format("{}: {} has no part of this name", subject, lacking),
          options_.isTest() ? comparisonFailed : success});
}

FramePtr Examiner::load(SourceId id, SourceId beside) {
    session_.library.settle({id, beside != 0 ? beside : id});
    const Source& source = session_.library[id];
    if (source.failure) fail(*source.failure);
    return source.frame;
}

std::optional<Differences> Examiner::compare(SourceId id, SourceId reference) {
    const FramePtr frame = load(id, reference);
    const FramePtr other = frame ? load(reference, id) : nullptr;
    if (!other) return std::nullopt;

    const std::string subject = session_.library[id].subject();
    if (frame->stamp && other->stamp && frame->stamp->step != other->stamp->step)
        fail({fmt::format("{}: its step {} is compared with step {}", subject, frame->stamp->step, other->stamp->step),
              options_.isTest() ? comparisonFailed : success});
    const Comparison comparison = comparisonFor(options_.request, frame, other, session_.stream);
    if (!comparison.caution().empty()) report(subject + ": " + comparison.caution());
    const std::string excess = options_.failAbove ? comparison.excessOver(*options_.failAbove, session_.stream) : "";
    if (!excess.empty()) fail({subject + ": " + excess, comparisonFailed});
    if (const std::optional<Verdict>& verdict = comparison.verdict(); options_.testsTolerance && verdict && !*verdict) {
        // `report` keeps a message to one line, since it may hold a file's name. The lines after the first hold none.
        const std::size_t firstEnd = verdict->report.find('\n');
        fail({subject + ": " + verdict->report.substr(0, firstEnd), comparisonFailed});
        fmt::print(stderr, "{}", verdict->report.substr(firstEnd + 1));
    }
    return Differences::of(comparison);
}

void Examiner::compareOtherParts(SourceId id, SourceId reference, Differences& total) {
    Library& library = session_.library;
    const std::vector<std::string> own = library[id].frame->otherParts;
    const std::vector<std::string> theirs = library[reference].frame->otherParts;
    for (const std::string& key : theirs) {
        if (std::ranges::count(own, key) == 0)
            reportAlone(library[reference].subject() + ':' + key, library[id].subject());
    }
    for (const std::string& key : own) {
        if (std::ranges::count(theirs, key) == 0) {
            reportAlone(library[id].subject() + ':' + key, "the reference");
            continue;
        }
        const std::array parts{library.addPart(id, key), library.addPart(reference, key)};
        if (const std::optional<Differences> more = compare(parts[0], parts[1])) total.merge(*more);
        for (const SourceId part : parts) library.remove(part);
    }
}

void Examiner::examine(SourceId id) {
    const Source& source = session_.library[id];
    const SourceId reference = session_.referenceOf(id);
    if (source.file.key && reference != 0) matched_[source.file.path].insert(reference);
    const FramePtr frame = load(id, reference);
    if (source.failure) return;
    if (frame && !frame->note.empty()) report(source.subject() + ": " + frame->note);
    if (const std::string note = session_.library.noteOn(source); !note.empty() && notes_.insert(note).second)
        report(textOf(source.file.path) + ": " + note);
    if (frame && frame->stamp && options_.step && frame->stamp->step > *options_.step)
        report(fmt::format("{}: its first frame is of step {}", source.subject(), frame->stamp->step));

    try {
        if (frame && options_.annotate) requireWithin(*frame, options_.request);
        if (!options_.info && !options_.isTest()) return;
        if (!frame) throw InputError("the demo has no samples");
        if (reference == 0 && session_.reference != 0) reportAlone(source.subject(), "the reference");
        std::optional<Differences> differences = reference != 0 ? compare(id, reference) : std::nullopt;
        if (differences && options_.open.parts.empty()) compareOtherParts(id, reference, *differences);
        if (options_.info)
            fmt::print("{}\n", infoOf(source.name, *frame, options_.request, differences, session_.stream,
                                      session_.library.history().keptCount(source.track)));
    } catch (const Error& error) {
        fail(Failure::of(error, source.subject()));
    }
}

void Examiner::reportUnmatched(const std::vector<SourceId>& references) {
    for (const auto& [file, matched] : matched_) {
        for (const SourceId id : references) {
            if (!matched.contains(id)) reportAlone(session_.library[id].subject(), textOf(file));
        }
    }
}

}  // namespace cuscope::viewer
