// What libcuscope.so has beyond the C interface: it starts the viewer that was installed with it.
#include <dlfcn.h>
#include <cuscope/show.hpp>

namespace cuscope {
namespace {

__attribute__((constructor)) void preferInstalledViewer() {
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(&preferInstalledViewer), &library) == 0) return;
    std::error_code error;
    const std::filesystem::path prefix =
        std::filesystem::canonical(library.dli_fname, error).parent_path().parent_path();
    for (const std::filesystem::path& program : {prefix / "bin" / "cuscope", prefix / "cuscope"}) {
        if (std::filesystem::is_regular_file(program, error)) detail::preferViewer((new std::string(program))->c_str());
    }
}

}  // namespace
}  // namespace cuscope
