#include "tests/support/catch_runner.hpp"

#if CUSCOPE_CATCH_VERSION >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int cuscope::test::runCatch(int argc, char** argv) {
    Catch::Session session;
#if CUSCOPE_CATCH_VERSION < 3
    session.configData().warnings = Catch::WarnAbout::NoTests;  // A filter that matches nothing fails, as in 3.
#endif
    // Catch2 exits with the number of failures, which could be taken for the status of a skip.
    return session.run(argc, argv) == 0 ? 0 : 1;
}
