// Gives its input to the viewer's end of a connection, and reads each frame that is accepted. An input that starts with
// a T is the start of a shared table and then its memory, and with a V the same in version 1. Any other goes through
// the socket.
#include <sys/socket.h>

#include "tests/fuzz/read_all.hpp"
#include "tests/support/scratch_folder.hpp"
#include "viewer/live/block.hpp"
#include "viewer/live/receiver.hpp"
#include "viewer/live/version1.hpp"

namespace {

using namespace cuscope;
using live::bytesOf;

constexpr std::size_t descriptionInInput = 512;

template <class T>
std::string rawBytes(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

void writeVersion1Seeds(const std::filesystem::path& folder) {
    using namespace live::version1;
    const ArrayHeader image{1, 0, {5, 2, 1, 1, 1}, {1, 5}};
    const FrameHeader header{.bytes = 10, .samples = image, .labels = image, .spacing = {1, 1, 1}, .name = {'x'}};
    std::ofstream(folder / "version 1") << bytesOf(live::Hello{live::magic, 1})
                                        << bytesOf(Message{Message::Kind::frame}) << bytesOf(header)
                                        << std::string(header.bytes, '\x40');
    std::ofstream(folder / "shared version 1")
        << 'V' << rawBytes(Slot{.frame = 1, .done = 1, .block = 1, .header = header})
        << std::string(header.bytes, '\x40');
}

/// A sound conversation for each kind of frame, to start from.
void writeSeeds(const std::filesystem::path& folder) {
    const std::vector<float> values(90, 1);
    const auto floats = [&](std::vector<std::int64_t> shape) {
        return Tensor{values.data(), Type::f32, std::move(shape), {}, Memory::host};
    };
    const live::Frame frames[] = {
        live::readFrame("batch", floats({2, 3, 2, 5}), {.range = Range{0, 2}, .labels = floats({2, 5})}),
        live::readFrame("heads", floats({2, 3, 2, 5}), {.axes = "batch head h w", .index = {1}}, "key"),
        live::readFrame("ct", floats({3, 2, 5}), {.kind = Kind::volume, .labels = floats({3, 2, 5})}),
        live::readFrame("cloud", floats({5, 3}), {.color = floats({5, 3})}),
        live::readFrame("depth", floats({2, 5}), {.intrinsics = Intrinsics{1, 1, 0, 0}, .color = floats({2, 5, 3})})};
    for (const live::Frame& frame : frames) {
        std::string description(descriptionInInput, '\0');
        const std::size_t length = live::describe(frame, {}, description);
        const std::string samples(live::frameBytes(frame), '\x40');
        const std::string message = bytesOf(live::FrameStart{{0, 1}, length}) + description.substr(0, length) + samples;
        std::ofstream(folder / frame.name)
            << bytesOf(live::Hello{}) << bytesOf(live::Message{live::Message::Kind::frame, std::ssize(message)})
            << message;
        std::ofstream(folder / ("shared " + frame.name))
            << 'T' << rawBytes(live::NameRecord{.firstCall = 1, .newest = 1, .slots = {1}})
            << rawBytes(live::Slot{.frame = 1, .contents = {1, 0, 1, 0, std::ssize(samples), length}}) << description
            << samples;
    }
    writeVersion1Seeds(folder);
}

/// Moves the start of the input to `to`.
void consume(std::string_view& input, void* to, std::size_t bytes) {
    input.remove_prefix(input.copy(static_cast<char*>(to), bytes));
}

live::Block blockOf(std::string_view samples) {
    live::Block block = live::allocateHostBlock(std::ssize(samples) + 1);
    consume(samples, block.data.get(), samples.size());
    return block;
}

void shareTable(const live::Socket& program, std::string_view input) {
    const live::Block shared = live::allocateHostBlock(sizeof(live::Table));
    live::Table& table = *static_cast<live::Table*>(shared.data.get());
    consume(input, table.names.data(), sizeof(live::NameRecord));
    consume(input, table.slots.data(), sizeof(live::Slot));
    consume(input, table.descriptions.data(), descriptionInInput);
    table.texts[0][0] = 'x';
    table.done[0] = table.namesUsed = 1;
    table.blocks[0] = table.newestName = 1;

    constexpr live::Hello hello;
    program.offer(&hello, sizeof hello, shared.descriptor);
    const live::Block block = blockOf(input);
    const std::string message = bytesOf(live::Message{live::Message::Kind::block, sizeof(live::BlockOffer)}) +
                                bytesOf(live::BlockOffer{0, 1, block.bytes});
    program.offer(message.data(), message.size(), block.descriptor);
}

void shareVersion1(const live::Socket& program, std::string_view input) {
    using namespace live::version1;
    const live::Block table = live::allocateHostBlock(sizeof(Table));
    consume(input, table.data.get(), sizeof(Slot));

    constexpr live::Hello hello{live::magic, 1};
    program.offer(&hello, sizeof hello, table.descriptor);
    const live::Block block = blockOf(input);
    const Message message{Message::Kind::block, 0, 1, block.bytes};
    program.offer(&message, sizeof message, block.descriptor);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
    if (const char* folder = std::getenv("CUSCOPE_FUZZ_SEEDS")) writeSeeds(folder);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const test::ScratchFolder folder;
    static live::Acceptor acceptor(folder.path() / "socket", live::Socket::listen(folder.path() / "socket"));
    const live::Socket program = live::Socket::connect(folder.path() / "socket").value();
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    if (input.starts_with('T')) {
        shareTable(program, input.substr(1));
    } else if (input.starts_with('V')) {
        shareVersion1(program, input.substr(1));
    } else {
        program.write(data, size);
    }
    shutdown(program.number(), SHUT_WR);

    const auto prepare = [](const live::Frame& frame) { return std::bind_front(test::readAll, frame.part); };
    live::Requests requests;
    receive(acceptor.accept().value(), {std::chrono::milliseconds(1), 1 << 14, {}, prepare, [](auto&) {}}, requests);
    return 0;
}
// NOLINTEND(readability-identifier-naming)
