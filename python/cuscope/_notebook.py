"""The views of this process, if it is the kernel of a notebook."""

from __future__ import annotations

import functools
import importlib.util
import itertools
import os
import sys
import tempfile
import threading
import time
import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._relay import Frame, Relay

if TYPE_CHECKING:
    from ._widget import Output

MOST_VIEWS = 32

# The native client of a socket lives as long as the process, so the same paths are used in turn.
SOCKETS = 2 * MOST_VIEWS

SECONDS_FOR_STILLS = 3.0


class Run(NamedTuple):
    """One run of one cell. Not every front end names its cells."""

    cell: str | None
    request: str | None

    def replaces(self, other: Run) -> bool:
        return self.cell is not None and self.cell == other.cell and self.request != other.request


class Notebook:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._process = os.getpid()
        self._folder = tempfile.TemporaryDirectory(prefix="cuscope-")
        self._sockets = itertools.cycle(os.path.join(self._folder.name, str(i)) for i in range(SOCKETS))
        self._numbers = itertools.count(1)
        self._relay: Relay | None = None
        self._outputs: dict[int, tuple[Output, Run]] = {}
        self._lock = threading.RLock()

        self._changed: set[Output] = set()  # By the cell that is running.
        self._usual: tuple[Output, Run] | None = None  # Where `show` goes.
        self._has_looked = False
        shell.events.register("post_run_cell", self._end_cell)

    def open(self, first: _native.Source) -> Output:
        """It closes the views that an earlier run of this cell made, and the oldest if there are too many."""
        with self._lock:
            run = self._run()
            others = [entry for entry in self._outputs.values() if entry[0].is_open and entry != self._usual]
            for age, (output, made_by) in enumerate(reversed(others), 1):
                if run.replaces(made_by) or age >= MOST_VIEWS:
                    output.close()
            used = {output.socket for output, _ in self._outputs.values() if output.is_open}
            return self._open_at(next(path for path in self._sockets if path not in used), first)

    def prepare_for_show(self, first: _native.Source) -> None:
        """At the first `show` of each cell, sees to it that there is a viewer, and that it is on the page."""
        if self._has_looked or os.getpid() != self._process:
            return
        with self._lock:
            self._has_looked = True
            run = self._run()
            if self._usual is not None and self._usual[0].is_open:
                output, shown_by = self._usual
            elif _native.has_viewer():
                return
            else:
                # Processes that the kernel starts find the same viewer.
                socket = os.environ.setdefault("CUSCOPE_SOCKET", os.path.join(self._folder.name, "show"))
                output, shown_by = self._open_at(socket, first), run
            if run.replaces(shown_by) or not output.is_on_page:
                output.display()
                self._usual = (output, run)
            self.note_change(output)

    def note_change(self, output: Output) -> None:
        if output not in self._changed:
            self._changed.add(output)
            output.draw_until_heard()

    def _open_at(self, socket: str, first: _native.Source) -> Output:
        from ._widget import Output

        if self._relay is None or not self._relay.is_running:
            self._relay = Relay(first.device, self._deliver, self._close_all)
        number = next(self._numbers)
        output = Output(self._relay, number, socket)
        still_open = {key: entry for key, entry in self._outputs.items() if entry[0].is_open}
        self._outputs = {**still_open, number: (output, self._run())}
        output.open()
        return output

    def _run(self) -> Run:
        request = self._shell.get_parent() or {}
        return Run(request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id"))

    def _deliver(self, number: int, frame: Frame) -> None:
        if (entry := self._outputs.get(number)) is not None and entry[0].is_open:
            entry[0].hear_viewer(frame)

    def _close_all(self) -> None:
        for output, _ in self._outputs.values():
            output.close()

    def _end_cell(self, _result: object) -> None:
        """A notebook that runs with no browser is saved straight after its last cell, so its stills cannot wait."""
        self._has_looked = False
        changed, self._changed = self._changed, set()
        for output in changed:
            output.wait_for_start()
        deadline = time.monotonic() + SECONDS_FOR_STILLS
        for output in changed:
            socket = "" if self._usual is not None and output is self._usual[0] else output.socket
            if output.is_open and _native.flush(round(1000 * max(deadline - time.monotonic(), 0)), socket):
                output.renew_still(max(deadline - time.monotonic(), 0))


def _shell() -> Any:
    """None outside a kernel."""
    shell = sys.modules["IPython"].get_ipython() if "ipykernel" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


@functools.cache
def notebook() -> Notebook:
    if sys.platform != "linux":
        raise RuntimeError("a view in a notebook works on Linux only")
    if (shell := _shell()) is None:
        raise RuntimeError("view is for a cell of a notebook: elsewhere, use show or snapshot")
    if importlib.util.find_spec("anywidget") is None:
        raise ImportError("view needs anywidget: pip install anywidget, and reload the notebook's page")
    return Notebook(shell)


@functools.cache
def _shows_in_cells() -> bool:
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return False
    return _shell() is not None and importlib.util.find_spec("anywidget") is not None


def prepare_for_show(first: _native.Source) -> None:
    """With no display and no viewer, a notebook's first `show` puts one in its cell."""
    try:
        if _shows_in_cells():
            notebook().prepare_for_show(first)
    except (OSError, RuntimeError) as error:
        warnings.warn(f"cuscope: {error}", stacklevel=5)
