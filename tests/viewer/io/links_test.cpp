// Symbolic links, which Windows does not let every user make.
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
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

}  // namespace cuscope::test
