#include "viewer/session/offscreen.hpp"

#include <algorithm>
#include <cstring>

#include "viewer/session/request.hpp"

namespace cuscope::viewer {

void validateSize(Extent size) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > 1'000'000 || size.z != 1)
        throw InputError("each side must be from 1 to 1000000");
}

void fitCanvas(Session& session, std::optional<Extent> size) {
    session.library.settle(session.neededSources());
    session.canvas = size.value_or(Extent{2, 1});
    if (size) return;
    session.layOut();
    session.canvas = session.layer() != nullptr ? session.layer()->naturalSize() : Extent{1280, 720};
    session.canvas.x *= std::ssize(session.panes);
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

Array paintOnHost(const Layer& layer, Rgba8 background, cudaStream_t stream, live::SpareBuffers* spares) {
    const Frame& frame = *layer.subject().frame;
    const Extent size = layer.subject().size;
    const std::int64_t bytes = 4 * size.count();
    const bool reuses = spares != nullptr && frame.tensor.memory == Memory::device;
    const std::shared_ptr<void> pixels = reuses ? spares->take(bytes) : frame.engine().allocate(bytes);
    layer.paint(Target(pixels.get(), size, frame.tensor.memory), {0, 0, size.x, size.y}, background, stream);
    const Array picture{View::packed(pixels.get(), Type::u8, size, 4, frame.tensor.memory), pixels};
    return frame.tensor.memory == Memory::host ? picture : frame.engine().probe(picture.view, stream);
}

Array paintWithoutGl(Session& session) {
    session.prepare({Pace::whole, false});
    if (session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no source");

    std::vector<Array> pictures;
    for (const Pane& pane : session.panes) pictures.push_back(paintOnHost(*pane.layer(), 0, session.stream));
    if (pictures.size() == 1) return pictures.front();

    const auto whole = std::make_shared<std::vector<Rgba8>>(session.canvas.count());
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const Rect region = session.panes[i].region();
        for (std::int64_t y = 0; y < region.height; ++y)
            std::memcpy(&(*whole)[(region.y + y) * session.canvas.x + region.x], pictures[i].view.address(0, y),
                        4 * region.width);
    }
    return {View::packed(whole->data(), Type::u8, session.canvas, 4, Memory::host), whole};
}

}  // namespace cuscope::viewer
