#include "viewer/live/win32.hpp"

#include <aclapi.h>
#include <sddl.h>
#include <cuscope/error.hpp>

#include <array>
#include <bit>
#include <cstdlib>
#include <system_error>

#include "interop/src/text.hpp"
#include "viewer/base/names.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

namespace fs = std::filesystem;
using viewer::textOf;

constexpr DWORD shareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

std::wstring textOfId(PSID id) {
    wchar_t* text = nullptr;
    if (ConvertSidToStringSidW(id, &text) == FALSE) failCall("identify a user");
    const std::unique_ptr<void, decltype(&LocalFree)> owner(text, LocalFree);
    return text;
}

std::wstring findUserId() {
    HANDLE opened = nullptr;
    OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened);
    const Descriptor token = checkHandle(opened, "identify the user");
    struct {
        TOKEN_USER user;
        std::array<char, SECURITY_MAX_SID_SIZE> room;
    } answer{};
    DWORD size = 0;
    if (GetTokenInformation(opened, TokenUser, &answer, sizeof answer, &size) == FALSE) failCall("identify the user");
    return textOfId(answer.user.User.Sid);
}

SECURITY_ATTRIBUTES makeOwnerOnly() {
    // The owner, and an access list that inherits nothing and has one entry.
    const std::wstring rule = L"O:" + userId() + L"D:P(A;;GA;;;" + userId() + L")";
    SECURITY_ATTRIBUTES attributes{sizeof attributes, nullptr, FALSE};
    if (ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1,
                                                             &attributes.lpSecurityDescriptor, nullptr) == FALSE)
        failCall("restrict access to this user");
    return attributes;
}

}  // namespace

const std::wstring& userId() {
    // Never destroyed: the destructor of a static object may call `show`.
    static const auto& id = *new std::wstring(findUserId());
    return id;
}

SECURITY_ATTRIBUTES* ownerOnly() {
    static SECURITY_ATTRIBUTES attributes = makeOwnerOnly();
    return &attributes;
}

bool isOwnedByUser(HANDLE handle) {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR found = nullptr;
    const DWORD error = GetSecurityInfo(handle, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr, nullptr,
                                        nullptr, &found);
    const std::unique_ptr<void, decltype(&LocalFree)> memory(found, LocalFree);
    return error == ERROR_SUCCESS && owner != nullptr && textOfId(owner) == userId();
}

Descriptor::~Descriptor() {
    if (*this) CloseHandle(handleOf(*this));
}

void failCall(std::string_view action) {
    const std::string why = std::system_category().message(static_cast<int>(GetLastError()));
    throw MachineError(concat("cannot ", action, ": ", why));
}

fs::path pathInVariable(const char* name) {
    const wchar_t* value = _wgetenv(fs::path(name).c_str());
    return value != nullptr ? value : L"";
}

fs::path privateFolder() {
    const fs::path data = pathInVariable("LOCALAPPDATA");
    if (data.empty()) throw MachineError("neither LOCALAPPDATA nor CUSCOPE_SOCKET is set");
    fs::path folder = data / "cuscope";
    if (CreateDirectoryW(folder.c_str(), ownerOnly()) == FALSE && GetLastError() != ERROR_ALREADY_EXISTS)
        failCall("make " + textOf(folder));
    return folder;
}

void writePrivateFile(const fs::path& path, std::string_view text) {
    const std::string action = "write " + textOf(path);
    const Descriptor file =
        checkHandle(CreateFileW(path.c_str(), GENERIC_WRITE, shareAll, ownerOnly(), CREATE_NEW, 0, nullptr), action);
    DWORD written = 0;
    if (WriteFile(handleOf(file), text.data(), text.size(), &written, nullptr) == FALSE) failCall(action);
}

bool isOwnFile(const fs::path& path) {
    const Descriptor file = descriptorOf(CreateFileW(path.c_str(), READ_CONTROL, shareAll, nullptr, OPEN_EXISTING,
                                                     FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    return file && isOwnedByUser(handleOf(file));
}

Descriptor lockFile(const fs::path& path) {
    const std::string action = "lock " + textOf(path);
    Descriptor file =
        checkHandle(CreateFileW(path.c_str(), GENERIC_WRITE, shareAll, ownerOnly(), OPEN_ALWAYS, 0, nullptr), action);
    // A lock stops others from writing the bytes that it covers, so it covers one far past the end.
    OVERLAPPED place{};
    place.OffsetHigh = 1 << 30;
    if (LockFileEx(handleOf(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &place) == FALSE) failCall(action);
    return file;
}

void keepFromChildren(const Descriptor& descriptor) {
    SetHandleInformation(handleOf(descriptor), HANDLE_FLAG_INHERIT, 0);
}

/// Who may read a file depends on lists of groups, so every file counts.
bool othersCanReadErrors() { return GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_DISK; }

std::string hostName() {
    std::array<wchar_t, 256> name{};
    DWORD length = name.size();
    GetComputerNameExW(ComputerNameDnsHostname, name.data(), &length);
    return textOf(name.data());
}

std::thread deafThread(std::function<void()> work) { return std::thread(std::move(work)); }

bool haveThreadsBeenKilled() {
    // No header declares this function.
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): GCC warns of any cast between these two types of function.
    return std::bit_cast<BOOLEAN(NTAPI*)()>(found)() != FALSE;
}

void callAfterFork(void (*)()) {}

}  // namespace cuscope::live
