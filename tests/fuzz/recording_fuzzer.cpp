// Opens its input as a recording, and reads each frame. The input is an index, the header of its one safetensors file,
// and that file's elements, with a zero after each of the first two.
#include <regex>

#include "tests/fuzz/read_all.hpp"
#include "tests/support/scratch_folder.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/sources/recording.hpp"

namespace {

using namespace cuscope;
namespace fs = std::filesystem;

/// Each file of the recordings that the tests keep, with its index.
void writeSeeds(const fs::path& folder) {
    for (const fs::path file : fs::recursive_directory_iterator(CUSCOPE_KEPT_RECORDINGS)) {
        if (file.extension() != ".safetensors") continue;
        const std::string stem = file.stem();
        const std::string index =
            test::contentsOf(file.parent_path() / (stem.substr(0, stem.rfind('-')) + ".cuscope.jsonl"));
        std::string contents = test::contentsOf(file);
        std::uint64_t length = 0;
        contents.copy(reinterpret_cast<char*>(&length), sizeof length);
        std::ofstream(folder / stem) << std::regex_replace(index, std::regex(file.filename().string()), "f") << '\0'
                                     << contents.erase(0, sizeof length).insert(length, 1, '\0');
    }
}

std::string_view takeUpToZero(std::string_view& input) {
    const std::string_view first = input.substr(0, input.find('\0'));
    input.remove_prefix(std::min(first.size() + 1, input.size()));
    return first;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
    if (const char* folder = std::getenv("CUSCOPE_FUZZ_SEEDS")) writeSeeds(folder);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const test::ScratchFolder folder;
    std::string_view input(reinterpret_cast<const char*>(data), size);
    folder.write("a.cuscope.jsonl", takeUpToZero(input));
    const std::string_view header = takeUpToZero(input);
    folder.write("f", live::bytesOf(std::uint64_t{header.size()}).append(header).append(input));

    viewer::History history(1 << 20);
    for (const std::string& name : viewer::Recording(folder.path(), 1 << 14).follow(history, "")) {
        history.overview(name, 7);
        for (auto kept = history.beside(name, -1, 1); kept; kept = history.beside(name, kept->stamp.step, 1)) {
            try {
                test::readAll(kept->read());
            } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
            }
        }
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
