// The program on containers, on tensors of any shape, and on paths.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"

namespace cuscope::test {
namespace {

using nlohmann::json;
using Entries = std::vector<std::pair<std::string, std::vector<float>>>;

std::string saveSafetensors(const ScratchFolder& folder, const std::string& name, const Entries& entries) {
    std::string header;
    std::string data;
    for (const auto& [key, values] : entries) {
        header +=
            fmt::format(R"({}"{}":{{"dtype":"F32","shape":[{}],"data_offsets":[{},{}]}})", header.empty() ? "{" : ",",
                        key, values.size(), data.size(), data.size() + 4 * values.size());
        data.append(reinterpret_cast<const char*>(values.data()), 4 * values.size());
    }
    header += '}';
    const std::uint64_t length = header.size();
    return folder.write(name, std::string(reinterpret_cast<const char*>(&length), 8) + header + data);
}

std::vector<json> info(Arguments arguments) {
    arguments.emplace_back("--info");
    const Outcome outcome = runViewer(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    std::vector<json> lines;
    std::istringstream text(outcome.out);
    for (std::string line; std::getline(text, line);) lines.push_back(json::parse(line));
    return lines;
}

TEST_CASE("a container has a line for each tensor, and --part picks among them") {
    const ScratchFolder folder;
    const std::string file = saveSafetensors(
        folder, "m.safetensors", {{"a.weight", {1, 2}}, {"a.bias", {3}}, {"b.weight", {4, 5, 6}}, {"none", {}}});
    CHECK(info({file}).size() == 4);
    const std::vector<json> weights = info({file, "--part", "*.weight", "--element", "-1"});
    REQUIRE(weights.size() == 2);
    CHECK(weights[1]["name"] == "m.safetensors:b.weight");
    CHECK(weights[1]["elements"] == json::parse(R"([{"index": [-1], "value": 6}])"));

    const Outcome absent = runViewer({file, "--part", "c", "--info"});
    CHECK(absent.status == 2);
    CHECK_THAT(absent.err, mentions("a.weight, a.bias"));
    CHECK_THAT(runViewer({file, "--part", "a.bias", "--part", "typo", "--info"}).err, mentions("typo"));
    CHECK(runViewer({savePlainPng(folder / "a.png", {1, 1}, 0), "--part", "c", "--info"}).status == 2);
}

TEST_CASE("parts are compared by name, and one on either side alone fails") {
    const ScratchFolder folder;
    const std::string both = saveSafetensors(folder, "both.safetensors", {{"a", {1, 2}}, {"b", {3, 4}}});
    const auto compared = [&](const std::string& source, const std::string& reference) {
        return runViewer({source, "--reference", reference, "--fail-above", "0"});
    };
    CHECK(compared(both, saveSafetensors(folder, "turned.safetensors", {{"b", {3, 4}}, {"a", {1, 2}}})).status == 0);

    const Outcome changed =
        compared(both, saveSafetensors(folder, "changed.safetensors", {{"a", {1, 2}}, {"b", {3, 5}}}));
    CHECK(changed.status == 1);
    CHECK_THAT(changed.err, mentions("both.safetensors:b: the largest absolute error is 1"));

    const std::string one = saveSafetensors(folder, "one.safetensors", {{"a", {1, 2}}});
    for (const Outcome& outcome : {compared(both, one), compared(one, both)}) {
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, mentions("both.safetensors:b") && mentions("no part of this name"));
    }
    CHECK(runViewer({both, "--part", "a", "--reference", one, "--fail-above", "0"}).status == 0);
}

TEST_CASE("--axes and --index choose a picture of any tensor, and every channel is compared") {
    const ScratchFolder folder;
    std::vector<float> samples(2 * 3 * 4 * 5 * 6);
    std::iota(samples.begin(), samples.end(), 0.f);
    const std::string file = saveNpy(folder, "a.npy", "<f4", "(2, 3, 4, 5, 6)", samples);
    const json line =
        info({file, "--axes", "batch w time h c", "--index", "1,2", "--at", "2,4", "--element", "1,0,3,2,5"}).at(0);
    CHECK(line["shape"] == json{2, 3, 4, 5, 6});
    CHECK(line["axes"] == "batch w time h c");
    CHECK((line["size"] == json{3, 5} && line["batch"] == 8 && line["max"] == json{714, 715, 716, 717, 718, 719}));
    CHECK(line["probes"][0]["value"] == json{684, 685, 686, 687, 688, 689});
    CHECK(line["elements"][0]["value"] == 467);
    CHECK_THAT(runViewer({file, "--element", "1,2"}).err, mentions("(2, 3, 4, 5, 6)"));

    samples[5] += 2;
    const Outcome outcome =
        runViewer({file, "--axes", "nmhwc", "--reference", saveNpy(folder, "b.npy", "<f4", "(2, 3, 4, 5, 6)", samples),
                   "--fail-above", "1"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, mentions("(5 against 7), which is [0, 0, 0, 0, 5]"));
}

TEST_CASE("--index holds for an error too") {
    const ScratchFolder folder;
    const std::string zeros = saveNpy(folder, "zeros.npy", "<f4", "(3, 1, 1)", std::vector(3, 0.f));
    const std::string file = saveNpy(folder, "a.npy", "<f4", "(3, 1, 1)", std::vector{0.f, 10.f, 20.f});
    REQUIRE(runViewer({file, "--axes", "nhw", "--index", "2", "--reference", zeros, "--range", "0,255", "--output",
                       folder / "a.png"})
                .status == 0);
    CHECK(loadPng(folder / "a.png").at(0, 0) == rgba8(20, 20, 20));
}

TEST_CASE("a default range leaves no picture of floats blank") {
    const ScratchFolder folder;
    const auto greys = [&](const std::vector<float>& samples, Arguments more = {}) {
        more.insert(more.end(), {saveNpy(folder, "a.npy", "<f4", "(3,)", samples), "--output", folder / "a.png"});
        REQUIRE(runViewer(more).status == 0);
        const Picture picture = loadPng(folder / "a.png");
        return std::vector{byteOf(picture.at(0, 0), 0), byteOf(picture.at(1, 0), 0), byteOf(picture.at(2, 0), 0)};
    };
    CHECK(greys({-1e-4f, -0.6e-4f, 1e-4f}) == std::vector{0, 51, 255});
    CHECK(greys({0, 2e-6f, 1e-5f}) == std::vector{0, 51, 255});
    CHECK(greys({0.5f, 0.5002f, 0.501f}) == std::vector{0, 51, 255});
    CHECK(greys({-0.09f, -0.054f, 0.09f}) == std::vector{0, 51, 255});
    CHECK(greys({0, 0.04f, 0.2f}) == std::vector{0, 10, 51});
    CHECK(greys({1, 10, 100'000}, {"--log"}) == std::vector{0, 51, 255});
    CHECK(greys({2, 3, 100'000}, {"--percentiles", "0,60"}) == std::vector{0, 255, 255});
}

TEST_CASE("an output never replaces an input, under any name") {
    const ScratchFolder folder;
    const std::string volume = saveNpy(folder, "v.npy", "<f4", "(5, 5, 5)", std::vector(125, 1.f));
    const std::string other = saveNpy(folder, "w.npy", "<f4", "(5, 5, 5)", std::vector(125, 2.f));
    const std::string header =
        folder.write("d.nhdr", "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 1\nencoding: raw\ndata file: v.npy\n\n");
    const std::string before = contentsOf(volume);
    for (Arguments arguments :
         {Arguments{volume}, Arguments{other, "--reference", volume}, Arguments{header}, Arguments{folder / "."}}) {
        arguments.insert(arguments.end(), {"--output", folder / "./v.npy"});
        const Outcome outcome = runViewer(arguments);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, mentions("would replace an input"));
    }
    CHECK(contentsOf(volume) == before);
}

TEST_CASE("a path in brackets is one path, a size may have a fraction, and a flag with no effect is named") {
    const ScratchFolder folder;
    CHECK_THAT(runViewer({"--info", "[a,b]"}).err, mentions("[a,b]: no such file"));
    const std::string file = saveNpy(folder, "a.npy", "<f4", "(20, 20)", std::vector(400, 1.f));
    CHECK(runViewer({file, "--info", "--size-limit", "1.6KB"}).status == 0);
    CHECK(runViewer({file, "--info", "--size-limit", "1.5KB"}).status == 2);
    CHECK_THAT(runViewer({file, "--info", "--size-limit", "1.5.1KB"}).err, mentions("--size-limit"));
    CHECK_THAT(runViewer({file, "--info", "--colormap", "magma"}).err, mentions("--colormap has no effect"));
    CHECK_THAT(runViewer({savePlainPng(folder / "a.png", {1, 1}, 0), "--info", "--as", "points"}).err,
               mentions("--as does not apply"));
}

}  // namespace
}  // namespace cuscope::test
