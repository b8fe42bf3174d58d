"""Programs that show, and a viewer that reports each frame it takes."""

import contextlib
import os
import signal
import socket
import stat
import time

import pytest
from processes import eventually, finish, forward, is_listening, run, start

STREAM_FOR_EVER = """
    with library.own_stream():
        array = library.array(np.zeros((256, 256), np.int32))
        for stamp in range(1, 10**9):
            cuscope.show(array := library.stamp(array, stamp), "stream")
            if os.path.exists(os.environ["CUSCOPE_SOCKET"] + ".stop"):
                break
    print(cuscope.flush(), stamp)
"""


def assert_whole_and_in_order(frames):
    assert [frame for frame in frames if frame["min"] != frame["max"]] == []
    stamps = [frame["min"][0] for frame in frames]
    assert stamps == sorted(set(stamps))


@pytest.fixture(params=["mapped", "forwarded"])
def route(request, socket_path):
    """The environment of a program on this machine, or of one that reaches the viewer through a tunnel."""
    return {"CUSCOPE_SOCKET": forward(socket_path + "2", socket_path)} if request.param == "forwarded" else {}


def test_a_script_that_shows_once_and_exits(listen, library, route):
    viewer = listen("--at", "2,1")
    assert run("cuscope.show(library.array(np.arange(48.0).reshape(6, 8))[:, 1::2][:4])", library, **route) == ("", [])
    assert viewer.wait_for(name="<string>:4", size=[4, 4])["probes"][0]["value"] == [13]


@pytest.mark.parametrize("rate", ["10000", "5"], ids=["keeping-up", "lapped"])
def test_no_frame_is_torn(listen, library, socket_path, rate):
    viewer = listen("--live-rate", rate)
    program = start(STREAM_FOR_EVER, library)
    wanted = 10 if rate == "5" else 10_000 if library.name.endswith("-gpu") else 300
    eventually(lambda: len(viewer.frames) >= wanted and viewer.frames[-1]["max"][0] > 10_000, 240)
    open(socket_path + ".stop", "w").close()
    flushed, last = finish(program)[0].split()
    assert flushed == "True"
    viewer.wait_for(max=[int(last)])
    assert_whole_and_in_order(viewer.frames)


def test_a_program_that_stops_straight_after_its_first_call(listen, library):
    viewer = listen()
    viewer.process.send_signal(signal.SIGSTOP)
    script = "cuscope.show(library.array(np.full((9, 9), 7.0)), 'last'); os.kill(os.getpid(), 19)"
    program = start(script, library)
    os.waitpid(program.pid, os.WUNTRACED)
    viewer.process.send_signal(signal.SIGCONT)
    viewer.wait_for(name="last", max=[7])
    program.kill()


def test_frames_outlive_a_program_that_a_stopped_viewer_never_held_up(listen, library):
    viewer = listen()
    viewer.process.send_signal(signal.SIGSTOP)
    script = """
        array = library.array(np.zeros((64, 64), np.int32))
        for stamp in range(2000):
            cuscope.show(array := library.stamp(array, stamp), "stream")
        print(cuscope.flush(0.1))
    """
    assert run(script, library) == ("False", [])
    viewer.process.send_signal(signal.SIGCONT)
    viewer.wait_for(min=[1999], max=[1999])


def test_the_viewer_goes_on_when_a_program_is_killed(listen, library):
    viewer = listen()
    program = start(STREAM_FOR_EVER, library)
    eventually(lambda: len(viewer.frames) > 5)
    program.kill()
    program.wait()
    run("cuscope.show(np.full((2, 2), 10**9), 'stream')")
    viewer.wait_for(max=[10**9])
    assert_whole_and_in_order([frame for frame in viewer.frames if frame["size"] == [256, 256]])
    assert viewer.close() == ""


def test_a_program_goes_on_when_the_viewer_is_killed_and_finds_the_next(listen, library, socket_path):
    viewer = listen()
    program = start(STREAM_FOR_EVER, library)
    eventually(lambda: len(viewer.frames) > 5)
    viewer.close()
    successor = listen()
    eventually(lambda: len(successor.frames) > 5)
    open(socket_path + ".stop", "w").close()
    out, warnings = finish(program)
    assert out.startswith("True") and "the viewer has closed" in warnings[0]
    assert_whole_and_in_order(viewer.frames + successor.frames)


def test_a_viewer_that_closes_with_every_frame_causes_no_warning(listen):
    viewer = listen()
    program = start("cuscope.show(np.ones(3), 'a'); print(cuscope.flush()); input(); time.sleep(0.5)")
    assert program.stdout.readline() == "True\n"
    viewer.close()
    print(file=program.stdin, flush=True)
    assert finish(program) == ("", [])


def test_shape_and_type_change_between_calls(listen, route):
    viewer = listen()
    script = """
        for shape, dtype in zip([(3, 50, 60), (0, 3), (900, 900), (9, 8, 7), (20, 3)], "f4 f4 u1 i2 f8".split()):
            cuscope.show(np.ones(shape, dtype), "x")
            assert cuscope.flush()
    """
    run(script, **route)
    viewer.wait_for(size=[20])
    assert [(frame["kind"], frame["size"], frame["type"]) for frame in viewer.frames] == [
        ("image", [60, 50], "f32"),
        ("points", [0], "f32"),
        ("image", [900, 900], "u8"),
        ("volume", [7, 8, 9], "i16"),
        ("points", [20], "f64"),
    ]


def test_options_reach_the_viewer(listen, route):
    viewer = listen()
    script = """
        cuscope.show(np.ones((3, 8, 9)), "volume", kind="volume", spacing=(0.5, 0.5, 3))
        cuscope.show(np.full((5, 5), 2000, "u2"), "depth", intrinsics=(10, 20, 0, 0), color=np.ones((5, 5, 3)))
        cuscope.flush(60)
    """
    run(script, **route)
    viewer.wait_for(name="volume", size=[9, 8, 3], spacing=[0.5, 0.5, 3])
    assert viewer.wait_for(name="depth", kind="points")["max"] == pytest.approx([0.8, 0.4, 2])


def test_a_name_is_only_text(listen):
    viewer = listen()
    name = '%s%n {0} "$(touch x)" ../ü\n\x1b[2J'
    run(f"cuscope.show(np.ones((2, 2)), {name!r})")
    viewer.wait_for(name=name)


def test_a_name_that_is_not_utf8_is_escaped(listen):
    viewer = listen()
    script = """
        name = os.fsdecode(b"caf\\xe9")
        cuscope.show({name: 1}, name)
        exec(compile("cuscope.show(2)", name + ".py", "exec"))
    """
    assert run(script) == ("", [])
    viewer.wait_for(name=r"caf\udce9:caf\udce9", max=[1])
    viewer.wait_for(name=r"caf\udce9.py:1", max=[2])


def test_forked_children_connect_for_themselves(listen):
    viewer = listen()
    script = """
        cuscope.show(np.ones((2, 2)), "parent")
        for child in range(3):
            if os.fork() == 0:
                cuscope.show(np.full((2, 2), child), f"child {child}")
                os._exit(0) if child else sys.exit()
        assert [os.wait()[1] for _ in range(3)] == [0, 0, 0]
        cuscope.show(np.full((2, 2), 9), "parent")
    """
    assert run(script) == ("", [])
    for name, value in [("child 0", 0), ("child 1", 1), ("child 2", 2), ("parent", 9)]:
        viewer.wait_for(name=name, max=[value])


def test_a_disabled_show_starts_no_viewer():
    script = "cuscope.show(np.ones((2, 2))); print(cuscope.flush(), cuscope.url())"
    assert run(script, CUSCOPE_DISABLE="1") == ("False None", [])
    assert not is_listening()


def test_a_viewer_that_cannot_start_says_why():
    out, warnings = run("cuscope.show(np.ones((2, 2))); print(cuscope.flush())", DISPLAY=":4321")
    assert out == "False" and "cannot open a window" in warnings[0]


def test_a_file_at_the_place_of_the_socket_is_left_alone(socket_path):
    with open(socket_path, "w") as file:
        file.write("precious")
    assert "cannot listen" in run("cuscope.show(np.ones((2, 2)))", DISPLAY=":4321")[1][0]
    assert open(socket_path).read() == "precious"


def test_a_frame_past_the_size_limit_is_skipped_and_the_program_goes_on(listen, route):
    viewer = listen("--size-limit", "1000")
    script = """
        for side in (1000, 2):
            cuscope.show(np.ones((side, side)))
            print(cuscope.flush())
    """
    out, [warning] = run(script, **route)
    assert out.split() == ["False", "True"] and "--size-limit" in warning
    viewer.wait_for(size=[2, 2])


def test_a_tunnel_to_nowhere_is_not_tried_on_every_call(socket_path):
    with socket.socket(socket.AF_UNIX) as tunnel:
        tunnel.bind(socket_path)
        tunnel.listen()
        tunnel.settimeout(0.05)
        program, attempts = start("for _ in range(100): cuscope.show(np.ones((2, 2))); time.sleep(0.01)"), 0
        while program.poll() is None:
            with contextlib.suppress(TimeoutError):
                tunnel.accept()[0].close()
                attempts += 1
    assert 1 <= attempts <= 5


def test_only_the_user_can_reach_the_socket(listen, socket_path):
    listen()
    assert stat.S_IMODE(os.stat(socket_path).st_mode) == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_another_user_is_turned_away_even_from_an_open_socket(listen, socket_path):
    viewer = listen()
    os.chmod(os.path.dirname(socket_path), 0o755)
    os.chmod(socket_path, 0o666)
    assert run("a = np.ones((2, 2)); os.setuid(65534); cuscope.show(a, 'other'); print(cuscope.flush())")[0] == "False"
    time.sleep(0.2)
    assert viewer.frames == [] and is_listening()
