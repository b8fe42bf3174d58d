#include <string>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

const Samples square{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0.5};
const Samples halves{0, 1, 2, 0, 2, 3};

void checkSquare(const Part& mesh) {
    CHECK(mesh.kind() == Kind::points);
    CHECK(samplesOf(mesh.view()) == square);
    REQUIRE(mesh.faces);
    CHECK(elementsOf(*mesh.faces) == halves);
}

}  // namespace

TEST_CASE("an OBJ polygon becomes a fan of triangles, however its corners are written") {
    const std::string face = GENERATE("f 1 2 3 4", "f 1/1 2/1 3/1 4/1 # a quad", "f -4//1 -3//1 \\\r\n-2//1 -1//1",
                                      "f 1/1/1 2/1/1 3/1/1\r\ng other\r\nf\t1 3 4");
    checkSquare(
        readBytes("# a square\r\nmtllib a.mtl\r\no it\r\nv 0 0 0\r\nv 1 0 0 1\r\n\r\nv 1e0 1 0\r\nv  0 1 .5\r\n"
                  "vt 0 0\r\nvn 0 0 1\r\n" +
                      face,
                  "a.obj"));
}

TEST_CASE("an OBJ vertex may have a colour") {
    CHECK(coloursOf(readBytes("v 0 0 0 1 0 0\nv 1 0 0 0 0.2 1\n", "a.obj")) == Samples{255, 0, 0, 0, 51, 255});
}

TEST_CASE("a bad OBJ line is named") {
    CHECK_THROWS_WITH(readBytes("v 0 0 0\nv 1 0\n", "a.obj"), mentions("line 2"));
    CHECK_THROWS_WITH(readBytes("v 0 0 0\nf 1 x 1\n", "a.obj"), mentions("'x' is not the index of a vertex"));
    CHECK_THROWS_WITH(readBytes("# nothing\n", "a.obj"), mentions("no vertices"));
}

TEST_CASE("the corners of an STL are joined, also in a binary one whose title begins with solid") {
    const std::string text =
        "solid it\nfacet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 1 1 0\n "
        "endloop\nendfacet\n"
        "FACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX -0 0 0\nVERTEX 1 1 0\nVERTEX 0 1 5e-1\nENDLOOP\nENDFACET\n";
    checkSquare(readBytes(text + "endsolid it\n", "a.stl"));
    CHECK_THROWS_WITH(readBytes(text, "a.stl"), mentions("truncated"));

    const std::string binary = "solid" + std::string(75, ' ') + littleEndian(4, {2}) +
                               bytesOf(std::vector<float>{0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) + bytes({0, 0}) +
                               bytesOf(std::vector<float>{0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0.5}) + bytes({0, 0});
    checkSquare(readBytes(binary, "a.stl"));
    CHECK_THROWS_WITH(readBytes(binary.substr(0, binary.size() - 1), "a.stl"), mentions("truncated"));
}

TEST_CASE("a PLY has faces as text and in binary") {
    const std::string header =
        " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
        "property uchar flags\nproperty list uchar int vertex_indices\nend_header\n";
    checkSquare(readBytes("ply\nformat ascii" + header + "0 0 0\n1 0 0\n1 1 0\n0 1 0.5\n9 4 0 1 2 3\n"));
    checkSquare(readBytes("ply\nformat binary_little_endian" + header +
                          bytesOf(std::vector<float>(square.begin(), square.end())) + bytes({9, 4}) +
                          littleEndian(4, {0, 1, 2, 3})));
}

}  // namespace cuscope::test
