"""One view of a notebook. It passes messages between the relay and its widget, and keeps a still picture beside it."""

import base64
import json
import threading
import time
import uuid
from typing import Any

import anywidget
import traitlets
from IPython.display import display, update_display

from . import _native
from ._relay import Frame, Relay

# Until the page says what room it has. The kernel hears nothing while it runs a cell, unless it has subshells.
FIRST_SIZE = {"type": "resize", "width": 960, "height": 520, "scale": 1}
HIDDEN = {**FIRST_SIZE, "width": 0, "height": 0}

SECONDS_UNTIL_REST = 1.0
SECONDS_TO_START = 20.0
LEAST_SECONDS_FOR_AN_ANSWER = 0.5
SLOWEST_ROUND_TRIP = 5.0


class Widget(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = _native.widget_module()
    _still_class = traitlets.Unicode().tag(sync=True)

    def __repr__(self) -> str:
        return "<cuscope.View>"


class Output:
    def __init__(self, relay: Relay, number: int, socket: str) -> None:
        self.socket = socket
        self.is_open = True
        self.is_on_page = False
        self._relay = relay
        self._number = number
        self._still_id = f"cuscope-{uuid.uuid4().hex}"
        self._widget = Widget(_still_class=self._still_id)
        self._widget.on_msg(self._hear_page)
        self._still: dict[str, str] = {"text/plain": ""}
        self._error: str | None = None
        self._listens = threading.Event()
        self._draws = threading.Event()  # That is later, since CUDA takes seconds to start.
        self._has_new_still = threading.Event()

        # Times of `time.monotonic`, which `_keep_time` acts on.
        self._changed = threading.Condition()
        self._last_sent = 0.0
        self._round_trip = 0.0
        self._silent_since: float | None = None
        self._answer_due: float | None = None
        self._still_due: float | None = None
        self._last_serial = 0
        self._may_have_missed_frames = False

        self._size_in_sight = FIRST_SIZE
        self._is_hidden = False
        self._is_drawn_hidden = False

    def open(self) -> None:
        """Returns once the socket listens."""
        self._relay.tell(self._number, f"open {self.socket}")
        if not self._listens.wait(SECONDS_TO_START) or self._error is not None or not self.is_open:
            self.close()
            raise RuntimeError(f"the notebook's viewer did not start: {self._error or 'it gave no answer'}")
        self._tell(FIRST_SIZE)
        threading.Thread(target=self._keep_time, name="cuscope view", daemon=True).start()

    def close(self) -> None:
        """The still picture takes the widget's place."""
        with self._changed:
            self.is_open = False
            self._changed.notify()
        self._relay.tell(self._number, "close")
        self._listens.set()
        self._draws.set()
        self._widget.close()

    def display(self) -> None:
        self.is_on_page = True
        display(self._widget)
        display(self._still, raw=True, display_id=self._still_id)

    def draw_until_heard(self) -> None:
        """While a cell runs, the kernel may not hear that a hidden view has been scrolled back into sight."""
        with self._changed:
            if self._is_hidden and self.is_on_page:
                self._is_drawn_hidden = True
                self._tell(self._size_in_sight)

    def wait_for_start(self) -> None:
        self._draws.wait(SECONDS_TO_START)
        self._draws.set()  # A viewer that hangs holds up one cell only.

    def renew_still(self, seconds: float) -> None:
        self._has_new_still.clear()
        self._tell({"type": "still"})
        self._has_new_still.wait(seconds)

    def hear_viewer(self, frame: Frame) -> None:
        header = frame.header
        if "still" in header:
            return self._keep_still(frame.image(*header["still"]))
        self._error = header.get("error")
        self._listens.set()
        if header["serial"] != 0 or self._error is not None:
            self._draws.set()
        with self._changed:
            now = time.monotonic()
            if header["serial"] != 0:
                self._last_serial, self._last_sent = header["serial"], now
                self._silent_since = self._silent_since or now
                self._answer_due = self._answer_due or now + self._patience(now)
            if header["patches"]:
                self._still_due = now + SECONDS_UNTIL_REST
            self._changed.notify()
        self._widget.send({}, [frame.data])

    def _hear_page(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if message["type"] in ("shown", "removed"):
            self.is_on_page = message["type"] == "shown"
        with self._changed:
            now, self._silent_since = time.monotonic(), None
            if message["type"] == "drawn" and message["serial"] >= self._last_serial:
                self._answer_due, self._round_trip = None, min(now - self._last_sent, SLOWEST_ROUND_TRIP)
            elif message["type"] == "drawn":
                self._answer_due = now + self._patience(now)
            needs_all = self._may_have_missed_frames or message["type"] == "shown"
            self._may_have_missed_frames = False
            if message["type"] == "resize":
                self._is_hidden = message["width"] == 0
                self._size_in_sight = self._size_in_sight if self._is_hidden else message
            elif self._is_drawn_hidden:
                self._tell(HIDDEN)
            self._is_drawn_hidden = False
        if needs_all:
            self._tell({"type": "lost", "atOnce": True})
        if message["type"] == "removed":
            self._tell(HIDDEN)
        elif message["type"] != "shown":
            self._tell(message)

    def _patience(self, now: float) -> float:
        """A page that is silent may be watching a busy kernel, or be gone. So it gets frames, but ever fewer."""
        return max(LEAST_SECONDS_FOR_AN_ANSWER, 2 * self._round_trip, 0.02 * (now - (self._silent_since or now)))

    def _keep_time(self) -> None:
        with self._changed:
            while self.is_open:
                now = time.monotonic()
                if self._answer_due is not None and now >= self._answer_due:
                    self._answer_due, self._may_have_missed_frames = None, True
                    self._tell({"type": "lost", "atOnce": False})
                if self._still_due is not None and now >= self._still_due:
                    self._still_due = None
                    self._tell({"type": "still"})
                waits = [due - now for due in (self._answer_due, self._still_due) if due is not None]
                self._changed.wait(min(waits, default=None))

    def _keep_still(self, png: bytes) -> None:
        text = base64.b64encode(png).decode()
        if text != self._still.get("image/png"):
            html = f'<img class="{self._still_id}" alt="A view of cuscope" src="data:image/png;base64,{text}">'
            self._still = {"text/html": html, "image/png": text}
            update_display(self._still, raw=True, display_id=self._still_id)
        self._has_new_still.set()

    def _tell(self, message: dict[str, Any]) -> None:
        self._relay.tell(self._number, json.dumps(message))
