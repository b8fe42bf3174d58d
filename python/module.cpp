#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <cuscope/error.hpp>
#include <cuscope/show.hpp>

#include "interop/src/text.hpp"
#include "python/array.hpp"
#include "viewer/cli/info.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/session/commands.hpp"
#include "viewer/session/kernel_frame.hpp"
#include "viewer/session/stage.hpp"
#include "viewer/session/still.hpp"

namespace cuscope::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Word = std::optional<std::string_view>;

/// The enumerator at the place of `word` among `names`.
template <class Enum>
std::optional<Enum> choice(std::string_view option, Word word, std::span<const std::string_view> names) {
    if (!word) return std::nullopt;
    std::string accepted;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == *word) return static_cast<Enum>(i);
        accepted.append(i == 0 ? "" : ", ").append(names[i]);
    }
    throw InputError(concat(option, " is one of ", accepted, ", and not \"", *word, '"'));
}

/// An array, and all that is said about it.
struct Source {
    Source(const Array& samples, const Array* ids, const Array* colours, Word kind, Word layout,
           std::optional<std::array<double, 2>> range, Word colormap, std::optional<bool> alpha,
           std::optional<std::vector<double>> spacing, std::optional<std::array<float, 4>> intrinsics,
           std::optional<float> depthScale)
        : array(samples) {
        options.kind = choice<Kind>("kind", kind, viewer::kindNames);
        options.layout = choice<Layout>("layout", layout, viewer::layoutNames);
        if (range) options.range = {(*range)[0], (*range)[1]};
        options.colormap =
            choice<Colormap>("colormap", colormap == "gray" ? "grey" : colormap, viewer::colormapNames());
        if (alpha) options.alpha = *alpha ? Alpha::keep : Alpha::opaque;
        if (spacing && spacing->size() != 2 && spacing->size() != 3) throw InputError("spacing is (x, y) or (x, y, z)");
        if (spacing) std::ranges::copy(*spacing, options.spacing.begin());
        if (intrinsics) options.intrinsics = std::bit_cast<Intrinsics>(*intrinsics);
        options.depthScale = depthScale;
        if (ids != nullptr) options.labels = labels.emplace(*ids).tensor;
        if (colours != nullptr) options.color = color.emplace(*colours).tensor;
    }

    /// Runs `work` without the GIL, where it may read the arrays in the stream of the first.
    template <class Work>
    void read(const Work& work) const {
        const Reading reading({&array, labels ? &*labels : nullptr, color ? &*color : nullptr});
        {
            const nb::gil_scoped_release released;
            work();
        }
        reading.end();
    }

    Array array;
    std::optional<Array> labels;
    std::optional<Array> color;
    SourceOptions options;
};

/// A stage that shows one source, compared with any reference.
class Still {
public:
    Still(const std::string& name, const Source& source, const Source* reference) {
        put(name, source);
        if (reference == nullptr) return;
        put(name == "reference" ? "the reference" : "reference", *reference);
        session().select(0);
        session().toggleReference(1);
    }

    Snapshot snapshot(std::optional<std::array<std::int64_t, 2>> size, Word mode, std::optional<std::int64_t> slice,
                      std::string_view keys, std::optional<std::array<float, 2>> drr,
                      std::optional<std::array<float, 6>> pose, bool hounsfield) {
        viewer::Options options{.keys = viewer::parseKeys(keys)};
        if (size) viewer::validateSize(options.size.emplace(Extent{(*size)[0], (*size)[1]}));
        if (slice && *slice < 0) throw InputError("a slice is counted from 0");
        viewer::ViewState& state = session().state;
        if (drr) state.radiography.setLengths(*drr);
        if (pose) state.radiography.setPose(*pose);
        state.radiography.hounsfield = hounsfield;
        state.mode = options.state.mode =
            choice<viewer::Mode>("mode", mode, viewer::modeNames).value_or(state.radiography.impliedMode());
        state.slice = options.state.slice = slice;
        const std::shared_ptr<void> device = stage_.enter();
        return viewer::snapshotOf(viewer::kernelFrame(viewer::stillOf(session(), options), session().stream));
    }

    std::string info(const std::vector<std::vector<std::int64_t>>& at) {
        for (const std::vector<std::int64_t>& place : at) {
            if (place.empty() || place.size() > 3) throw InputError("a place is (x, y), (x, y, z) or an index");
        }
        const std::shared_ptr<void> device = stage_.enter();
        const viewer::Library& library = session().library;
        std::optional<viewer::Comparison> comparison;
        if (library.size() > 1) comparison.emplace(library[0].content, library[1].content, session().stream);
        return viewer::infoOf(library[0].name, *library[0].content, at, std::nullopt,
                              comparison ? &*comparison : nullptr, session().stream);
    }

private:
    viewer::Session& session() { return stage_.session(); }

    void put(const std::string& name, const Source& source) {
        source.read([&] { stage_.set(name, source.array.tensor, source.array.stream, source.options); });
    }

    viewer::Stage stage_;
};

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        PyErr_SetString(PyExc_ValueError, error.what());
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming, performance-unnecessary-value-param)
NB_MODULE(_native, module) {
    using Released = nb::call_guard<nb::gil_scoped_release>;
    const auto none = nb::none();
    nb::register_exception_translator(translate);
    module.attr("version") = CUSCOPE_VERSION;

    const nb::class_<Array> array(module, "Array");
    module.def("from_interface", fromInterface);
    module.def("from_dlpack", fromDlpack, "exported"_a.noconvert(), "stream"_a, "needs_lease"_a);

    nb::class_<Source>(module, "Source")
        .def(nb::init<const Array&, const Array*, const Array*, Word, Word, std::optional<std::array<double, 2>>, Word,
                      std::optional<bool>, std::optional<std::vector<double>>, std::optional<std::array<float, 4>>,
                      std::optional<float>>(),
             "array"_a, "labels"_a = none, "color"_a = none, "kind"_a = none, "layout"_a = none, "range"_a = none,
             "colormap"_a = none, "alpha"_a = none, "spacing"_a = none, "intrinsics"_a = none, "depth_scale"_a = none);

    module.def("show", [](std::string_view name, const Source& source) {
        source.read([&] { show(name, source.array.tensor, source.array.stream, source.options); });
    });
    module.def(
        "flush", [](std::int64_t milliseconds) { return flush(std::chrono::milliseconds(milliseconds)); }, Released());
    module.def("is_waiting", live::isWaiting, Released());
    module.def("is_disabled", live::isDisabled);
    module.def("allow_launch", live::allowLaunch);
    module.def("prefer_viewer", [](const std::filesystem::path& program) {
        detail::preferViewer((new std::string(program.string()))->c_str());
    });

    nb::class_<Snapshot>(module, "Pixels")
        .def_prop_ro("size", [](const Snapshot& s) { return nb::make_tuple(s.size.x, s.size.y); })
        .def_prop_ro("rgba", [](const Snapshot& s) { return nb::bytearray(s.rgba.data(), s.rgba.size()); })
        .def("save", &Snapshot::savePng, Released());

    nb::class_<Still>(module, "Still")
        .def(nb::init<const std::string&, const Source&, const Source*>(), "name"_a, "source"_a, "reference"_a.none(),
             nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>())
        .def("snapshot", &Still::snapshot, "size"_a.none(), "mode"_a.none(), "slice"_a.none(), "keys"_a, "drr"_a.none(),
             "pose"_a.none(), "hounsfield"_a, Released())
        .def("info", &Still::info, Released());
}

}  // namespace cuscope::python
