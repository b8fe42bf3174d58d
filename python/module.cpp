#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <cuscope/error.hpp>
#include <cuscope/show.hpp>

#include <algorithm>

#include "python/inspection.hpp"
#include "viewer/base/names.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/web/page.hpp"

namespace cuscope::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        PyErr_SetString(PyExc_ValueError, error.what());
    }
}

nb::bytes pngOf(const Snapshot& pixels) {
    const std::string png = io::encodePng(View::packed(pixels.rgba.data(), Type::u8, pixels.size, 4, Memory::host));
    return nb::bytes(png.data(), png.size());
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming, performance-unnecessary-value-param)
NB_MODULE(_native, module) {
    using Released = nb::call_guard<nb::gil_scoped_release>;
    const auto none = nb::none();
    nb::register_exception_translator(translate);
    nb::set_leak_warnings(false);  // A watched model's hooks may well outlive the module.
    module.attr("version") = CUSCOPE_VERSION;
    module.attr("most_names") = live::nameCount;

    nb::class_<Array>(module, "Array")
        .def_prop_ro("is_empty", [](const Array& array) { return std::ranges::count(array.tensor.shape, 0) > 0; })
        .def_prop_ro("shape", [](const Array& array) { return array.tensor.shape; })
        .def_prop_ro("type", [](const Array& array) { return nameOf(array.tensor.type); })
        .def_prop_ro("is_on_gpu", [](const Array& array) { return array.tensor.memory == Memory::device; })
        .def("place", [](Array& array, Index whole, Index origin) {
            array.shard = {std::move(whole), std::move(origin)};
        });
    module.def("from_interface", fromInterface);
    module.def("from_dlpack", fromDlpack, "exported"_a.noconvert(), "stream"_a, "needs_lease"_a);

    module.def("show_dlpack", showDlpack);
    module.def("matches_glob", viewer::matchesGlob);

    nb::class_<Tolerance>(module, "Tolerance").def(nb::init<double, double, bool>());
    module.def("compare", reportOn);

    nb::class_<Options>(module, "Options")
        .def(nb::init<Word, Word, std::optional<std::array<double, 2>>, Word, std::optional<bool>,
                      std::optional<std::vector<double>>, std::optional<std::array<float, 4>>, std::optional<float>,
                      std::string, Index, std::optional<std::int64_t>, bool, bool, bool>(),
             "kind"_a = none, "layout"_a = none, "range"_a = none, "colormap"_a = none, "alpha"_a = none,
             "spacing"_a = none, "intrinsics"_a = none, "depth_scale"_a = none, "axes"_a = "", "index"_a = Index{},
             "step"_a = none, "trap"_a = false, "allow_minus_infinity"_a = false, "on_demand"_a = false)
        .def("attach", &Options::attach)
        .def("tolerate", [](Options& options, const Tolerance& tolerance) { options.source.tolerance = tolerance; })
        .def(
            "describe",
            [](Options& options, std::string boxFormat, bool normalized, bool together,
               decltype(SourceOptions::names) names, decltype(SourceOptions::ticks) ticks,
               decltype(SourceOptions::style) style) {
                SourceOptions& source = options.source;
                source.boxFormat = std::move(boxFormat);
                source.normalized = normalized;
                source.together = together;
                source.names = std::move(names);
                source.ticks = std::move(ticks);
                source.style = std::move(style);
            },
            "box_format"_a = "xyxy", "normalized"_a = false, "together"_a = false, "names"_a = nb::dict(),
            "ticks"_a = nb::dict(), "style"_a = nb::dict());
    nb::class_<Source>(module, "Source")
        .def(nb::init<std::string_view, std::string_view, const Array&, const Options&>())
        .def("show", &Source::show)
        .def_prop_ro("device", &Source::device);

    module.def(
        "flush",
        [](std::int64_t milliseconds, std::string_view socket) {
            return live::waitForDelivery(std::chrono::milliseconds(milliseconds), socket);
        },
        Released());
    module.def("list_name", live::list, Released());
    module.def(
        "wait_for_inspections",
        [](std::int64_t milliseconds) { return live::waitForInspections(std::chrono::milliseconds(milliseconds)); },
        Released());
    nb::class_<NonFinite>(module, "NonFinite")
        .def_ro("name", &NonFinite::name)
        .def_ro("step", &NonFinite::step)
        .def_ro("index", &NonFinite::index);
    module.def(
        "first_nonfinite", [](bool reset) { return live::firstNonFinite(reset, std::chrono::seconds(1)); }, Released());
    module.def("flush_at_exit", live::flushAtExit, Released());
    module.def("record", live::record, Released());
    module.def("has_viewer", live::hasViewer, Released());
    module.def("url", live::viewerUrl, Released());
    module.def("widget_module", web::widgetModule);
    module.def("is_waiting", live::isWaiting, Released());
    module.def("is_disabled", live::isDisabled);
    module.def("allow_launch", live::allowLaunch);
    module.def("prefer_viewer", [](const std::filesystem::path& program) {
        detail::preferViewer((new std::string(viewer::textOf(program)))->c_str());
    });

    nb::class_<Snapshot>(module, "Pixels")
        .def_prop_ro("size", [](const Snapshot& s) { return nb::make_tuple(s.size.x, s.size.y); })
        .def_prop_ro("rgba", [](const Snapshot& s) { return nb::bytearray(s.rgba.data(), s.rgba.size()); })
        .def_prop_ro("png", pngOf)
        .def("save", &Snapshot::savePng, Released());
    nb::class_<ColourBar>(module, "ColourBar").def_ro("colours", &ColourBar::colours).def_ro("ends", &ColourBar::ends);
    nb::class_<Figure>(module, "Figure")
        .def_ro("pixels", &Figure::pixels)
        .def_ro("caption", &Figure::caption)
        .def_ro("bar", &Figure::bar);

    nb::class_<viewer::Action>(module, "Action")
        .def(nb::init<std::string, std::string>())
        .def(nb::init<std::string, std::vector<double>>());
    module.def("snapshot", snapshot, "sources"_a, "reference"_a.none(), "size"_a.none(), "actions"_a, "keys"_a,
               "annotate"_a);
    module.def("save_npy", saveNpy);
    module.def("info", info, "source"_a, "reference"_a.none(), "places"_a, "elements"_a, "region"_a.none(),
               "profile"_a.none());
}

}  // namespace cuscope::python
