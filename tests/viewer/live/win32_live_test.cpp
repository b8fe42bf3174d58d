// `show` in this process, and the viewer in another.
#include <winsock2.h>

#include <aclapi.h>
#include <sddl.h>
#include <cuscope/show.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/process.hpp"
#include "viewer/live/address.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/live/win32.hpp"

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;

struct OwnSocket {
    /// The next test's frames must not go to this one's connection.
    ~OwnSocket() {
        eventually([] { return !flush() && !flush(); });
    }

    ScratchFolder folder;
    EnvironmentScope variable{"CUSCOPE_SOCKET", folder / "socket"};
};

bool showRamp() {
    constexpr std::array<std::int32_t, 6> ramp{0, 1, 2, 3, 4, 5};
    show("ramp", Tensor{ramp.data(), Type::i32, {2, 3}, {12, 4}, Memory::host});
    return flush(1min);
}

/// Just enough of a browser.
class WebClient {
public:
    explicit WebClient(const std::string& url) {
        WSADATA ignored;
        WSAStartup(MAKEWORD(2, 2), &ignored);
        socket_ = socket(AF_INET, SOCK_STREAM, 0);
        sockaddr_in address{AF_INET, htons(std::stoi(url.substr(url.rfind(':') + 1)))};
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
        write("GET " + url.substr(url.rfind('/')) + " HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\n" +
              "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    }
    WebClient(const WebClient&) = delete;
    WebClient& operator=(const WebClient&) = delete;
    ~WebClient() { closesocket(socket_); }

    /// As one frame of text, with a mask of zeros.
    void say(const std::string& message) const {
        write(std::string{'\x81', static_cast<char>(0x80 | message.size()), 0, 0, 0, 0} + message);
    }

    bool hears(std::string_view text) {
        std::array<char, 4096> bytes{};
        while (heard_.find(text) == std::string::npos) {
            const int count = recv(socket_, bytes.data(), bytes.size(), 0);
            if (count <= 0) return false;
            heard_.append(bytes.data(), count);
        }
        return true;
    }

private:
    void write(const std::string& bytes) const { send(socket_, bytes.data(), static_cast<int>(bytes.size()), 0); }

    SOCKET socket_;
    std::string heard_;
};

TEST_CASE("a viewer that listens gets the values") {
    const OwnSocket own;
    const Process viewer(viewerCommand({"--listen", "--info"}));
    REQUIRE(eventually(live::hasViewer));
    REQUIRE(showRamp());
    CHECK_THAT(viewer.outputSoFar(), mentions(R"("mean":[2.5])"));
    CHECK_THAT(runViewer({"--listen", "--info"}).err, mentions("another viewer listens"));
}

TEST_CASE("the first show starts a window, which stays closed once the user closes it") {
    const OwnSocket own;
    static const std::string program = FilePath{testProgram().replace_filename("cuscope.exe")};
    detail::preferViewer(program.c_str());
    live::allowLaunch();
    REQUIRE(showRamp());
    const auto window = [] { return FindWindowW(nullptr, L"ramp - cuscope"); };
    REQUIRE(eventually([&] { return window() != nullptr; }));
    PostMessageW(window(), WM_CLOSE, 0, 0);
    REQUIRE(eventually([] { return !live::hasViewer(); }));
    CHECK_FALSE(showRamp());
}

TEST_CASE("a served viewer shows a frame to a browser that has the token") {
    const OwnSocket own;
    const Process viewer(viewerCommand({"--serve"}));
    REQUIRE(eventually([] { return live::viewerUrl().has_value(); }));
    const std::string url = live::viewerUrl().value();
    REQUIRE(showRamp());

    CHECK(WebClient(url + "0").hears("403 Forbidden"));
    WebClient browser(url);
    REQUIRE(browser.hears("101 Switching Protocols"));
    browser.say(R"({"type": "drawn", "serial": 1})");
    browser.say(R"({"type": "resize", "width": 640, "height": 480, "scale": 1})");
    CHECK(browser.hears("ramp - cuscope"));
}

TEST_CASE("a program that has called show from a DLL exits") {
    const OwnSocket own;
    const Process viewer(viewerCommand({"--listen", "--info"}));
    REQUIRE(eventually(live::hasViewer));
    CHECK(Process({FilePath{testProgram().replace_filename("cuscope_dll_caller.exe")}}).wait().status == 0);
    CHECK_THAT(viewer.outputSoFar(), mentions(R"("mean":[7)"));
}

TEST_CASE("what another account owns is not taken for the user's") {
    PSECURITY_DESCRIPTOR rule = nullptr;
    REQUIRE(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"O:BA", SDDL_REVISION_1, &rule, nullptr));
    SECURITY_ATTRIBUTES administrators{sizeof administrators, rule, FALSE};
    const live::Descriptor theirs(reinterpret_cast<std::intptr_t>(CreateEventW(&administrators, TRUE, FALSE, nullptr)));
    LocalFree(rule);
    REQUIRE(theirs.get() != 0);  // Only an administrator may give an object to the group.
    CHECK_FALSE(live::isOwnedByUser(live::handleOf(theirs)));
}

TEST_CASE("only its user can open the pipe") {
    const ScratchFolder folder;
    const std::vector<live::Descriptor> listening = live::Socket::listen(folder.path() / "socket");
    PSID owner = nullptr;
    PACL list = nullptr;
    PSECURITY_DESCRIPTOR found = nullptr;
    REQUIRE(GetSecurityInfo(live::handleOf(listening.back()), SE_KERNEL_OBJECT,
                            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr, &list, nullptr,
                            &found) == ERROR_SUCCESS);
    REQUIRE((list != nullptr && list->AceCount == 1));
    void* entry = nullptr;
    REQUIRE(GetAce(list, 0, &entry));
    CHECK(EqualSid(&static_cast<ACCESS_ALLOWED_ACE*>(entry)->SidStart, owner));
    std::array<std::array<wchar_t, 256>, 3> names{};
    std::array<DWORD, 3> lengths{256, 256, 256};
    SID_NAME_USE kind{};
    REQUIRE(LookupAccountSidW(nullptr, owner, names[0].data(), &lengths[0], names[1].data(), &lengths[1], &kind));
    REQUIRE(GetUserNameW(names[2].data(), &lengths[2]));
    CHECK((kind == SidTypeUser && names[0] == names[2]));
    LocalFree(found);
}

TEST_CASE("a viewer that takes no connections and reads nothing stalls no call") {
    const OwnSocket own;
    const std::vector<live::Descriptor> listening = live::Address().listen();
    const std::vector<float> samples(1 << 20);
    for (int step = 0; step < 50; ++step) {
        show("x", Tensor{samples.data(), Type::f32, {std::ssize(samples)}, {4}, Memory::host});
        live::hasViewer();
    }
    CHECK_FALSE(flush(10ms));
}

}  // namespace
}  // namespace cuscope::test
