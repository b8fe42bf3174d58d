// The linker takes this from the library only for a program that has no main of its own.
#include "tests/support/catch_runner.hpp"

int main(int argc, char** argv) { return cuscope::test::runCatch(argc, argv); }
