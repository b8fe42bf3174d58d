#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>

#include "interop/src/transient_file.hpp"
#include "viewer/base/names.hpp"
#include "viewer/cli/app.hpp"

// On a hybrid laptop, NVIDIA's driver looks for this and puts GL on its GPU, which the direct back end needs.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;  // NOLINT(readability-identifier-naming)
}

// Only the wide arguments hold every name. GLFW declares the program aware of each monitor's DPI.
int wmain(int argc, wchar_t** argv) {
    std::vector<std::string> arguments;
    for (int i = 1; i < argc; ++i) arguments.push_back(cuscope::viewer::textOf(argv[i]));

    _setmode(_fileno(stdin), _O_BINARY);  // --send may read a file from it.

    // The code page belongs to the console, which outlives the program.
    static const UINT codePage = GetConsoleOutputCP();
    const auto tidy = [](DWORD) -> BOOL {
        SetConsoleOutputCP(codePage);
        cuscope::TransientFile::removeAll();
        return FALSE;  // Ctrl+C goes on to end the program.
    };
    SetConsoleCtrlHandler(tidy, TRUE);
    SetConsoleOutputCP(CP_UTF8);
    const int status = cuscope::viewer::run(std::move(arguments));
    SetConsoleOutputCP(codePage);
    return status;
}
