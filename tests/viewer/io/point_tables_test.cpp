#include <cmath>
#include <string>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

Part readTable(std::string_view text) { return io::readBytes(text, "points.csv"); }

/// Three rows whose x, y and z are `threePoints()`, each after its own first cells.
std::string rowsAfter(const std::string& first, const std::string& second, const std::string& third) {
    return first + "1.5,2.5,3.5\n" + second + "4.5,5.5,6.5\n" + third + "7.5,8.5,9.5\n";
}

Samples threePoints() { return {1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5}; }

}  // namespace

TEST_CASE("a table's coordinates are found under the names that programs give them") {
    const std::string text = GENERATE(
        "a,Xm,Ym,Zm\n9,1,2,3", "a,z_mm,y_mm,x_mm\n9,3,2,1", "a,x [\xc2\xb5m],y/nm,Z in m\n9,1,2,3",
        "\"p\",\"Normals:0\",\"Points:0\",\"Points:1\",\"Points:2\"\n9,9,1,2,3",
        "Points_Magnitude,Points_0,Points_1,Points_2\n9,1,2,3", "index,axis-0,axis-1,axis-2\n0,3,2,1",
        "index,axis-0,axis-1,axis-2,axis-3\n0,9,3,2,1", "label,centroid-0,centroid-1,centroid-2\n9,3,2,1",
        "height,x,y,z\n9,1,2,3", "Nx,Ny,Nz,Position X,Position Y,Position Z\n9,9,9,1,2,3", "lat,lon,alt\n2,1,3",
        "normal_x,normal_y,normal_z,tip_x,tip_y,tip_z\n9,9,9,1,2,3", "a,\"X\n(m)\",\"Y\n(m)\",\"Z\n(m)\"\n9,1,2,3",
        "z,y,x,\n3,2,1,9", "t (s) X (m) Y (m) Z (m)\n9 1 2 3", "Table of x y z values\n1 2 3");
    CAPTURE(text);
    const Part cloud = readTable(text);
    CHECK(elementsOf(cloud) == Samples{1, 2, 3});
    CHECK(cloud.note.empty());
}

TEST_CASE("a doubtful header is named in a note") {
    CHECK_THAT(readTable("force_x,force_y,force_z,x0,y0,z0\n1,2,3,4,5,6").note, mentions("'force_x' was taken as x"));
    CHECK_THAT(readTable("1.5,NA,NA,foo\n1,2,3,a\n4,5,6,b").note, mentions("was taken as a header"));
}

TEST_CASE("a table's colours are found under CloudCompare's and ParaView's names") {
    CHECK(coloursOf(readTable("//X,Y,Z,Rf,Gf,Bf\n1\n1,2,3,1,0.2,0")) == Samples{255, 51, 0});
    CHECK(coloursOf(readTable("RGB:0,RGB:1,RGB:2,Points:0,Points:1,Points:2\n9,8,7,1,2,3")) == Samples{9, 8, 7});
}

TEST_CASE("an index column is not x") {
    const std::string header = GENERATE(",x,y,z\n", ",0,1,2\n", "index,0,1,2\n", "Point ID,a,b,c\n", "x,y,z\n", "");
    CAPTURE(header);
    CHECK(elementsOf(readTable(header + rowsAfter("0,", "1,", "2,"))) == threePoints());
    CHECK(elementsOf(readTable(header + rowsAfter("oak,", "gate,", "well,"))) == threePoints());
}

TEST_CASE("a guess about a table's columns is told") {
    CHECK_THAT(readTable(rowsAfter("0,", "1,", "2,")).note, mentions("columns 2 to 4"));
    const Part line = readTable("0,5,5,7\n1,5,5,7\n2,5,5,7\n");
    CHECK(elementsOf(line) == Samples{0, 5, 5, 7, 1, 5, 5, 7, 2, 5, 5, 7});
    CHECK_THAT(line.note, mentions("columns 1 to 3"));

    const Part pandas = readTable("0,1,2\n" + rowsAfter("", "", ""));
    CHECK(elementsOf(pandas) == threePoints());
    CHECK_THAT(pandas.note, mentions("line 1"));
    CHECK(elementsOf(readTable("0,1,2\n3,4,5\n")) == Samples{0, 1, 2, 3, 4, 5});

    const Part flat = readTable("index,axis-0,axis-1,size\n0,2,1,9\n");
    CHECK(elementsOf(flat) == Samples{1, 2, 0});
    CHECK_THAT(flat.note, mentions("z is 0"));
    CHECK(elementsOf(readTable("id,x,y,depth\n9,1,2,3\n")) == Samples{1, 2, 3});
    CHECK_THROWS_WITH(readTable("id,a,b\n9,1,2\n"), mentions("'id' is an index"));
}

TEST_CASE("cells keep their places among empty cells, tabs that align, quotes and line breaks") {
    const std::string text = GENERATE(
        "note\tx\ty\tz\n\t1\t2\t3\n7\t4\t5\t6\n", "\tx\ty\tz\n0\t1\t2\t3\n1\t4\t5\t6\n",
        "x\ta\ty\tz\tb\n1\t\t2\t3\t\n4\t9\t5\t6\t9\n", "name\t\tx\ty\tz\na\t\t1\t2\t3\nlong name\t4\t5\t6\n",
        "x\ty\tz\n1\t\t2\t3\n4\t5\t6\n", "\t1\t\t2\t3\n\t4\t5\t6\n", "#\tx\ty\tz\n1\t2\t3\n4\t5\t6\n",
        "a,x,y,z\n\"one\r\n\r\n9,9,9,9\n# \"\"two\"\"\",1,2,3\n,4,5,6\n", "a,x,y,z\n5\" pipe,1,2,3\nTree #4,4,5,6\n",
        "a,x,y,z\n#DIV/0!,1,2,3\n#WERT!,4,5,6\n", "1,2,3 # a, b\n4,5,6\n");
    CAPTURE(text);
    const Part cloud = readTable(text);
    CHECK(elementsOf(cloud) == Samples{1, 2, 3, 4, 5, 6});
    CHECK(cloud.note.empty());
}

TEST_CASE("a missing value is NaN, and its line is told") {
    const std::string text = GENERATE("x,y,z\n,2,3\n4,5,6\n", "x\ty\tz\n\t2\t3\n4\t5\t6\n", "\n#N/A,2,3\n4,5,6\n",
                                      "z y x\n3 2 #VALUE!\n6 5 4\n", "z;y;x\n3;2;\n6;5;4\n", "x,y,z\nNA,2,3\n4,5,6\n");
    CAPTURE(text);
    const Part cloud = readTable(text);
    const Samples values = elementsOf(cloud);
    REQUIRE(std::isnan(values.at(0)));
    CHECK(Samples(values.begin() + 1, values.end()) == Samples{2, 3, 4, 5, 6});
    CHECK_THAT(cloud.note, mentions("line 2") && mentions("NaN"));
}

TEST_CASE("a row of totals is left out, and its line is told") {
    const std::string last = GENERATE("Total,13.5,16.5,19.5\n", ",13.5,16.5,19.5\n", "\"Grand Total\",,,19.5\n",
                                      "Mean,4.5,5.5,6.5\nMax,7.5,8.5,9.5\n", "#4,1,1,1\n");
    CAPTURE(last);
    const Part cloud = readTable("name,x,y,z\n" + rowsAfter("a,", "b,", "c,") + last);
    CHECK(elementsOf(cloud) == threePoints());
    CHECK_THAT(cloud.note, mentions("line 5") && mentions("left out"));
}

TEST_CASE("a row of units is left out, and its line is told") {
    const Part cloud = readTable("t,x,y,z\ns,m,m,m\n9,1,2,3");
    CHECK(elementsOf(cloud) == Samples{1, 2, 3});
    CHECK_THAT(cloud.note, mentions("line 2: left out"));
    CHECK_THROWS_WITH(readTable("x,y,z\n1 m,2 m,3 m\n"), mentions("line 2"));
}

TEST_CASE("a point that only resembles a row of totals is kept") {
    CHECK(readTable("1,0,0\n0,1,0\n0,0,1\n1,1,1\n").length("p") == 4);
    CHECK(elementsOf(readTable("name,x,y,z\n" + rowsAfter("Max,", "Total station,", "c,"))) == threePoints());
}

TEST_CASE("a table that could be misread is refused") {
    CHECK_THROWS_WITH(readTable("a,x,y,z\n\"a,1,2,3\nb,4,5,6\n"), mentions("line 2") && mentions("quote"));
    CHECK_THROWS_WITH(readTable("a,x,y,z\n\"a,1,2,3\n\"b,4,5,6\n"), mentions("line 2") && mentions("quote"));
    CHECK_THROWS_WITH(readTable("999.5\t2\t3\n1,234\t5\t6\n"), mentions("line 2") && mentions("'1,234'"));
}

}  // namespace cuscope::test
