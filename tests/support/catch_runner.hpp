#pragma once

namespace cuscope::test {

int runCatch(int argc, char** argv);

}  // namespace cuscope::test
