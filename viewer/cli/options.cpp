#include "viewer/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/src/tone.hpp"
#include "viewer/base/attachments.hpp"
#include "viewer/base/names.hpp"
#include "viewer/cli/flag_parser.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::viewer {
namespace {

/// A flag that gives one of some words to the action of its own name.
void addWords(FlagParser& parser, Options& o, const std::string& name, std::span<const std::string_view> words,
              const std::string& help) {
    Choices<Action> choices;
    for (const std::string_view word : words) choices.emplace_back(word, Action(name, word));
    parser.choice("--" + name, choices, help, [&o](const Action& action) { o.actions.push_back(action); });
}

void addReading(FlagParser& parser, Options& o) {
    parser.group("Reading");
    parser.choice("--as", inOrder<Kind>(kindNames), "What an array is", [&](Kind kind) { o.open.read.kind = kind; });
    parser.choice("--layout", inOrder<Layout>(layoutNames), "Where an array's channels are",
                  [&](Layout layout) { o.open.read.layout = layout; });
    parser
        .value("--axes", "LETTERS", "What each axis is, as in nchw: w, h, d, c, p, or any other for an index axis",
               [&](auto& text) { o.open.axes = Axes::parse(text); })
        ->excludes("--as")
        ->excludes("--layout");
    parser.value("--index", "I,J", "The position along each index axis",
                 [&](auto& text) { o.open.index = numbersIn<std::int64_t>(text, ',', 1, highestRank, "I,J"); });
    parser
        .value("--part", "GLOB", "Open only these parts of a file; repeatable",
               [&](auto& text) { o.open.parts.push_back(text); })
        ->take_all();

    auto* raw = parser.value("--raw", "WxH[xD][,CHANNELS]:TYPE", "Read dumps of this shape; TYPE may be nv12 or p010",
                             [&](auto& text) { o.open.read.raw = io::parseRawShape(text); });
    parser
        .value("--pitch", "BYTES", "From one row of a dump to the next",
               [&](auto& text) { o.open.read.pitch = bytesIn(text); })
        ->needs(raw);
    parser.value("--skip", "BYTES", "Before a dump's first row", [&](auto& text) { o.open.read.skip = bytesIn(text); })
        ->needs(raw);
    parser.choice("--ycbcr",
                  inOrder<int>(std::array<std::string_view, 4>{"bt601", "bt709", "bt601-full", "bt709-full"}),
                  "The colours of nv12 and p010; bt709 by default", [&](int i) {
                      o.open.read.matrix = i % 2 == 0 ? VideoFrame::Matrix::bt601 : VideoFrame::Matrix::bt709;
                      o.open.read.fullRange = i >= 2;
                  });
    parser.value("--spacing", "X,Y[,Z]", "Millimetres between the texels of an array", [&](auto& text) {
        o.open.spacing = numbersIn<double>(text, ',', 2, 3, "X,Y or X,Y,Z");
        if (std::ranges::min(o.open.spacing) <= 0) throw InputError("each length must be above 0");
    });
    parser.value("--size-limit", "BYTES", "Refuse a file that decodes to more; 8GB by default",
                 [&](auto& text) { o.open.read.sizeLimit = bytesIn(text); });
    parser.value("--memory-budget", "BYTES", "Keep loaded sources within this; 4GB by default",
                 [&](auto& text) { o.memoryBudget = bytesIn(text); });
    parser.flag("--watch", o.watch, "Reload files when they change");
    parser.flag("--listen", o.listen, "Accept live sources from other programs");
    parser.value("--live-rate", "HZ", "Take live frames at most this often; by default 30, or fewer on a busy GPU",
                 [&](auto& text) { o.liveRate = numberIn(text, 0.1, 10'000.0); });
    parser.flag("--demo", o.demo, "Add the built-in animated source");
}

void addHistory(FlagParser& parser, Options& o) {
    parser.group("History");
    parser.value("--history", "BYTES", "Keep earlier frames of live sources within this; 1GB by default",
                 [&](auto& text) { o.historyBytes = bytesIn(text); });
    parser.value("--record", "FOLDER", "Write the frames of live sources into a recording",
                 [&](auto& text) { o.record = pathFrom(text); });
    parser.value("--step", "N", "Show a recording at this step, and not its last; or --send as this step",
                 [&](auto& text) { o.step = numberIn<std::int64_t>(text, 0, highestStep); });
}

void addDisplay(FlagParser& parser, Options& o) {
    parser.group("Display");
    parser.value("--range", "LO,HI", "The values shown as black and white", [&](auto& text) {
        const auto ends = numbersIn<double>(text, ',', 2, 2, "LO,HI");
        visibleRange(Display(ends[0], ends[1]));
        o.actions.insert(o.actions.end(), {Action("range", ends), Action("lock-range", true)});
    });
    parser
        .value("--percentiles", "LO,HI", "The range, as percentiles of the values",
               [&](auto& text) { o.actions.emplace_back("percentiles", numbersIn<double>(text, ',', 2, 2, "LO,HI")); })
        ->excludes("--range");
    parser.flag(
        "--log", [&] { o.actions.emplace_back("toggle-log"); }, "Show values on a log scale");
    std::vector<std::string_view> colormaps = colormapNames();
    colormaps.emplace_back("gray");
    addWords(parser, o, "colormap", colormaps, "The colour map");
    parser.value("--exposure", "STOPS", "Brighten or darken",
                 [&](auto& text) { o.actions.emplace_back("exposure", numberIn(text, -100.f, 100.f)); });
    parser.value("--channels", "C|R,G,B", "Show one channel, or these three as red, green and blue", [&](auto& text) {
        o.actions.emplace_back("channels", numbersIn<std::int64_t>(text, ',', 1, 3, "C or R,G,B"));
    });
    addWords(parser, o, "complex", complexPartNames, "What to show of complex numbers");
    addWords(parser, o, "mode", modeNames, "How to show a batch, a volume or a row");
    parser.value("--slice", "N", "The slice, or the image of a batch, from 0", [&](auto& text) {
        o.request.slice = numberIn<std::int64_t>(text, 0, std::int64_t{1} << 36);
        o.actions.emplace_back("slice", *o.request.slice);
    });
    parser.value("--size", "WxH", "Of the window or the output; without it an image is written 1:1", [&](auto& text) {
        const auto sides = numbersIn<std::int64_t>(text, 'x', 2, 2, "WxH");
        o.size = Extent{sides[0], sides[1]};
        validateSize(*o.size);
    });
    parser.value("--keys", "KEYS", "Press these first, as in \"2 e shift+e\"",
                 [&](auto& text) { o.keys = parseKeys(text); });
    Choices<std::optional<Backend::Kind>> backends{{"auto", std::nullopt}};
    for (const auto& named : inOrder<Backend::Kind>(Backend::names)) backends.emplace_back(named);
    parser.choice("--backend", backends, "Where kernels run", [&](auto kind) { o.backend = kind; });
}

void addVolumes(FlagParser& parser, Options& o) {
    parser.group("Volumes");
    parser.flag("--patient", o.open.patientAxes,
                "Take a scan's x, y and z to the patient's left, back and head, however it is stored");
    parser.value("--labels", "FILE", "Ids to show over the source", [&](auto& text) { o.labels = pathFrom(text); });
    parser.value("--drr", "DISTANCE,PITCH", "Show a radiograph, with this source and detector pitch in mm",
                 [&](auto& text) {
                     const auto lengths = numbersIn<float>(text, ',', 2, 2, "DISTANCE,PITCH");
                     if (std::ranges::min(lengths) <= 0)
                         throw InputError("a radiograph's distance and pitch must be above 0");
                     o.actions.emplace_back("drr", lengths);
                 });
    parser.value(
        "--pose", "TX,TY,TZ,RX,RY,RZ", "The volume's place in a radiograph, in mm and degrees",
        [&](auto& text) { o.actions.emplace_back("pose", numbersIn<float>(text, ',', 6, 6, "TX,TY,TZ,RX,RY,RZ")); });
    parser.flag(
        "--hounsfield", [&] { o.actions.emplace_back("hounsfield", true); },
        "Show a radiograph of voxels that are Hounsfield units");
}

void addPanes(FlagParser& parser, Options& o) {
    parser.group("Several sources");
    auto* panes =
        parser.value("--panes", "COLSxROWS", "Show the sources side by side, with linked cameras", [&](auto& text) {
            const auto grid = numbersIn<std::int64_t>(text, 'x', 2, 2, "COLSxROWS");
            o.actions.emplace_back("panes", grid);
        });
    parser
        .flag(
            "--together", [&] { o.actions.emplace_back("grouping", "scene"); },
            "Show clouds, meshes and volumes in one 3D scene")
        ->excludes(panes);
}

/// A text, and another after the first equals sign.
std::pair<std::string, std::string> assignmentIn(const std::string& text, const char* form) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError(fmt::format("\"{}\" is not {}", text, form));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

void addLayers(FlagParser& parser, Options& o) {
    parser.group("Layers. Give a FILE once for all sources, or once for each, with none for a source that has none");
    constexpr std::array<const char*, layerAttachments.size()> helps{
        "Boxes: (N,4), (N,6) with scores and classes, (N,7) on points, or COCO JSON",
        "A class for each box or mask",
        "A score for each box or mask",
        "Keypoints: (K,2) or (N,K,2), or COCO JSON",
        "Pairs of keypoints to join",
        "A heat map of any size, or a second volume",
        "A stack of instance masks",
        "Flow (H,W,2), or (P,3) on points",
        "Lines: (N,2,2), or (N,2,3) on points",
        "A number for each point, to colour it by",
        "Triangles that make points a mesh",
        "The 4x4 pose of a cloud, mesh or volume"};
    for (std::size_t i = 0; i < helps.size(); ++i) {
        const std::string name(layerAttachments[i].name);
        parser
            .value("--" + name, "FILE", helps.at(i),
                   [&o, name](auto& text) { o.attached[name].push_back(pathFrom(text == "none" ? "" : text)); })
            ->take_all();
    }
    Details& details = o.open.attach.details;
    parser.choice("--box-format", inOrder<BoxFormat>(boxFormatNames),
                  "What the four numbers of a box are; xyxy by default",
                  [&](BoxFormat format) { details.boxFormat = format; });
    parser.flag("--normalized", details.normalized, "Boxes, keypoints and lines are in fractions of the picture");
    parser.value("--names", "FILE", "The names of classes and labels, one a line, from id 0", [&](auto& text) {
        const std::vector<std::string> names = readLines(pathFrom(text));
        for (std::size_t id = 0; id < names.size(); ++id) {
            if (!names[id].empty()) details.names[static_cast<std::int64_t>(id)] = names[id];
        }
    });
    parser
        .value("--ticks", "AXIS=FILE", "A text for each position of an axis, one a line; repeatable",
               [&](auto& text) {
                   const auto [axis, file] = assignmentIn(text, "AXIS=FILE");
                   o.open.attach.ticks[axis] = readLines(pathFrom(file));
               })
        ->take_all();
    parser
        .value("--style", "KEY=VALUE", "How a layer looks, as in heat.opacity=0.8; repeatable",
               [&](auto& text) {
                   const auto [key, word] = assignmentIn(text, "KEY=VALUE");
                   const std::optional<double> number = io::parseNumber<double>(word);
                   Style().set(key, number ? Setting(*number) : word);
                   o.actions.push_back(number ? Action("style", key, *number) : Action("style", key, word));
               })
        ->take_all();
}

void addMeasuring(FlagParser& parser, Options& o) {
    parser.group("Measuring");
    parser.value("--region", "X,Y,W,H", "Measure this rectangle; the figures of --info cover only this",
                 [&](auto& text) {
                     const Rect r = regionIn(numbersIn<std::int64_t>(text, ',', 4, 4, "X,Y,W,H"));
                     if (std::min(r.x, r.y) < 0 || std::min(r.width, r.height) < 1 ||
                         std::max({r.x, r.y, r.width, r.height}) > std::int64_t{1} << 36)
                         throw InputError("a region starts at 0 or more, and its width and height are at least 1");
                     o.request.region = r;
                     o.actions.emplace_back("measure-rectangle", r.x, r.y, r.x + r.width - 1, r.y + r.height - 1);
                 });
    parser.value("--profile", "X,Y[,Z],X,Y[,Z]", "Measure this line; --info gives its length and its values",
                 [&](auto& text) {
                     const Index ends = numbersIn<std::int64_t>(text, ',', 4, 6, "X,Y,X,Y or X,Y,Z,X,Y,Z");
                     o.request.profile = profileIn(ends);
                     o.actions.emplace_back("measure-line", ends);
                 });
}

void addDepth(FlagParser& parser, Options& o) {
    parser.group("Depth cameras");
    auto* depth =
        parser.value("--depth", "FX,FY,CX,CY[,SCALE]", "Read images as depth, and show their points", [&](auto& text) {
            const auto n = numbersIn<float>(text, ',', 4, 5, "FX,FY,CX,CY[,SCALE]");
            if (n[0] == 0 || n[1] == 0 || (n.size() == 5 && n[4] <= 0))
                throw InputError("FX and FY cannot be 0, and SCALE must be above 0");
            o.open.depth = {{n[0], n[1], n[2], n[3]}, n.size() == 5 ? std::optional(n[4]) : std::nullopt};
        });
    parser
        .value("--color", "FILE", "The colours of the depth images: a file, or a folder",
               [&](auto& text) { o.colours = pathFrom(text); })
        ->needs(depth);
}

void addReports(FlagParser& parser, Options& o) {
    parser.group("Comparing, and working with no window");
    auto* reference = parser.value("--reference", "FILE", "Compare each source with this one",
                                   [&](auto& text) { o.reference = pathFrom(text); });
    addWords(parser, o, "compare", compareModeNames,
             "Show the comparison so; the default is tolerance if there is one, and else absolute");
    parser
        .value("--fail-above", "X", "Exit with 1 if an absolute error exceeds X, or non-finite values differ",
               [&](auto& text) {
                   o.failAbove = numbersIn<double>(text, ',', 1, 1, "a number").front();
                   if (*o.failAbove < 0) throw InputError("an error cannot be below 0");
               })
        ->needs(reference);
    const auto tolerance = [&o]() -> Tolerance& {
        return o.request.tolerance ? *o.request.tolerance : o.request.tolerance.emplace();
    };
    const auto allowance = [](const std::string& text) {
        const double number = numbersIn<double>(text, ',', 1, 1, "a number").front();
        if (number < 0) throw InputError("a tolerance cannot be below 0");
        return number;
    };
    parser
        .value("--rtol", "R",
               "Exit with 1 if some |value - reference| exceeds A + R |reference|, and say where; with --compare or "
               "--serve, show where",
               [=](auto& text) { tolerance().rtol = allowance(text); })
        ->needs(reference);
    parser
        .value("--atol", "A", "The A of that; the one that is left out is 0",
               [=](auto& text) { tolerance().atol = allowance(text); })
        ->needs(reference);
    parser
        .flag(
            "--equal-nan", [=] { tolerance().equalNan = true; },
            "For those two, a NaN is right where the reference has one")
        ->needs(reference);
    auto* output = parser.value(
        "--output", "FILE", "Write the view as .png, its values as .npy, or a recording as .apng", [&](auto& text) {
            o.output = pathFrom(text);
            const std::string extension = io::extensionOf(*o.output);
            if (extension != ".png" && extension != ".npy" && extension != ".apng")
                throw InputError(text + " must end in .png or .npy, or for an animation in .apng");
            o.outputAnimation = extension == ".apng";
            o.outputValues = extension == ".npy";
        });
    parser.flag("--annotate", o.annotate, "Give --output names, colour bars, a scale bar and a legend")->needs(output);
    parser.value("--save", "FILE", "Write the source as .npy, in its own shape and type", [&](auto& text) {
        o.save = pathFrom(text);
        if (io::extensionOf(*o.save) != ".npy") throw InputError(text + " must end in .npy");
    });
    parser.flag("--info", o.info, "Print one line of JSON for each source");
    parser
        .value("--at", "X,Y[,Z]|INDEX", "Add this texel's value to --info; repeatable",
               [&](auto& text) {
                   o.request.places.push_back(numbersIn<std::int64_t>(text, ',', 1, 3, "X,Y or X,Y,Z or INDEX"));
                   o.info = true;
               })
        ->take_all();
    parser
        .value("--element", "I,J,K", "Add the value at this index, as NumPy counts, to --info; repeatable",
               [&](auto& text) {
                   const bool scalar = text.empty() || text == "()";
                   o.request.elements.push_back(scalar ? Index{}
                                                       : numbersIn<std::int64_t>(text, ',', 1, highestRank, "I,J,K"));
                   o.info = true;
               })
        ->take_all();
    parser.flag("--doctor", o.doctor, "Say which back end works here, and why");
}

void addServing(FlagParser& parser, Options& o) {
    parser.group("In a browser");
    auto* serve = parser.flag("--serve", o.serve, "Serve the viewer, and open no window; with no files it listens");
    for (const char* other : {"--output", "--save", "--info", "--at", "--element", "--fail-above", "--doctor"})
        serve->excludes(other);
    parser
        .value("--port", "N", "The port; a free one by default", [&](auto& text) { o.port = numberIn(text, 0, 65535); })
        ->needs(serve);
    parser.value("--host", "ADDRESS", "Where to listen; 127.0.0.1 by default", [&](auto& text) { o.host = text; })
        ->needs(serve);
}

void addForPrograms(FlagParser& parser, Options& o) {
    parser.group("For programs and debuggers");
    auto* send = parser.flag("--send", o.send, "Give the files, or standard input as -, to the running viewer");
    for (const char* other :
         {"--output", "--save", "--info", "--at", "--element", "--reference", "--serve", "--listen", "--demo"})
        send->excludes(other);
    parser.value("--name", "NAME", "What the viewer is to call that source", [&](auto& text) { o.name = text; })
        ->needs(send);
    auto* flags = parser.flag("--build-flags", o.buildFlags,
                              "Print what nvcc or g++ needs, after its sources, for <cuscope/show.hpp>");
    parser.flag("--gdb-script", o.gdbScript, "Print the path of the script that gives gdb the command cuscope")
        ->excludes(flags);
}

void takePaths(const std::vector<std::string>& arguments, Options& o) {
    bool literal = false;
    for (const std::string& argument : arguments) {
        if (!literal && argument == "--") {
            literal = true;
        } else if (!literal && argument.size() > 1 && argument.front() == '-') {
            throw InputError(fmt::format("there is no flag {}; --help lists them", argument));
        } else {
            o.paths.push_back(pathFrom(argument));
        }
    }
}

void warnOfUnused(const CLI::App& app, const Options& o) {
    const auto warn = [&](bool unused, std::initializer_list<const char*> flags, std::string_view why) {
        for (const char* flag : flags) {
            if (unused && app.count(flag) > 0) report(fmt::format("{} has no effect {}", flag, why));
        }
    };
    const bool window = !o.isWindowless();
    warn(!window && !o.output,
         {"--range", "--percentiles", "--log", "--colormap", "--exposure", "--channels", "--complex", "--mode",
          "--size", "--keys", "--labels", "--drr", "--pose", "--hounsfield", "--color", "--compare", "--panes",
          "--together", "--style"},
         o.send ? "with --send" : "without a window or --output");
    warn(o.outputValues, {"--range", "--percentiles", "--log", "--colormap", "--exposure", "--labels", "--annotate"},
         "on the values of a .npy output");
    warn(!window && !o.output && o.request.places.empty(), {"--slice"}, "without a picture or --at");
    warn(!window, {"--watch"}, "without a window");
    warn(o.serve, {"--size"}, "with --serve: the browser's page sets the size");
    warn(!o.listen, {"--live-rate", "--history", "--record"}, "without --listen");
    warn(o.listen && o.paths.empty(),
         {"--as", "--layout", "--axes", "--index", "--part", "--raw", "--spacing", "--depth"}, "on live sources");
    for (const auto& [name, files] : o.attached) warn(o.paths.empty(), {("--" + name).c_str()}, "on live sources");
    warn(!window && !o.info && !o.isTest() && !o.annotate, {"--region", "--profile"}, "without --info or --annotate");
    warn(!o.open.read.raw || !o.open.read.raw->video, {"--ycbcr"}, "unless --raw gives nv12 or p010");
    warn(o.output && !o.reference && o.keys.empty(), {"--compare"}, "without a reference");
}

std::string keysHelp() {
    std::string text = "Keys:\n";
    for (const KeyRow& row : keyTable()) text += fmt::format("  {:<28}{}\n", row.keys, row.meaning);
    return text + "\nExit status: 0 success, 1 comparison failed, 2 bad input or usage, 3 this machine cannot do it.";
}

}  // namespace

std::optional<Options> parseOptions(std::vector<std::string> arguments) {
    Options options;
    CLI::App app(
        "Shows images and arrays from GPU memory, with their exact values.\nArguments other than flags are files or "
        "folders.",
        "cuscope");
    app.set_version_flag("--version", "cuscope " CUSCOPE_VERSION);
    app.footer(keysHelp());
    // CLI11 would split a positional argument such as [a,b] in two, so the paths are what it leaves over.
    app.allow_extras();

    FlagParser parser(app);
    addReading(parser, options);
    addHistory(parser, options);
    addDisplay(parser, options);
    addPanes(parser, options);
    addLayers(parser, options);
    addMeasuring(parser, options);
    addVolumes(parser, options);
    addDepth(parser, options);
    addReports(parser, options);
    addServing(parser, options);
    addForPrograms(parser, options);
    try {
        std::reverse(arguments.begin(), arguments.end());
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0) throw InputError(error.what());
        app.exit(error);
        return std::nullopt;
    }
    takePaths(app.remaining(), options);
    options.listen |= options.serve && options.paths.empty() && !options.demo;
    if (const std::optional<Tolerance>& tolerance = options.request.tolerance) {
        if (app.count("--rtol") + app.count("--atol") == 0) throw InputError("--equal-nan needs --rtol or --atol");
        options.actions.emplace_back("tolerance", tolerance->rtol, tolerance->atol, tolerance->equalNan);
        options.testsTolerance = !options.serve && (options.isWindowless() || app.count("--compare") == 0);
    }
    options.open.straighten = options.open.patientAxes || options.send || !options.isWindowless();
    if (options.open.patientAxes) options.actions.emplace_back("radiological");
    if (app.count("--mode") == 0 && app.count("--drr") + app.count("--pose") + app.count("--hounsfield") > 0)
        options.actions.emplace_back("mode", "drr");
    const auto scalesError = [](const Action& action) {
        return action.name() == "compare" && (action.text() == "relative" || action.text() == "squared");
    };
    if (options.failAbove && !options.output && std::ranges::any_of(options.actions, scalesError))
        throw InputError("--compare chooses only the picture: --fail-above always tests the absolute error");
    warnOfUnused(app, options);
    if (options.outputValues && !options.size) options.actions.emplace_back("square-texels");
    return options;
}

}  // namespace cuscope::viewer
