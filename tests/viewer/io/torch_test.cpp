// Pickles are put together from the opcodes that Python's pickletools module documents.
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/container_files.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::listBytes;

std::string text(const std::string& value) { return 'X' + littleEndian(4, {std::ssize(value)}) + value; }
std::string integer(std::int64_t value) { return "\x8a\x08" + littleEndian(8, {value}); }
std::string global(const std::string& module, const std::string& name) { return 'c' + module + '\n' + name + '\n'; }
std::string tuple(const std::string& items) { return '(' + items + 't'; }
std::string dict(const std::string& keysAndValues) { return "}(" + keysAndValues + 'u'; }
std::string call(const std::string& callee, const std::string& arguments) { return callee + tuple(arguments) + 'R'; }
std::string object(const std::string& state) { return global("some.module", "Class") + ")\x81" + state + 'b'; }
std::string put(int slot) { return 'r' + littleEndian(4, {slot}); }
std::string get(int slot) { return 'j' + littleEndian(4, {slot}); }
std::string pickle(const std::string& value) { return "\x80\2" + value + '.'; }

std::string integers(std::initializer_list<std::int64_t> values) {
    std::string items;
    for (const std::int64_t value : values) items += integer(value);
    return tuple(items);
}

std::string storage(const std::string& type = "FloatStorage", const std::string& key = "0") {
    return tuple(text("storage") + global("torch", type) + text(key) + text("cuda:0") + integer(6)) + 'Q';
}

std::string rebuild(const std::string& what, const std::string& arguments) {
    return call(global("torch._utils", "_rebuild_" + what), arguments);
}

std::string view(std::int64_t offset, std::initializer_list<std::int64_t> shape,
                 std::initializer_list<std::int64_t> strides) {
    return rebuild("tensor_v2", storage() + integer(offset) + integers(shape) + integers(strides) + "\x89}");
}

std::string scalar(int offset) { return view(offset, {}, {}); }

/// Its one storage is the floats from 0 to 5.
std::string archive(const std::string& value, bool deflated = false) {
    return ZipFile{{{"a/data.pkl", pickle(value)}, {"a/data/0", bytesOf<float>({0, 1, 2, 3, 4, 5})}}, deflated}
        .encode();
}

std::string legacyFile(const std::string& value) {
    return pickle("\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19") + pickle(integer(1001)) + pickle("}") +
           pickle(value) + pickle("](" + text("0") + 'e') + littleEndian(8, {6}) + bytesOf<float>({0, 1, 2, 3, 4, 5});
}

Samples read(const std::string& value) { return elementsOf(io::readBytes(archive(value))); }

}  // namespace

TEST_CASE("a checkpoint's tensors are views of their storages, in either of PyTorch's formats") {
    const std::string value = dict(text("whole") + view(0, {2, 3}, {3, 1}) + text("step") + integer(7) + text("more") +
                                   tuple(view(1, {2, 2}, {1, 3}) + 'N' + view(4, {2, 2}, {0, 1})) + integer(-5) +
                                   rebuild("parameter", scalar(5) + "\x88}"));
    const int form = GENERATE(0, 1, 2);
    const std::string file = form == 2 ? legacyFile(value) : archive(value, form == 1);
    const io::Listing listing = listBytes(file, "pytorch_model.bin");
    CHECK(listing.isContainer);
    CHECK(keysOf(listing) == Keys{"whole", "more.0", "more.2", "-5"});
    CHECK(elementsOf(partAt(listing, "whole")) == Samples{0, 1, 2, 3, 4, 5});
    CHECK(elementsOf(partAt(listing, "more.0")) == Samples{1, 4, 2, 5});
    CHECK(elementsOf(partAt(listing, "more.2")) == Samples{4, 5, 4, 5});
    CHECK(elementsOf(partAt(listing, "-5")) == Samples{5});
    // Until its magic number ends, a legacy file is not known to be one.
    requireRobustReading(file, "a.pt", form == 2 ? 14 : 1);
}

TEST_CASE("what torch.save wrote is read") {
    // Each holds {"w": w, "view": w[1:, ::2].t(), "half": [w.bfloat16()], "z": complex(w, w).conj(), "np": w.numpy(),
    // "f8": w.to(float8_e4m3fn)}, with w = arange(-3., 3.).reshape(2, 3).
    const std::string name = GENERATE("01.pt", "02.pt", "03.pt");
    const io::Listing listing = io::listParts(CUSCOPE_DOCS "/../tests/viewer/io/seeds/pt/" + name);
    CHECK(keysOf(listing) == Keys{"w", "view", "half.0", "z", "np", "f8"});
    for (const char* key : {"w", "half.0", "np", "f8"})
        CHECK(elementsOf(partAt(listing, key)) == Samples{-3, -2, -1, 0, 1, 2});
    CHECK(elementsOf(partAt(listing, "view")) == Samples{0, 2});
    CHECK(elementsOf(partAt(listing, "z")) == Samples{-3, 3, -2, 2, -1, 1, 0, 0, 1, -1, 2, -2});
}

TEST_CASE("a tensor that was saved alone has no key, and only its span counts towards the size limit") {
    const io::Listing listing = listBytes(archive(view(3, {2}, {1})), {}, {.sizeLimit = 8});
    CHECK(keysOf(listing) == Keys{""});
    CHECK(elementsOf(partAt(listing, "")) == Samples{3, 4});
}

TEST_CASE("a big-endian archive and a negated view are undone") {
    const std::string value = rebuild("tensor_v2", storage() + integer(0) + "))\x89}" + dict(text("neg") + "\x88"));
    const ZipFile file{
        {{"a/data.pkl", pickle(value)}, {"a/byteorder", "big"}, {"a/data/0", bigEndian(4, {0x3fc00000})}}};
    CHECK(elementsOf(io::readBytes(file.encode())) == Samples{-1.5});
}

TEST_CASE("objects are searched, and a module's keys are those of its state_dict") {
    const std::string layer = object(dict(text("_parameters") + dict(text("weight") + scalar(1))));
    const std::string ordered = global("collections", "OrderedDict");
    const std::string value =
        dict(text("model") + object(dict(text("_modules") + call(ordered, "") + text("fc") + layer + 's')) +
             text("old") + call(ordered, tuple(tuple(text("bias") + scalar(2)))) + text("pair") +
             call(global("m", "Pair"), 'N' + scalar(3)));
    CHECK(keysOf(listBytes(archive(value))) == Keys{"model.fc.weight", "old.bias", "pair.1"});
}

TEST_CASE("a call that a pickle asks for is not made") {
    const ScratchFolder folder;
    const std::string command = "mkdir \"" + std::string(folder / "made") + '"';
    CHECK(read(tuple(call(global("os", "system"), text(command)) + scalar(2))) == Samples{2});
    CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a tensor that cannot be read says why, and does not spoil the rest") {
    const auto [tensor, cause] = GENERATE(table<std::string, std::string>({
        {rebuild("qtensor", storage("QInt8Storage")), "quantized"},
        {rebuild("sparse_tensor", scalar(0)), "sparse"},
        {rebuild("meta_tensor_no_storage", ""), "no values"},
        {call(global("numpy.ma.core", "_mareconstruct"), ""), "masked array"},
        {rebuild("tensor_v3", storage() + integer(0) + "))\x89}" + global("torch", "float8_e5m2fnuz")), "e5m2fnuz"},
        {rebuild("tensor_v2", storage("FloatStorage", "9") + integer(0) + "))"), "'9' is missing"},
        {scalar(6), "outside its storage"},
        {view(0, {2, 2}, {INT64_MAX, INT64_MAX}), "outside its storage"},
        {view(INT64_MAX, {1}, {1}), "outside its storage"},
        {view(3, {2}, {-1}), "at least 0"},
        {view(0, {2}, {}), "one stride for each axis"},
        {view(0, {1 << 20, 1 << 20}, {0, 0}), "--size-limit"},
        {view(0, {INT64_MAX}, {0}), "too large"},
        {global("torch._utils", "_rebuild_parameter") + ']' + put(0) + 'R' + put(1) + get(0) + get(1) + "a0", "itself"},
    }));
    const io::Listing listing = listBytes(archive(tuple(tensor + scalar(4))));
    CHECK_THROWS_WITH(partAt(listing, "0"), mentions(cause));
    CHECK(elementsOf(partAt(listing, "1")) == Samples{4});
}

TEST_CASE("a shared dict is listed under each of its keys, but a cycle is not followed") {
    const std::string shared = dict(text("w") + scalar(1) + text("parent") + get(0)) + put(1);
    const std::string value = '}' + put(0) + '(' + text("a") + shared + text("b") + get(1) + 'u';
    CHECK(keysOf(listBytes(archive(value))) == Keys{"a.w", "b.w"});
}

TEST_CASE("2^100 paths to one tensor do not hide the tensor after them") {
    const std::string doubled = scalar(1) + repeated("2\x86", 100);
    const io::Listing listing = listBytes(archive(dict(text("paths") + doubled + text("last") + scalar(2))));
    CHECK(listing.entries.size() < 100'000);
    CHECK(elementsOf(partAt(listing, "last")) == Samples{2});
}

TEST_CASE("a pickle that is too deep, too large or unsound is refused") {
    CHECK_THROWS_WITH(read(scalar(0) + repeated("\x85", 100'000)), mentions("nested"));
    CHECK_THROWS_WITH(read(std::string(5'000'000, ']')), mentions("millions"));
    const std::string longKey = text(std::string(1 << 20, 'k')) + put(0) + '0';
    CHECK_THROWS_WITH(read(longKey + dict(get(0) + scalar(0) + repeated("2\x86", 8))), mentions("64 MiB"));
    CHECK_THROWS_WITH(read("\x8e" + littleEndian(8, {INT64_MAX})), mentions("truncated"));
    CHECK_THROWS_WITH(read(get(3)), mentions("has not made"));
    CHECK_THROWS_WITH(read("N(\x85"), mentions("operands"));
    CHECK_THROWS_WITH(read("NNa"), mentions("plain value"));
    CHECK_THROWS_WITH(read("}(Nu"), mentions("no value"));
    CHECK_THROWS_WITH(read("\xff"), mentions("opcode 0xff"));
    CHECK_THROWS_WITH(read("}"), mentions("holds no tensors"));
}

}  // namespace cuscope::test
