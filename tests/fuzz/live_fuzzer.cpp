// Gives its input to the viewer's end of a connection, and draws each frame that is accepted. An input that starts with
// a T is the first slots of a shared table and then their memory. Any other goes through the socket.
#include <sys/socket.h>

#include "tests/support/scratch_folder.hpp"
#include "viewer/live/block.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/receiver.hpp"
#include "viewer/session/commands.hpp"
#include "viewer/session/kernel_frame.hpp"
#include "viewer/session/live_sources.hpp"
#include "viewer/session/stage.hpp"
#include "viewer/sources/live_content.hpp"

namespace {

using namespace cuscope;

constexpr std::size_t slotsInInput = 2;

void draw(const live::Frame& frame, const std::shared_ptr<const void>& storage) {
    viewer::Stage stage;
    viewer::Session& session = stage.session();
    session.canvas = {5, 4};
    putFrame(session, frame.name, viewer::contentOf(frame, storage, session.backend));
    for (std::size_t mode = 0; mode < frame.name.size() % viewer::modeNames.size(); ++mode) press(session, "m");
    if (const viewer::Scene scene = session.picture(viewer::Pace::whole); !scene.isBlank()) kernelFrame(scene, nullptr);
}

template <class T>
std::string bytesOf(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A sound conversation for each kind of frame, to start from.
void writeSeeds(const std::filesystem::path& folder) {
    const std::vector<float> values(90, 1);
    const auto floats = [&](std::vector<std::int64_t> shape) {
        return Tensor{values.data(), Type::f32, std::move(shape), {}, Memory::host};
    };
    const live::Frame frames[] = {
        live::readFrame("batch", floats({2, 3, 2, 5}), {.range = Range{0, 2}, .labels = floats({2, 5})}),
        live::readFrame("ct", floats({3, 2, 5}), {.kind = Kind::volume, .labels = floats({3, 2, 5})}),
        live::readFrame("cloud", floats({5, 3}), {.color = floats({5, 3})}),
        live::readFrame("depth", floats({2, 5}), {.intrinsics = Intrinsics{1, 1, 0, 0}, .color = floats({2, 5, 3})})};
    for (const live::Frame& frame : frames) {
        const live::FrameHeader header = live::headerOf(frame);
        std::ofstream(folder / frame.name)
            << bytesOf(live::Hello{}) << bytesOf(live::Message{live::Message::Kind::frame}) << bytesOf(header)
            << std::string(header.bytes, '\x40');
        const live::Slot slot{.frame = 1, .done = 1, .block = 1, .header = header};
        std::ofstream(folder / ("shared " + frame.name))
            << 'T' << bytesOf(slot) << bytesOf(slot) << std::string(header.bytes, '\x40');
    }
}

void share(const live::Socket& program, std::string_view input) {
    const std::string_view slots = input.substr(0, slotsInInput * sizeof(live::Slot));
    const std::string_view samples = input.substr(slots.size());
    const live::Block table = live::allocateHostBlock(sizeof(live::Table));
    const live::Block block = live::allocateHostBlock(std::ssize(samples) + 1);
    slots.copy(static_cast<char*>(table.data.get()), slots.size());
    samples.copy(static_cast<char*>(block.data.get()), samples.size());

    constexpr live::Hello hello;
    program.offer(&hello, sizeof hello, table.descriptor);
    for (std::uint32_t slot = 0; slot < slotsInInput; ++slot) {
        const live::Message message{live::Message::Kind::block, slot, 1, block.bytes};
        program.offer(&message, sizeof message, block.descriptor);
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
    if (const char* folder = std::getenv("CUSCOPE_FUZZ_SEEDS")) writeSeeds(folder);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const test::ScratchFolder folder;
    static const live::Descriptor listener = live::Socket::listen(folder.path() / "socket");
    const live::Socket program = live::Socket::connect(folder.path() / "socket").value();
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    input.starts_with('T') ? share(program, input.substr(1)) : program.write(data, size);
    shutdown(program.number(), SHUT_WR);

    const auto prepare = [](const live::Frame& frame, const auto& storage) {
        return std::bind_front(draw, frame, storage);
    };
    receive(live::Socket::accept(listener).value(), {std::chrono::milliseconds(1), 1 << 14, {}, prepare, [](auto&) {}});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
