"""The command `cuscope`, and what it watches."""

from __future__ import annotations

import gdb

from . import memory, viewer
from .expression import array_for

MOST_BYTES = 4 << 30

# The arguments of each watch, and why it could not be shown at the last stop.
watches: dict[str, str] = {}


def show(arguments: str, is_asked_for: bool = True) -> str:
    """Gives what was shown. Any trouble is a GdbError, which gdb prints as one line."""
    try:
        name, array = array_for(arguments)
        if min(array.shape, default=1) == 0:
            raise gdb.GdbError(f"{name} is {array}, which is empty")
        if min(array.shape, default=1) < 0 or array.size() > MOST_BYTES:
            raise gdb.GdbError(f"{name} is {array}, which is negative or above 4 GiB: has it been constructed yet?")
        viewer.show(name, array, memory.read(array.data, array.size()), is_asked_for)
    except Exception as error:  # A user's row of CONTAINERS may raise anything.
        raise gdb.GdbError(str(error) or type(error).__name__) from None
    return f"{name} {array}"


def show_watches(_: object) -> None:
    for arguments, last_trouble in watches.items():
        try:
            show(arguments, is_asked_for=False)
            watches[arguments] = ""
        except gdb.GdbError as trouble:
            if str(trouble) != last_trouble:
                gdb.write(f"cuscope: {arguments} is not shown here: {trouble}\n")
            watches[arguments] = str(trouble)


class Cuscope(gdb.Command):  # type: ignore[misc]
    """Show a pointer, an array or a container in cuscope's viewer.

    Usage: cuscope EXPR [WxH[xD][,CHANNELS][:TYPE]]
           cuscope watch EXPR [SHAPE]    shows it now, and at every stop
           cuscope watch                 lists what is watched
           cuscope unwatch [EXPR]        ends one watch, or all

    A pointer needs a shape, whose lengths may be expressions: cuscope d_c (n)x(m)
    Under cuda-gdb it may point to device memory, and inside a kernel to shared memory."""

    def invoke(self, arguments: str, from_terminal: bool) -> None:
        self.dont_repeat()
        word, _, rest = (part.strip() for part in arguments.strip().partition(" "))
        if not word:
            gdb.execute("help cuscope")
        elif word == "watch" and not rest:
            gdb.write("".join(f"{each}\n" for each in watches) or "Nothing is watched.\n")
        elif word == "watch":
            watches[rest] = ""
            self._show_watch(rest)
        elif word == "unwatch":
            self._unwatch(rest)
        else:
            gdb.write(f"cuscope: {show(arguments.strip())}\n")

    @staticmethod
    def _show_watch(arguments: str) -> None:
        try:
            gdb.write(f"cuscope: {show(arguments)}, and again at every stop\n")
        except gdb.GdbError as trouble:
            watches[arguments] = str(trouble)
            gdb.write(f"cuscope: {arguments} is watched, but is not shown here: {trouble}\n")

    @staticmethod
    def _unwatch(expression: str) -> None:
        ended = [each for each in watches if not expression or f"{each} ".startswith(f"{expression} ")]
        if expression and not ended:
            raise gdb.GdbError(f"{expression} is not watched")
        for each in ended:
            del watches[each]


Cuscope("cuscope", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
gdb.events.stop.connect(show_watches)
