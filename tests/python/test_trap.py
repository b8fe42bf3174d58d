"""The trap, from each library's arrays to a viewer in another process."""

import signal

import cuscope
import pytest
from processes import forward, run, start

PLANT = """
    good = np.arange(24, dtype="f4").reshape(4, 6)
    bad = np.where(good == 15, np.nan, good)
    good, bad = library.array(good), library.array(bad)
    for step in range(300):
        cuscope.show(good, "first", trap=True)
        cuscope.show({"key": bad if step in (170, 200) else good}, "second", trap=True)
"""
SAID = "cuscope: the first NaN or infinity is in second:key, at step 170 and index (2, 3)"


@pytest.mark.parametrize("route", ["shared", "socket"])
def test_a_nan_that_lasts_one_call_is_found(listen, socket_path, library, route):
    viewer = listen("--element", "2,3", "--live-rate", "2")
    path = forward(socket_path + "2", socket_path) if route == "socket" else socket_path
    # An exit waits only 2 s for the socket, which a busy machine may exceed.
    ending = "    print(cuscope.first_nonfinite())\n" + ("    cuscope.flush(60)" if route == "socket" else "")
    printed, warnings = run(PLANT + ending, library, CUSCOPE_SOCKET=path)
    assert (printed, warnings) == ("NonFinite(name='second:key', step=170, index=(2, 3))", [SAID])
    frame = viewer.wait_for(trapped=[2, 3])
    assert (frame["name"], frame["step"], frame["elements"][0]["value"], frame["nan"]) == ("second:key", 170, "nan", 1)


def test_the_frame_outlives_a_program_that_is_killed_while_the_viewer_is_stopped(listen, library):
    viewer = listen()
    viewer.process.send_signal(signal.SIGSTOP)
    program = start(PLANT + "    cuscope.first_nonfinite()\n    os.kill(os.getpid(), 9)", library)
    assert program.wait() == -9
    viewer.process.send_signal(signal.SIGCONT)
    assert viewer.wait_for(trapped=[2, 3])["step"] == 170


def test_a_viewer_that_comes_later_gets_the_frame(listen, library):
    first = listen()
    script = """
        cuscope.show(library.array([1, np.inf]), "a", trap=True)
        print(cuscope.flush())
        for _ in range(1200):
            cuscope.show(library.array([1.0, 2.0]), "a", trap=True)
            time.sleep(0.05)
    """
    program = start(script, library)
    assert program.stdout.readline() == "True\n"
    first.close()
    assert listen().wait_for(trapped=[1])["step"] == 0
    program.kill()


def test_the_served_viewer_goes_to_the_frame(serve):
    served = pytest.importorskip("served")
    page = served.Client(serve().url)
    run("for step in range(50): cuscope.show(np.full((8, 8), np.nan if step == 20 else 1), 'a', trap=True)")
    page.until_title("trapped a")


def test_the_trap_is_set_again_on_request(listen):
    listen()
    script = """
        print(cuscope.first_nonfinite())
        cuscope.show([-np.inf, 0], "mask", trap=True, allow_minus_infinity=True)
        cuscope.show([np.nan, 0], "unchecked")
        print(cuscope.first_nonfinite())
        for name in "ab":
            cuscope.show(np.nan, name, trap=True)
            cuscope.show(np.nan, "later", trap=True)
            print(*cuscope.first_nonfinite(reset=True))
    """
    assert run(script)[0].splitlines() == ["None", "None", "a 0 ()", "b 0 ()"]


def test_bad_options_are_refused():
    with pytest.raises(ValueError, match="trap is True or False"):
        cuscope.show([1.0], trap="nan")
    with pytest.raises(ValueError, match="needs the trap"):
        cuscope.show([1.0], allow_minus_infinity=True)
