#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/container_files.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::listBytes;
using Lengths = std::vector<std::int64_t>;

std::string header(std::string_view key, std::string_view dtype, std::string_view shape, std::int64_t begin,
                   std::int64_t end) {
    return fmt::format(R"("{}":{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})", key, dtype, shape, begin, end);
}

/// Each letter is the key of a scalar, whose value is its code.
std::string safetensorsOfLetters(const std::string& letters) {
    std::string json = R"({"__metadata__":{"format":"pt"})";
    for (int i = 0; i < std::ssize(letters); ++i) json += ',' + header(letters.substr(i, 1), "U8", "", i, i + 1);
    return safetensorsFile(json + '}', letters);
}

}  // namespace

TEST_CASE("each array of an .npz is an entry, stored or deflated, with or without zip64") {
    const std::string file = ZipFile{{{"z.npy", npyFile("'>i2'", "(2, 2)", bigEndian(2, {1, 2, 3, -4}), true)},
                                      {"notes.txt", "not an array"},
                                      {"names.npy", npyFile("'<U1'", "(1,)", "abcd")},
                                      {"empty.npy", npyFile("'<f4'", "(0, 7)", "")},
                                      {"z.npy", npyFile("'|u1'", "()", "a")}},
                                     GENERATE(false, true),
                                     GENERATE(false, true)}
                                 .encode();
    const io::Listing listing = listBytes(file);
    CHECK(listing.isContainer);
    REQUIRE(keysOf(listing) == Keys{"z", "names", "empty", "z (2)"});
    CHECK((listing.entries[0].type == Type::i16 && listing.entries[0].shape == Lengths{2, 2}));
    CHECK(elementsOf(partAt(listing, "z")) == Samples{1, 3, 2, -4});
    CHECK(partAt(listing, "z").guessed);
    CHECK_THROWS_WITH(partAt(listing, "names"), mentions("strings"));
    CHECK(partAt(listing, "empty").tensor.shape == Lengths{0, 7});
    CHECK(elementsOf(partAt(listing, "z (2)")) == Samples{'a'});
    CHECK_THROWS_WITH(io::readBytes(file), mentions("holds 4 tensors"));
    requireRobustReading(file, "a.npz");
}

TEST_CASE("damage in an .npz is given its cause") {
    const std::string array = npyFile("'|u1'", "(4,)", "abcd");
    const std::string file = ZipFile{{{"a.npy", array}}}.encode();
    const auto changed = [&](std::size_t place, const std::string& text) {
        return io::readBytes(std::string(file).replace(place, text.size(), text));
    };
    const std::size_t record = file.find("PK\1\2");
    CHECK(elementsOf(io::readBytes(file)) == Samples{'a', 'b', 'c', 'd'});
    CHECK_THROWS_WITH(changed(file.find("abcd"), "A"), mentions("checksum"));
    CHECK_THROWS_WITH(changed(file.find("(4,)"), "(5,)"), mentions("size is not that of its member"));
    CHECK_THROWS_WITH(changed(record + 8, "\1"), mentions("encrypted"));
    CHECK_THROWS_WITH(changed(record + 10, "\14"), mentions("zip method 12"));
    CHECK_THROWS_WITH(changed(record + 20, "\xff\xff"), mentions("larger than the file"));
    CHECK_THROWS_WITH(changed(record + 24, "\xff\xff"), mentions("too short"));
    CHECK_THROWS_WITH(io::readBytes(ZipFile{{{"a.txt", "a"}}}.encode()), mentions("holds no tensors"));
}

TEST_CASE("safetensors are listed in the order of their data") {
    const std::string json = '{' + header("a", "F8_E4M3", "2", 4, 6) + ',' + header("b", "BF16", "2,1", 0, 4) + ',' +
                             header("c", "F4", "2", 6, 7) + ',' + header("d", "BOOL", "0,9", 7, 7) + "} ";
    const std::string file = safetensorsFile(json, littleEndian(2, {0x3fc0, 0xc000}) + bytes({0x3c, 0xfe, 0}));
    const io::Listing listing = listBytes(file);
    REQUIRE(keysOf(listing) == Keys{"b", "a", "c", "d"});
    CHECK((listing.entries[0].type == Type::bf16 && listing.entries[0].shape == Lengths{2, 1}));
    CHECK(elementsOf(partAt(listing, "b")) == Samples{1.5, -2});
    CHECK(elementsOf(partAt(listing, "a")) == Samples{1.5, -448});
    CHECK_THROWS_WITH(partAt(listing, "c"), mentions("'F4'"));
    CHECK(elementsOf(partAt(listing, "d")).empty());
    requireRobustReading(file, "a.safetensors");
}

TEST_CASE("a safetensors header's length is not taken for another format's signature") {
    std::string json = '{' + header("a", "U8", "1", 0, 1) + '}';
    json.resize(GENERATE(348, 'B' + 256 * 'M', 'P' + 256 * '5'), ' ');
    CHECK(elementsOf(io::readBytes(safetensorsFile(json, "a"))) == Samples{'a'});
}

TEST_CASE("a wrong safetensors header is given its cause") {
    const auto read = [](const std::string& tensor) {
        return io::readBytes(safetensorsFile('{' + tensor + '}', "abcd"));
    };
    CHECK_THROWS_WITH(read(header("a", "F32", "2", 0, 4)), mentions("'a' is not as long"));
    CHECK_THROWS_WITH(read(header("a", "U8", "-1", 0, 4)), mentions("no valid 'shape'"));
    CHECK_THROWS_WITH(read(header("a", "U8", "4", 4, 0)), mentions("wrong offsets"));
    CHECK_THROWS_WITH(read(header("a", "U8", "2,1,1,1,1,1,1,1,2", 0, 4)), mentions("at most 8 axes"));
    CHECK_THROWS_WITH(read(R"("a":)" + std::string(100'000, '[') + std::string(100'000, ']')),
                      mentions("data_offsets"));
    CHECK_THROWS_WITH(read(R"("a":)" + std::string(5'000'000, '[')), mentions("more than 4194304 values"));
}

TEST_CASE("the size limit applies to each tensor, not to its file") {
    const std::string json = '{' + header("large", "U8", "9", 0, 9) + ',' + header("small", "U8", "1", 9, 10) + '}';
    const io::Listing listing = listBytes(safetensorsFile(json, "123456789a"), {}, {.sizeLimit = 8});
    CHECK_THROWS_WITH(partAt(listing, "large"), mentions("--size-limit"));
    CHECK(elementsOf(partAt(listing, "small")) == Samples{'a'});
}

TEST_CASE("an index lists the tensors of its shards, and a missing shard spoils only its own") {
    const ScratchFolder folder;
    folder.write("1.safetensors", safetensorsOfLetters("cax"));
    folder.write("2.safetensors", safetensorsOfLetters("b"));
    const auto list = [&](const std::string& map) {
        return io::listParts(folder.write("model.safetensors.index.json", R"({"weight_map":{)" + map + "}}"));
    };
    const io::Listing listing =
        list(R"("a":"1.safetensors","b":"2.safetensors","c":"1.safetensors","d":"2.safetensors","e":"3.safetensors")");
    CHECK(listing.isContainer);
    CHECK(keysOf(listing) == Keys{"c", "a", "b", "d", "e"});
    CHECK(elementsOf(partAt(listing, "a")) == Samples{'a'});
    CHECK(elementsOf(partAt(listing, "b")) == Samples{'b'});
    CHECK_THROWS_WITH(partAt(listing, "d"), mentions("does not have this tensor"));
    CHECK_THROWS_WITH(partAt(listing, "e"), mentions("'3.safetensors'") && mentions("no such file"));
    CHECK_THROWS_WITH(partAt(list(R"("a":"../1.safetensors")"), ""), mentions("file beside it"));
    CHECK_THROWS_WITH(partAt(list(""), ""), mentions("weight_map"));
}

TEST_CASE("an entry of a file that has been replaced reads what now has its key") {
    const ScratchFolder folder;
    const std::filesystem::path path = folder.write("a.safetensors", safetensorsOfLetters("ab"));
    const io::Listing listing = io::listParts(path);
    const auto written = std::filesystem::last_write_time(path);
    folder.write("a.safetensors", safetensorsOfLetters("ca"));
    std::filesystem::last_write_time(path, written + std::chrono::seconds(5));
    CHECK(elementsOf(partAt(listing, "a")) == Samples{'a'});
    CHECK_THROWS_WITH(partAt(listing, "b"), mentions("has changed"));
}

}  // namespace cuscope::test
