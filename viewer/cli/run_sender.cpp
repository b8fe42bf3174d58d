#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "viewer/base/details.hpp"
#include "viewer/cli/app.hpp"
#include "viewer/cli/kit.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope::viewer {
namespace {

constexpr std::chrono::minutes patience{1};

std::string readStandardInput(std::int64_t limit) {
    std::string bytes;
    std::array<char, 1 << 16> piece;
    while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin)) {
        if (std::ssize(bytes.append(piece.data(), count)) > limit)
            throw InputError("standard input is larger than --size-limit");
    }
    if (bytes.empty()) throw InputError("standard input is empty");
    return bytes;
}

std::vector<Source> sourcesOfStandardInput(const Opener& opener, const io::ReadOptions& options) {
    const auto listing =
        std::make_shared<io::Listing>(io::listBytes(readStandardInput(options.sizeLimit), {}, options));
    std::vector<Source> sources;
    for (const io::PartEntry& entry : listing->entries) {
        if (!entry.key.empty() && !opener.takesPart(entry.key, Role::picture)) continue;
        const bool isPart = listing->isContainer && !entry.key.empty();
        sources.push_back({.name = isPart ? "stdin:" + entry.key : "stdin", .file = {.entry = {listing, &entry}}});
        if (!listing->isContainer) break;
    }
    if (sources.empty()) throw InputError("--part: standard input has no such part");
    return sources;
}

void send(const std::string& name, const Frame& frame, std::optional<std::int64_t> step) {
    live::Frame sent{.name = name, .part = frame, .askedStep = step};
    if (frame.details) sent.detailsText = jsonTextOf(*frame.details);
    if (!step) live::markAskedFor(sent);
    live::validate(sent);
    static const std::string viewer = textOf(thisProgram());
    live::send(sent, nullptr, viewer.empty() ? nullptr : viewer.c_str());
    if (!live::waitForDelivery(patience)) throw MachineError("no viewer has taken it");
}

}  // namespace

ExitStatus runSender(const Options& options) {
    if (options.paths.empty()) throw InputError("--send needs files, or - for standard input");
    std::promise<Backend> onCpu;
    onCpu.set_value({});
    Library library(std::make_shared<Opener>(options.open, onCpu.get_future()), 0, false);
    const Opener& opener = library.opener();
    std::vector<Source> sources;
    for (std::size_t i = 0; i < options.paths.size(); ++i) {
        const AttachedFiles attached = attachedTo(i, options);
        if (options.paths[i] != "-") {
            for (const SourceId id : library.add(options.paths[i], Role::picture, attached))
                sources.push_back(library[id]);
            continue;
        }
        for (Source& source : sourcesOfStandardInput(opener, options.open.read)) {
            source.file.attached = attached;
            sources.push_back(std::move(source));
        }
    }
    if (options.name && sources.size() != 1)
        throw InputError(fmt::format("--name is for one source, and there are {}", sources.size()));

    ExitStatus status = success;
    for (const Source& source : sources) {
        try {
            const FramePtr frame = opener.open(source.file);
            if (!frame->note.empty()) report(source.name + ": " + frame->note);
            send(options.name.value_or(source.name), *frame, options.step);
        } catch (const Error& error) {
            const Failure failure = Failure::of(error, source.name);
            report(failure.message);
            status = std::max(status, failure.status);
            if (failure.status == machineCannot) break;
        }
    }
    return status;
}

}  // namespace cuscope::viewer
