"""The viewer process of a notebook, which draws all its views. `viewer/cli/run_notebook.cpp` is the other end."""

import json
import os
import select
import struct
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, NamedTuple

from ._program import PROGRAM


class Frame(NamedTuple):
    """What the viewer says to a page: the length of a header, the header as JSON, and the images that it places."""

    data: bytes

    @property
    def header(self) -> dict[str, Any]:
        return dict(json.loads(self.data[4 : self._images]))

    def image(self, start: int, end: int) -> bytes:
        return self.data[self._images + start : self._images + end]

    @property
    def _images(self) -> int:
        return 4 + int.from_bytes(self.data[:4], "little")


class Relay:
    """The process ends when this one does. Both callbacks run on a thread of the relay's own."""

    def __init__(self, device: int, on_frame: Callable[[int, Frame], None], on_end: Callable[[], None]) -> None:
        # In a session of its own, it does not hear the signal that interrupts the kernel.
        self._process = subprocess.Popen(
            [PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "CUSCOPE_NOTEBOOK_RELAY": "1", "CUSCOPE_PROGRAM_DEVICE": str(device)},
            start_new_session=True,
        )
        assert self._process.stdin is not None
        self._input = self._process.stdin.fileno()
        os.set_blocking(self._input, False)
        arguments = (self._process.stdout, on_frame, on_end)
        threading.Thread(target=self._read, args=arguments, name="cuscope relay", daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    def tell(self, view: int, text: str) -> None:
        """It never waits: a line is written whole, or dropped."""
        line = os.fsencode(f"{view} {text}\n")
        with suppress(BlockingIOError, BrokenPipeError):
            if len(line) <= select.PIPE_BUF:
                os.write(self._input, line)

    def _read(self, output: IO[bytes], on_frame: Callable[[int, Frame], None], on_end: Callable[[], None]) -> None:
        while len(start := output.read(8)) == 8:
            view, length = struct.unpack("<II", start)
            if len(data := output.read(length)) == length:
                on_frame(view, Frame(data))
        self._process.wait()
        on_end()
