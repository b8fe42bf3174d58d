"""The viewer and the programs that talk to it, each in a process of its own."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import cuscope

VIEWER = str(Path(cuscope.__file__).with_name("cuscope"))


def eventually(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_listening():
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(os.environ["CUSCOPE_SOCKET"]) == 0


def viewers():
    """The process ids of the viewers that have this test's socket, whoever started them."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_viewer = (process / "exe").samefile(VIEWER)
            if is_viewer and os.fsencode(os.environ["CUSCOPE_SOCKET"]) in (process / "environ").read_bytes():
                found.append(int(process.name))
    return found


class Listener:
    """`cuscope --listen --info`. Its `frames` grow as they come."""

    def __init__(self, *flags):
        command = [VIEWER, "--listen", "--info", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.frames = []
        threading.Thread(target=self._read, daemon=True).start()
        eventually(is_listening)

    def _read(self):
        for line in self.process.stdout:
            if line.endswith("\n"):
                self.frames.append(json.loads(line))

    def wait_for(self, **expected):
        return eventually(lambda: [frame for frame in self.frames if expected.items() <= frame.items()])[-1]

    def close(self):
        """Gives what it wrote to standard error."""
        self.process.kill()
        self.process.wait()
        return self.process.stderr.read()


def start(script, library=None, **environment):
    """Runs a script that has `cuscope`, `np`, `os`, `sys`, `time` and any `library`."""
    head = "import cuscope, numpy as np, os, sys, time\n"
    if library is not None:
        head += f"from libraries import LIBRARIES\nlibrary = LIBRARIES[{library.name!r}]()\n"
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-u", "-c", head + textwrap.dedent(script)],
        env=os.environ | {"PYTHONPATH": path} | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(program):
    """Gives what a program that ends well has printed, and its warnings."""
    out, err = program.communicate(timeout=240)
    assert program.returncode == 0, err
    return out.strip(), [line for line in err.splitlines() if line.startswith("cuscope:")]


def run(script, library=None, **environment):
    return finish(start(script, library, **environment))


def forward(path, to):
    """Passes bytes both ways and drops descriptors, as `ssh -R` does."""
    server = socket.socket(socket.AF_UNIX)
    server.bind(path)
    server.listen()

    def pump(source, sink):
        with contextlib.suppress(ConnectionError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
        source.shutdown(socket.SHUT_RD)
        sink.shutdown(socket.SHUT_WR)

    def accept():
        near, far = server.accept()[0], socket.socket(socket.AF_UNIX)
        far.connect(to)
        threading.Thread(target=pump, args=(far, near), daemon=True).start()
        pump(near, far)

    threading.Thread(target=accept, daemon=True).start()
    return path
