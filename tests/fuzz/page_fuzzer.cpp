// Gives each line of its input to a served viewer as a page's message. The viewer has a few small sources, and draws
// after each.
#include <numeric>

#include "tests/support/scratch_folder.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/startup.hpp"
#include "viewer/ui/event_loop.hpp"
#include "viewer/web/browser_screen.hpp"

namespace {

using namespace cuscope;

/// Larger pages are only slower.
constexpr std::int64_t mostPixels = 400 * 200;

/// Each key, with a drag and some typing after it.
void writeSeeds(const std::filesystem::path& folder) {
    int count = 0;
    for (const viewer::KeyRow& row : viewer::keyTable()) {
        std::istringstream chords{std::string(row.chords)};
        for (std::string chord; chords >> chord;) {
            std::ofstream(folder / std::to_string(++count)) << R"({"type":"key","number":1,"chord":")" << chord << R"("}
{"type":"motion","number":2,"x":90,"y":50}
{"type":"click","number":3,"button":0,"down":true,"shift":false}
{"type":"motion","number":4,"x":20,"y":70}
{"type":"scroll","number":5,"notches":2}
{"type":"typing","number":6,"text":"1"}
{"type":"resize","width":390,"height":60,"scale":1}
)";
        }
    }
}

/// It also goes to a folder of its own, where a key may save the history.
viewer::SessionOptions makeSources() {
    static const test::ScratchFolder folder;
    std::filesystem::current_path(folder.path());
    std::vector<float> values(420);
    std::iota(values.begin(), values.end(), -5.f);
    viewer::SessionOptions options;
    for (const Index& shape : {Index{2, 5, 6, 7}, Index{5, 6, 3}, Index{20, 3}, Index{9}}) {
        options.paths.push_back(folder / (std::to_string(shape.size()) + ".npy"));
        io::writeNpy(options.paths.back(), packedTensor(values.data(), Type::f32, shape, Memory::host));
    }
    return options;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
    if (const char* folder = std::getenv("CUSCOPE_FUZZ_SEEDS")) writeSeeds(folder);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const viewer::SessionOptions options = makeSources();
    static web::BrowserScreen screen;
    const web::BrowserScreen::PageId page = screen.connect([](const std::string&) {});
    screen.receive(page, web::Resize{{120, 90}, 1});
    viewer::Startup startup(options);
    viewer::Session& session = startup.begin({});
    session.library.settle(session.neededSources());
    viewer::EventLoop loop(screen, session);

    std::istringstream lines(std::string(reinterpret_cast<const char*>(data), size));
    for (std::string line; std::getline(lines, line);) {
        try {
            const web::Message message = web::parseMessage(line);
            const auto* resize = std::get_if<web::Resize>(&message);
            if (resize == nullptr || resize->size.count() <= mostPixels) screen.receive(page, message);
        } catch (const InputError&) {
            continue;
        }
        screen.receive(page, web::Still{});  // It is drawn at once, with no wait for the link.
        loop.step(0);
    }
    screen.disconnect(page);
    loop.step(0);
    return 0;
}
// NOLINTEND(readability-identifier-naming)
