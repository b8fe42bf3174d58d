#include "viewer/live/win32.hpp"

#include <cuscope/error.hpp>

#include <cwchar>

#include "viewer/base/names.hpp"
#include "viewer/live/launch.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view action = "start the viewer";

/// Unlike Windows's own search, this does not look in the current folder.
fs::path findViewer(const char* program) {
    std::error_code absent;
    if (program != nullptr && fs::exists(viewer::pathFrom(program), absent)) return viewer::pathFrom(program);
    std::wstring found(32768, L'\0');
    const fs::path folders = pathInVariable("PATH");
    found.resize(SearchPathW(folders.c_str(), L"cuscope.exe", nullptr, found.size(), found.data(), nullptr));
    if (found.empty()) throw MachineError("the viewer did not start: there is no cuscope.exe on PATH");
    return found;
}

/// This program's variables after one more, each ended by a zero.
std::wstring environmentWith(const std::wstring& variable) {
    std::wstring block = variable + L'\0';
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> all(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
    for (const wchar_t* entry = all.get(); *entry != L'\0'; entry += std::wcslen(entry) + 1)
        block.append(entry).push_back(L'\0');
    return block;
}

/// The viewer outlives the program, so it has no console, and inherits no handle but these.
void start(const fs::path& viewer, std::wstring commandLine, std::wstring environment, std::vector<HANDLE> inherited,
           HANDLE log) {
    inherited.push_back(log);
    for (HANDLE handle : inherited) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> room(size);
    auto* attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
    if (InitializeProcThreadAttributeList(attributes, 1, 0, &size) == FALSE) failCall(action);
    const std::shared_ptr<void> owner(attributes, DeleteProcThreadAttributeList);
    if (UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(inherited.data()), inherited.size() * sizeof(HANDLE), nullptr,
                                  nullptr) == FALSE)
        failCall(action);

    STARTUPINFOEXW startup{{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = log, .hStdError = log},
                           attributes};
    constexpr DWORD flags = DETACHED_PROCESS | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    PROCESS_INFORMATION started{};
    if (CreateProcessW(viewer.c_str(), commandLine.data(), nullptr, nullptr, TRUE, flags, environment.data(), nullptr,
                       &startup.StartupInfo, &started) == FALSE)
        failCall(action);
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
}

}  // namespace

void launchViewer(const Address& address, const char* program, std::optional<int> device) {
    const std::vector<Descriptor> listening = address.listen();
    if (listening.empty()) return;
    std::vector<HANDLE> inherited;
    std::wstring variable = fs::path(inheritedListener).native() + L'=';
    for (const Descriptor& instance : listening) {
        inherited.push_back(handleOf(instance));
        variable += std::to_wstring(instance.get()) + L' ';
    }
    const fs::path logPath = address.log();
    const Descriptor log =
        checkHandle(CreateFileW(logPath.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                nullptr, TRUNCATE_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, nullptr),
                    action);
    start(findViewer(program), device ? L"cuscope --listen" : L"cuscope --listen --backend cpu",
          environmentWith(variable), std::move(inherited), handleOf(log));
}

}  // namespace cuscope::live
