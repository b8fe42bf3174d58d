#include <cuscope/error.hpp>

#include <filesystem>
#include <string>
#include <string_view>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

namespace fs = std::filesystem;

fs::path inProject(const char* path) { return fs::path(CUSCOPE_DOCS).parent_path() / path; }

}  // namespace

TEST_CASE("every seed of the fuzzers is read, and gives an error or a picture when cut anywhere") {
    int seeds = 0;
    for (const auto& entry : fs::recursive_directory_iterator(inProject("tests/viewer/io/seeds"))) {
        const fs::path& path = entry.path();
        if (entry.is_directory() || path.parent_path().filename() == "seeds" || path.extension() == ".raw") continue;
        CAPTURE(path);
        const std::string file = contentsOf(path);
        try {
            const io::Listing listing = io::listBytes(file, path);
            for (const io::PartEntry& part : listing.entries) part.read();
        } catch (const MachineError& error) {
            REQUIRE_THAT(error.what(), mentions("this build"));
            continue;
        }
        requireCutsSurvived(file, path);
        ++seeds;
    }
    CHECK(seeds > 100);
}

TEST_CASE("a sample in data/ that is cut short is called truncated") {
    int samples = 0;
    for (const auto& entry : fs::directory_iterator(inProject("data"))) {
        const fs::path& path = entry.path();
        if (!io::hasKnownExtension(path)) continue;
        const std::string file = contentsOf(path);
        for (std::size_t cut = 1; cut < file.size(); cut = cut * 3 / 2 + 1) {
            CAPTURE(path, cut);
            for (const std::size_t length : {cut, file.size() - cut}) {
                REQUIRE_THROWS_WITH(io::readBytes(std::string_view(file).substr(0, length), path),
                                    mentions("truncated"));
            }
        }
        ++samples;
    }
    CHECK(samples > 0);
}

}  // namespace cuscope::test
