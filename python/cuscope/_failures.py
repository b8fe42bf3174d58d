"""Shows or saves the arrays of a failed `assert_close`, for the pytest plugin."""

import hashlib
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native, _options, _sources, flush, info, show
from ._arrays import export
from ._close import pairs_in, report_on, tolerance_for

PICTURE_SIZE = (1800, 600)
LONGEST_NAME = 150


def present(test: str, arguments: Mapping[str, Any], failure: str, folder: Path | None) -> str:
    """Takes the variables of the call and the text of its failure, and gives what to say beside that."""
    rtol, atol, equal_nan = arguments["rtol"], arguments["atol"], bool(arguments["equal_nan"])
    for key, actual, expected in pairs_in(arguments["actual"], arguments["expected"]):
        first, second = export(actual, None), export(expected, None)
        if first.shape != second.shape or not (report := report_on(actual, expected, rtol, atol, equal_nan)):
            continue
        # The error is worked out where the result is, and only a GPU takes a reference from elsewhere.
        if second.is_on_gpu and not first.is_on_gpu:
            expected = _on_host(expected)
        own_rtol, own_atol = tolerance_for(first, second, rtol, atol)
        panes = {"difference": actual, "actual": actual, "expected": expected}
        options: dict[str, Any] = {"rtol": own_rtol, "atol": own_atol, "equal_nan": equal_nan}
        if len(first.shape) == 2:
            options["axes"] = "hw"  # Three columns would be taken for a cloud.
        name = _options.text("name", f"{test} {key}".strip())
        options |= _shared_range(expected)
        said = "" if report in failure else f"{report}\n"
        if folder is not None:
            return said + _save(folder / _file_name(name), panes, options, report)
        # The viewer selects the last one.
        in_order = dict(reversed(panes.items()))
        show(
            in_order,
            name.encode()[-LONGEST_NAME:].decode(errors="ignore"),
            reference={"difference": expected},
            **options,
        )
        return said + ("It is in the viewer." if flush() else "No viewer has taken it.")
    return "There is nothing to show: no two arrays of one shape differ in their values."


def _on_host(array: Any) -> Any:
    """PyTorch and CuPy refuse `__array__` for memory on a GPU, and JAX has only that."""
    return array.cpu() if hasattr(array, "cpu") else array.get() if hasattr(array, "get") else array.__array__()


def _shared_range(expected: object) -> dict[str, Any]:
    """With a range for each, a result that is twice too large would look right."""
    figures = info(expected)
    ends = [end for end in (*figures["min"], *figures["max"]) if isinstance(end, int | float)]
    return {"range": (min(ends), max(ends))} if ends and min(ends) < max(ends) else {}


def _file_name(test: str) -> str:
    """Upload steps refuse many characters. The digest keeps apart the tests that differ only in those."""
    plain = re.sub(r"[^A-Za-z0-9_.-]+", "-", test).strip("-.")[-LONGEST_NAME:]
    return f"{plain}-{hashlib.sha256(test.encode()).hexdigest()[:6]}"


def _save(folder: Path, panes: Mapping[str, object], options: Mapping[str, Any], report: str) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.txt").write_text(report + "\n")
    actual, expected = folder / "actual.npy", folder / "expected.npy"
    for path in (actual, expected):
        _native.save_npy(_sources.source_of(path.stem, panes[path.stem], {}), path)
    sources = _sources.checked("test", panes, {**options, "reference": {"difference": panes["expected"]}})
    actions = [_native.Action("panes", [len(panes), 1])]
    _native.snapshot(sources, None, PICTURE_SIZE, actions, "", True).pixels.save(folder / "difference.png")

    flags = ["--rtol", options["rtol"], "--atol", options["atol"], *(["--equal-nan"] if options["equal_nan"] else [])]
    command = ["cuscope", actual, "--reference", expected, *flags, "--compare", "tolerance"]
    return f"It is saved with a picture. To open it:\n  {shlex.join(map(str, command))}"
