// Symbolic links, which Windows does not let every user make.
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/atomic_write.hpp"

namespace cuscope::test {

TEST_CASE("a write goes through a symbolic link, whether or not its target exists") {
    const ScratchFolder folder;
    if (GENERATE(false, true)) folder.write("target", "old");
    std::filesystem::create_symlink("target", folder / "link");
    io::writeAtomically(folder / "link", [](std::ostream& out) { out << "new"; });
    CHECK(std::filesystem::is_symlink(folder / "link"));
    CHECK(contentsOf(folder / "target") == "new");
}

TEST_CASE("the search for DICOM follows a link to a folder, but not back or up") {
    const ScratchFolder folder;
    for (const char* inner : {"disc", "linked", "beside"}) {
        std::filesystem::create_directory(folder / inner);
        folder.write(std::filesystem::path(inner) / "IM0",
                     DicomFile(ramp(4)).set(tags::description, "LO", inner).encode());
    }
    std::filesystem::create_directory_symlink("../linked", folder / "disc/more");
    std::filesystem::create_directory_symlink("../disc", folder / "linked/back");
    std::filesystem::create_directory_symlink("..", folder / "disc/up");
    const std::vector<io::Series> series = io::findSeries(folder / "disc");
    REQUIRE(series.size() == 2);
    CHECK((series[0].name == "disc" && series[1].name == "linked" && series[1].note.empty()));
}

}  // namespace cuscope::test
