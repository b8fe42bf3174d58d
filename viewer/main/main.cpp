#include "viewer/src/app.hpp"

int main(int argc, char** argv) { return cuscope::viewer::run({argv + 1, argv + argc}); }
