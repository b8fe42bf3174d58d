"""The viewer that a program starts, in a real window."""

import os
import signal
import subprocess

import numpy as np
import PIL.ImageGrab
import pytest
from processes import eventually, finish, is_listening, run, start


@pytest.fixture(autouse=True)
def display(socket_path, monkeypatch):
    if not os.environ["CUSCOPE_TEST_DISPLAY"]:
        pytest.skip("there is no X display")
    monkeypatch.setenv("DISPLAY", os.environ["CUSCOPE_TEST_DISPLAY"])
    yield
    for window in windows():
        os.kill(int(xdotool("getwindowpid", window)), signal.SIGKILL)
    eventually(lambda: not windows())


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


def windows():
    return xdotool("search", "--onlyvisible", "--class", "cuscope").split()


def press(key):
    xdotool("windowfocus", "--sync", windows()[0], "key", key)


def shows(colour):
    """True if the colour fills much of the screen."""
    return (np.asarray(PIL.ImageGrab.grab())[::8, ::8, :3] == colour).all(axis=-1).mean() > 0.1


SHOW_EACH_LINE = """
    for line in sys.stdin:
        cuscope.show(library.array(np.full((8, 8, 3), eval(line), np.uint8)), "colour")
        print(cuscope.flush(60))
"""


def send(program, colour):
    print(colour, file=program.stdin, flush=True)
    return program.stdout.readline().strip()


@pytest.mark.parametrize("library", ["numpy", "torch-gpu"], indirect=True)
def test_the_first_call_starts_a_viewer_that_outlives_the_program(library):
    assert run("cuscope.show(library.array(np.full((8, 8, 3), (200, 10, 20), np.uint8)), '%s ü')", library) == ("", [])
    eventually(lambda: shows((200, 10, 20)))
    assert xdotool("getwindowname", windows()[0]) == "%s ü - cuscope"


def test_programs_that_start_at_once_share_one_viewer():
    script = "input(); cuscope.show(np.full((8, 8, 3), (10, 100, 20), np.uint8), 'same'); print(cuscope.flush(60))"
    programs = [start(script) for _ in range(4)]
    for program in programs:
        print(file=program.stdin, flush=True)
    assert [finish(program) for program in programs] == [("True", [])] * 4
    eventually(lambda: shows((10, 100, 20)))
    assert len(windows()) == 1


@pytest.mark.parametrize("library", ["numpy", "torch-gpu"], indirect=True)
def test_freezing_a_breakpoint_and_closing(library):
    run("cuscope.show(np.zeros((2, 2)), 'colour')")  # It stays closed also for a program that did not start it.
    program = start(SHOW_EACH_LINE, library)
    assert send(program, (200, 10, 20)) == "True"
    eventually(lambda: shows((200, 10, 20)))
    press("space")
    before = eventually(lambda: PIL.ImageGrab.grab())
    press("ctrl+b")
    eventually(lambda: PIL.ImageGrab.grab() != before)
    assert send(program, (10, 100, 20)) == "True"
    program.send_signal(signal.SIGSTOP)
    assert not shows((10, 100, 20))
    press("space")
    eventually(lambda: shows((10, 100, 20)))

    program.send_signal(signal.SIGCONT)
    press("q")
    eventually(lambda: not is_listening())
    assert send(program, (1, 2, 3)) == "False"
    assert "the viewer has closed" in finish(program)[1][0]
    assert not is_listening()
