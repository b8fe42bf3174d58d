"""`pytest --cuscope`: a failed `assert_close`, cuscope's or PyTorch's, opens in the viewer or is saved.

pytest loads this in every run, so it imports cuscope only once there is a failure to show.
"""

from __future__ import annotations

import os
import traceback
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

COMPARERS = ("cuscope._close", "torch.testing._comparison")
FOLDER_IN_CI = "cuscope-failures"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("cuscope")
    group.addoption(
        "--cuscope",
        action="store_true",
        help=f"show a failed assert_close in the viewer, or save it in {FOLDER_IN_CI}/ if the variable CI is set",
    )
    group.addoption("--cuscope-dir", metavar="FOLDER", help="save each failed assert_close there, with a picture")


def arguments_of_comparison(error: BaseException) -> dict[str, Any] | None:
    """The variables of the call that raised the error, which its traceback still holds."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "assert_close" and frame.f_globals.get("__name__") in COMPARERS:
            return dict(frame.f_locals)
    return None


def folder_for(config: pytest.Config) -> Path | None:
    is_in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    folder: str | None = config.getoption("cuscope_dir") or (FOLDER_IN_CI if is_in_ci else None)
    return None if folder is None else Path(config.invocation_params.dir, folder)


def _report(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if not (item.config.getoption("cuscope") or item.config.getoption("cuscope_dir")) or not report.failed:
        return
    if call.excinfo is None or (arguments := arguments_of_comparison(call.excinfo.value)) is None:
        return
    try:
        from cuscope._failures import present

        said = present(item.nodeid, arguments, str(call.excinfo.value), folder_for(item.config))
    except Exception as error:  # Whatever goes wrong here, the test's own failure is still reported.
        said = f"not shown: {error}"
    report.sections.append(("cuscope", said))


pytest_runtest_makereport = pytest.hookimpl(hookwrapper=True)(_report)
