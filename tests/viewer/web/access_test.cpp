#include "viewer/web/access.hpp"

#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

bool admits(const web::Credentials& request) { return !web::Access{"secret", {"node7"}}.refusalOf(request); }

TEST_CASE("the token may stand anywhere in the query") {
    for (const char* target : {"/?token=secret", "/a/b/?x=1&token=secret", "/?token=secret&x=1"})
        CHECK(admits({target, "localhost"}));
    for (const char* target : {"/", "/secret", "/?token=", "/?token=Secret", "/?mytoken=secret", "/?token=secrets"})
        CHECK_FALSE(admits({target, "localhost"}));
}

TEST_CASE("the host is a numeric address or a name of this machine, at any port") {
    for (const char* host : {"localhost:1", "127.0.0.1:8000", "[::1]:8000", "NODE7", "192.0.2.1"})
        CHECK(admits({"/?token=secret", host}));
    for (const char* host : {"", "other.invalid", "localhost.other.invalid:1", "127.0.0.1.other.invalid", "[name]"})
        CHECK_FALSE(admits({"/?token=secret", host}));
}

TEST_CASE("behind a proxy the origin is the host that the browser named") {
    CHECK(admits({"/?token=secret", "hub.invalid", "https://hub.invalid", "", true}));
    CHECK(admits({"/?token=secret", "localhost:1", "https://hub.invalid", "hub.invalid, inner.invalid", true}));
    CHECK_FALSE(admits({"/?token=secret", "localhost:1", "https://other.invalid", "hub.invalid", true}));
    CHECK_FALSE(admits({"/", "hub.invalid", "https://hub.invalid", "", true}));
}

}  // namespace
}  // namespace cuscope::test
