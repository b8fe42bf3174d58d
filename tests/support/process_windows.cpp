#include <windows.h>

#include <cstdlib>
#include <system_error>

#include "tests/support/process.hpp"
#include "viewer/base/names.hpp"

namespace cuscope::test {
namespace {

/// As the C runtime will take it apart: only backslashes that come before a quote are escapes.
std::string quoted(const std::string& argument) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char c : argument) {
        if (c == '"') text.append(backslashes + 1, '\\');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        text += c;
    }
    return text.append(backslashes, '\\') + "\" ";
}

HANDLE inheritableFile(const std::filesystem::path& path) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL,
                       nullptr);
}

std::string withUnixLineEnds(std::string text) {
    std::erase(text, '\r');
    return text;
}

}  // namespace

Process::Process(const Arguments& command) {
    std::string line;
    for (const std::string& word : command) line += test::quoted(word);
    std::wstring wideLine = viewer::pathFrom(line).native();

    STARTUPINFOW startup{.cb = sizeof startup,
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdOutput = inheritableFile(streams_ / "out"),
                         .hStdError = inheritableFile(streams_ / "err")};
    PROCESS_INFORMATION started{};
    const BOOL ok =
        CreateProcessW(nullptr, wideLine.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &started);
    const auto error = static_cast<int>(GetLastError());
    CloseHandle(startup.hStdOutput);
    CloseHandle(startup.hStdError);
    if (!ok) throw std::system_error(error, std::system_category(), command[0]);
    CloseHandle(started.hThread);
    handle_ = started.hProcess;
    id_ = static_cast<int>(started.dwProcessId);
}

Process::~Process() {
    if (id_ != 0) TerminateProcess(handle_, 1);
    WaitForSingleObject(handle_, INFINITE);
    CloseHandle(handle_);
}

Outcome Process::wait() {
    constexpr DWORD twoMinutes = 120'000;
    constexpr UINT killed = 128 + 9;
    if (WaitForSingleObject(handle_, twoMinutes) == WAIT_TIMEOUT) TerminateProcess(handle_, killed);
    WaitForSingleObject(handle_, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(handle_, &status);
    id_ = 0;
    return {static_cast<int>(status), withUnixLineEnds(contentsOf(streams_ / "out")),
            withUnixLineEnds(contentsOf(streams_ / "err"))};
}

// An empty value removes the variable.
void EnvironmentScope::set(const std::optional<std::string>& value) const {
    _putenv_s(name_.c_str(), value.value_or("").c_str());
}

}  // namespace cuscope::test
