#include "viewer/session/offscreen.hpp"

#include <algorithm>
#include <cstring>

#include "viewer/live/frame.hpp"
#include "viewer/session/request.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {

void validateSize(Extent size) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > 1'000'000 || size.z != 1)
        throw InputError("each side must be from 1 to 1000000");
}

void fitCanvas(Session& session, std::optional<Extent> size) {
    // A picture among the sources of a scene may have made way for one that is not loaded yet.
    do {
        session.library.settle(session.neededSources());
    } while (!session.isSettled());
    session.canvas = size.value_or(Extent{mostPanes, mostPanes});
    if (size) return;
    session.layOut();
    Extent largest = session.layer() != nullptr ? session.layer()->naturalSize() : Extent{1280, 720};
    for (const Pane& pane : session.panes) {
        if (session.grouping != Grouping::panes || !pane.isDrawn()) continue;
        const Extent own = pane.layer()->naturalSize();
        largest = {std::max(largest.x, own.x), std::max(largest.y, own.y)};
    }
    session.canvas = {largest.x * session.cells.x, largest.y * session.cells.y};
}

void playActions(Session& session, std::optional<Extent> size, const std::vector<Action>& actions) {
    const PaneState asked = session.pane().state;
    for (const Action& action : actions) {
        fitCanvas(session, size);
        session.act(action);
    }
    fitCanvas(session, size);
    session.layOut();
    if (session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no source");

    checkRequest(session, asked);
}

Array paintOnHost(const Pane& pane, Rgba8 background, cudaStream_t stream, live::SpareBuffers* spares) {
    const Frame& frame = *pane.layer()->subject().frame;
    const Extent size = pane.layer()->subject().size;
    const std::int64_t bytes = 4 * size.count();
    const bool reuses = spares != nullptr && frame.tensor.memory == Memory::device;
    const std::shared_ptr<void> pixels = reuses ? spares->take(bytes) : frame.engine().allocate(bytes);
    pane.paint(Target(pixels.get(), size, frame.tensor.memory), {0, 0, size.x, size.y}, background, stream);
    const Array picture{View::packed(pixels.get(), Type::u8, size, 4, frame.tensor.memory), pixels};
    return frame.tensor.memory == Memory::host ? picture : frame.engine().probe(picture.view, stream);
}

Array paintWithoutGl(Session& session) {
    session.prepare({Pace::whole, false});
    if (session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no source");

    if (session.cells.count() == 1) return paintOnHost(session.pane(), 0, session.stream);

    const auto whole = std::make_shared<std::vector<Rgba8>>(session.canvas.count());
    for (const Pane& pane : session.panes) {
        const Rect region = pane.region();
        const Array picture = pane.isDrawn() ? paintOnHost(pane, 0, session.stream) : Array{};
        for (std::int64_t y = 0; y < region.height && pane.isDrawn(); ++y)
            std::memcpy(&(*whole)[(region.y + y) * session.canvas.x + region.x], picture.view.address(0, y),
                        4 * region.width);
    }
    return {View::packed(whole->data(), Type::u8, session.canvas, 4, Memory::host), whole};
}

Part currentArray(const Session& session) {
    const Source* source = session.currentSource();
    if (source == nullptr || !source->frame) throw InputError("there is no array to save");
    const Frame& frame = source->frame->depthImage ? *source->frame->depthImage : *source->frame;
    const Part alone{frame.tensor, frame.storage};
    return downloaded(isInCOrder(alone.tensor) ? alone : live::packedCopy(alone, session.stream), session.stream);
}

}  // namespace cuscope::viewer
