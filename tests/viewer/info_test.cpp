// The program with --info and --fail-above.
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"

namespace cuscope::test {
namespace {

using nlohmann::json;

json info(Arguments arguments) {
    arguments.emplace_back("--info");
    const Outcome outcome = runViewer(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    REQUIRE(std::count(outcome.out.begin(), outcome.out.end(), '\n') == 1);
    return json::parse(outcome.out);
}

TEST_CASE("an array takes its spacing from the flag") {
    const ScratchFolder folder;
    const std::string file = saveNpy(folder, "ct.npy", "<f4", "(5, 5, 5)", std::vector(125, 1.f));
    CHECK(info({file, "--spacing", "0.5,0.75,3"})["spacing"] == json{0.5, 0.75, 3});

    const std::string header =
        "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 5 5 5\nencoding: raw\nspace: LPS\n"
        "space directions: (2,0,0) (0,2,0) (0,0,2)\n\n";
    const std::string placed = folder.write("ct.nrrd", header + std::string(125, '\1'));
    CHECK(info({file, "--spacing", "1,1,3", "--reference", placed})["difference"]["differing"] == 0);
    CHECK_THAT(runViewer({placed, "--spacing", "1,1,3", "--info"}).err, mentions("--spacing does not apply"));
}

TEST_CASE("info gives the decoded values, whatever the display") {
    const ScratchFolder folder;
    const std::vector<double> samples{0.1, NAN, 2, -INFINITY, 0.4, 5};
    const std::string file = saveNpy(folder, "say {}.npy", "<f8", "(2, 3)", samples);
    CHECK(info({"--at", "0,0", "--at", "1,0", "--at", "3", file, "--exposure", "2"}) == json::parse(R"({
        "name": "say {}.npy", "kind": "image", "size": [3, 2], "channels": 1, "type": "f64",
        "shape": [2, 3], "axes": "hw", "parts": [],
        "min": [0.1], "max": [5], "mean": [1.875], "nan": 1, "inf": 1, "spacing": [1, 1],
        "probes": [{"at": [0, 0], "value": [0.1]}, {"at": [1, 0], "value": ["nan"]}, {"at": [3], "value": ["-inf"]}]})"));
}

TEST_CASE("a probe has all the digits of a 64-bit integer") {
    const ScratchFolder folder;
    const std::string file = saveNpy(folder, "a.npy", "<u8", "(1,)", std::vector{~std::uint64_t{1}});
    CHECK(info({file, "--at", "0,0"})["probes"][0]["value"].dump() == "[18446744073709551614]");
}

TEST_CASE("statistics and differences cover a whole batch of volumes") {
    const ScratchFolder folder;
    std::vector<float> samples(2 * 125, 1);
    std::fill_n(samples.begin() + 125, 125, 4.f);
    const std::string reference = saveNpy(folder, "reference.npy", "<f4", "(2, 5, 5, 5)", samples);
    samples.back() = 254;
    const json result = info({saveNpy(folder, "a.npy", "<f4", "(2, 5, 5, 5)", samples), "--reference", reference});
    CHECK(result["kind"] == "volume");
    CHECK(result["size"] == json{5, 5, 5});
    CHECK(result["batch"] == 2);
    CHECK(result["mean"][0] == 3.5);
    CHECK(info({folder / "a.npy", "--at", "249"})["probes"][0]["value"][0] == 254);
    CHECK(info({folder / "a.npy", "--at", "4,4", "--slice", "4"})["probes"][0]["value"][0] == 1);
    CHECK(result["difference"]["max_abs"] == 250);
    CHECK_THAT(runViewer({folder / "a.npy", "--reference", reference, "--fail-above", "0"}).err,
               mentions("at index 249 (254 against 4)"));
}

TEST_CASE("a difference has its PSNR against the top of the reference's range") {
    const ScratchFolder folder;
    const std::string source = saveNpy(folder, "a.npy", "<f4", "(4,)", std::vector<float>{10, 20, 30, 44});
    const std::string reference = saveNpy(folder, "b.npy", "|u1", "(4,)", std::vector<std::uint8_t>{10, 20, 30, 40});
    const json difference = info({source, "--reference", reference})["difference"];
    CHECK(difference["max_abs"] == 4);
    CHECK(difference["rmse"] == 2);
    CHECK(difference["differing"] == 1);
    CHECK(difference["psnr"].get<double>() == Approx(42.1102));
    CHECK(info({source, "--reference", source})["difference"]["psnr"] == "inf");

    CHECK(runViewer({source, "--reference", reference, "--fail-above", "4"}).status == 0);
    const Outcome failed = runViewer({source, "--reference", reference, "--fail-above", "3.99"});
    CHECK(failed.status == 1);
    CHECK_THAT(failed.err, mentions("a.npy: the largest absolute error is 4, above 3.99, at 3,0 (44 against 40)"));
    CHECK(runViewer({source, "--reference", reference, "--compare", "relative", "--fail-above", "5"}).status == 2);
}

TEST_CASE("a dump or a CHW tensor is compared with an ordinary file") {
    const ScratchFolder folder;
    std::vector<std::uint8_t> interleaved(5 * 6 * 3);
    std::vector<std::uint8_t> planes(interleaved.size());
    for (std::size_t i = 0; i < planes.size(); ++i)
        planes[i % 3 * 30 + i / 3] = interleaved[i] = static_cast<std::uint8_t>(i);
    const std::string reference = saveNpy(folder, "hwc.npy", "|u1", "(5, 6, 3)", interleaved);
    const std::string dump = folder.write("a.bin", std::string(interleaved.begin(), interleaved.end()));
    CHECK(info({dump, "--raw", "6x5,3:u8", "--reference", reference})["difference"]["differing"] == 0);
    CHECK(info({saveNpy(folder, "chw.npy", "|u1", "(3, 5, 6)", planes), "--layout", "chw", "--reference",
                reference})["difference"]["differing"] == 0);
}

TEST_CASE("a comparison fails on a NaN, refuses another shape, and warns of another scale") {
    const ScratchFolder folder;
    const std::string floats = saveNpy(folder, "floats.npy", "<f4", "(2,)", std::vector{0.5f, 1.f});
    const auto against = [&](const std::string& source) {
        return runViewer({source, "--reference", floats, "--fail-above", "1e9"});
    };
    CHECK(against(saveNpy(folder, "nan.npy", "<f4", "(2,)", std::vector{0.5f, NAN})).status == 1);
    CHECK_THAT(against(folder / "nan.npy").err, mentions("not finite differs at 1,0 (nan against 1)"));
    const std::string broken = saveNpy(folder, "broken.npy", "<f4", "(2,)", std::vector{INFINITY, NAN});
    CHECK(info({broken, "--reference", floats})["difference"] ==
          json::parse(R"({"max_abs": "nan", "rmse": "nan", "psnr": "nan", "differing": 2, "non_finite": 2})"));

    const Outcome longer = against(saveNpy(folder, "longer.npy", "<f4", "(3,)", std::vector{0.f, 0.f, 0.f}));
    CHECK(longer.status == 2);
    CHECK_THAT(longer.err, mentions("longer.npy: the reference does not fit: the sizes differ"));

    const Outcome bytes = against(saveNpy(folder, "bytes.npy", "|u1", "(2,)", std::vector<std::uint8_t>{128, 255}));
    CHECK(bytes.status == 0);
    CHECK_THAT(bytes.err, mentions("compared as they are"));
}

}  // namespace
}  // namespace cuscope::test
