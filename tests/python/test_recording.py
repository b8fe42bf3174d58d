"""Recordings, as cuscope and other programs read them."""

import json
import random
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageSequence
import pytest
from processes import VIEWER, eventually, finish, run, start, viewers

RELEASED = Path(__file__).with_name("recording_format_1")


def cuscope(*arguments, status=0):
    done = subprocess.run([VIEWER, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def info(folder, *flags):
    """By the names that the program gave."""
    lines = map(json.loads, cuscope(folder, "--info", *flags).stdout.splitlines())
    return {line["name"].partition(":")[2]: line for line in lines}


def index_of(folder):
    texts = [text for path in sorted(folder.glob("*.cuscope.jsonl")) for text in path.read_text().split("\n")[:-1]]
    return [json.loads(text) for text in texts if text]


def frames_in(folder):
    """By the format's own library."""
    safetensors = pytest.importorskip("safetensors.numpy")
    lines = [line for line in index_of(folder) if "file" in line]
    files = {name: safetensors.load_file(folder / name) for name in {line["file"] for line in lines}}
    return [(line["name"], line["step"], files[line["file"]][line["key"]]) for line in lines]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "runs" / "первый"


def test_every_frame_is_recorded_in_stream_order_with_no_viewer(folder, library):
    script = """
        with library.own_stream():
            array = library.array(np.zeros((3, 5), np.float32))
            for step in range(300):
                cuscope.show((array := library.stamp(array, step)).T[::2], "field", step=10 * step)
    """
    assert run(script, library, CUSCOPE_RECORD=str(folder)) == ("", [])
    assert viewers() == []
    frames = [(name, step, values.tolist()) for name, step, values in frames_in(folder)]
    assert frames == [("field", 10 * step, [[step] * 3] * 3) for step in range(300)]
    last, earlier = info(folder)["field"], info(folder, "--step", 1234)["field"]
    assert (last["step"], last["steps"], last["max"]) == (2990, 300, [299])
    assert (earlier["step"], earlier["max"]) == (1230, [123])


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u8", "f2", "f8", "c8", "c16"])
def test_any_type_and_rank_comes_back(folder, dtype):
    script = f"""
        cuscope.record({str(folder)!r})
        values = (np.arange(48) % 7 * (1 + 2j if {dtype!r} in ("c8", "c16") else 1)).astype({dtype!r})
        cuscope.show({{"tensor": values.reshape(2, 1, 3, 1, 2, 1, 2, 2), "scalar": values[5]}}, "all")
        print(cuscope.flush())
    """
    assert run(script) == ("True", [])
    expected = {"?": 1, "c8": [5, 10], "c16": [5, 10]}.get(dtype, 5)
    assert (
        info(folder, "--part", "*tensor", "--element", "0,0,0,0,1,0,0,1")["all:tensor"]["elements"][0]["value"]
        == expected
    )
    assert info(folder, "--part", "*scalar", "--element", "()")["all:scalar"]["elements"][0]["value"] == expected
    assert np.ravel(frames_in(folder)[1][2]).tolist() == np.ravel(expected).tolist()


def test_options_labels_and_odd_names_come_back(folder, tmp_path):
    script = f"""
        image, ids = np.arange(12, dtype="f4").reshape(3, 4), np.eye(3, 4, dtype="u1")
        options = dict(range=(2, 9), colormap="magma", labels=ids, axes="hw")
        cuscope.show(image, 'a "b"/../\\n%s', **options)
        cuscope.snapshot(image, **options).save({str(tmp_path / "expected.png")!r})
    """
    run(script, CUSCOPE_RECORD=str(folder))
    assert list(info(folder)) == ['a "b"/../\n%s']
    cuscope(folder, "--output", tmp_path / "recorded.png")
    assert np.array_equal(*(PIL.Image.open(tmp_path / f"{name}.png") for name in ("expected", "recorded")))


def test_two_recordings_are_compared_name_by_name_at_a_step(tmp_path):
    for name, wrong in (("good", 0), ("bad", 1)):
        script = f"for i in range(5): cuscope.show({{'x': np.full(3, i + {wrong} * (i > 2)), 'y': np.ones(2)}}, 'a')"
        run(script, CUSCOPE_RECORD=str(tmp_path / name))
    compare = (tmp_path / "bad", "--reference", tmp_path / "good", "--fail-above", 0, "--step")
    cuscope(*compare, 2)
    assert "a:x" in cuscope(*compare, 3, status=1).stderr


def test_a_run_of_frames_is_written_as_numbered_files(folder, tmp_path):
    run("for i in range(4): cuscope.show(np.full((2, 2), i), 'a', step=4 * i)", CUSCOPE_RECORD=str(folder))
    cuscope(folder, "--step", 4, "--output", tmp_path / "a{}-{step}.npy")
    written = {path.name: np.load(path)[0, 0] for path in tmp_path.glob("*.npy")}
    assert written == {"a{}-04.npy": 1, "a{}-08.npy": 2, "a{}-12.npy": 3}


def test_a_run_of_frames_is_written_as_an_animation(folder, tmp_path):
    frames = np.random.default_rng(1).integers(256, size=(4, 300, 400, 3), dtype="u1")
    np.save(tmp_path / "frames.npy", frames)
    script = f"for frame in np.load({str(tmp_path / 'frames.npy')!r}): cuscope.show(frame, 'a')"
    run(script, CUSCOPE_RECORD=str(folder))
    cuscope(folder, "--step", 1, "--output", path := tmp_path / "run.apng")
    with PIL.Image.open(path) as animation:
        assert animation.info["duration"] == 40
        assert np.array_equal(
            [np.asarray(frame)[..., :3] for frame in PIL.ImageSequence.Iterator(animation)], frames[1:]
        )
    assert "needs a recording" in cuscope(tmp_path / "frames.npy", "--output", path, status=2).stderr


def test_an_animation_has_room_for_its_widest_legend(folder, tmp_path):
    script = """
        for name in ("cat", "a cat with a very long name", "dog"):
            cuscope.show(np.zeros((64, 64), "u1"), "a", boxes=np.array([[8.0, 8, 40, 40]]), classes=np.array([0]),
                         names=[name])
    """
    run(script, CUSCOPE_RECORD=str(folder))
    cuscope(folder, "--step", 0, "--annotate", "--output", tmp_path / "{step}.png")
    figures = [np.asarray(PIL.Image.open(tmp_path / f"{step}.png"))[..., :3] for step in range(3)]
    assert figures[0].shape[1] < figures[1].shape[1]
    # Each has its legend, whose square has the one bright colour beside the picture's grey and the box's outline.
    squares = [(np.ptp(figure[:, 512:], axis=-1) > 60).sum() for figure in figures]
    assert min(squares) == max(squares) > 100
    cuscope(folder, "--step", 0, "--annotate", "--output", path := tmp_path / "run.apng")
    with PIL.Image.open(path) as animation:
        for frame, figure in zip(PIL.ImageSequence.Iterator(animation), figures, strict=True):
            assert frame.width == figures[1].shape[1]
            assert np.array_equal(np.asarray(frame)[:, : figure.shape[1], :3], figure)


def test_a_cloud_with_no_points_is_sent_and_recorded_with_its_boxes(folder, tmp_path, listen, library):
    viewer = listen()
    script = """
        box = library.array(np.array([[0, 0, 0, 1, 1, 1, 0.5]], "f4"))
        cuscope.show(library.array(np.zeros((0, 3), "f4")), "lidar", boxes=box, style={"boxes.color": "red"})
        print(cuscope.flush())
    """
    assert run(script, library, CUSCOPE_RECORD=str(folder)) == ("True", [])
    viewer.wait_for(name="lidar", shape=[0, 3])
    cuscope(folder, "--output", path := tmp_path / "lidar.png")
    assert (np.asarray(PIL.Image.open(path))[..., :3] == (255, 0, 0)).all(-1).any()


def test_a_recording_that_is_killed_at_any_point_opens(tmp_path):
    script = """
        for step in range(10**9):
            cuscope.show(np.full(1 + step * 7919 % 200_000, step, "i4"), "a")
            if step == 0: print(cuscope.flush())
            time.sleep(0.001)
    """
    for number, delay in enumerate(random.Random(1).sample(range(600), 12)):
        program = start(script, CUSCOPE_RECORD=str(folder := tmp_path / str(number)))
        assert program.stdout.readline() == "True\n"
        time.sleep(delay / 1000)
        program.kill()
        program.wait()
        frames, last = frames_in(folder), info(folder)["a"]
        assert all((values == step).all() for _, step, values in frames)
        assert (last["steps"], last["min"]) == (len(frames), [frames[-1][1]])
        shutil.rmtree(folder)


def test_an_index_that_is_cut_anywhere_gives_its_whole_lines(tmp_path):
    shutil.copytree(RELEASED, folder := tmp_path / "copy")
    [index] = folder.glob("*.jsonl")
    text = index.read_bytes()
    for length in range(text.index(b'"loss"') + 200, len(text), 97):
        index.write_bytes(text[:length])
        whole = [line for line in index_of(folder) if line.get("name") == "loss"]
        assert info(folder, "--part", "loss")["loss"]["steps"] == len(whole)


@pytest.mark.parametrize(
    ("setup", "limit", "why"),
    [
        ("", "1e5", "limit of 100000 bytes"),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))", "", "too large"),
    ],
)
def test_a_limit_or_a_full_disk_stops_the_recording_and_not_the_program(folder, setup, limit, why):
    script = f"""
        import resource, signal
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        for step in range(20):
            cuscope.show(np.zeros(1000 * (step + 1), "f4"), "a")
            {setup}
            done = cuscope.flush()
        print(done)
    """
    printed, [warning] = run(script, CUSCOPE_RECORD=str(folder), CUSCOPE_RECORD_LIMIT=limit)
    assert printed == "False" and why in warning
    assert why in cuscope(folder, "--info").stderr
    assert info(folder)["a"]["steps"] == (6 if limit else 7)
    assert not list(folder.glob("*.part"))


def test_a_folder_that_cannot_be_made_is_one_warning(tmp_path):
    (tmp_path / "file").touch()
    _, warnings = run("for _ in range(3): cuscope.show(np.ones(3))", CUSCOPE_RECORD=str(tmp_path / "file" / "run"))
    assert len([warning for warning in warnings if "not recorded: cannot write" in warning]) == 1


def test_ranks_and_forked_children_share_a_folder(folder):
    script = """
        cuscope.show(np.full(2, int(os.environ["RANK"])), "a")
        if os.fork() == 0:
            cuscope.show(np.ones(2), "child")
            os._exit(0 if cuscope.flush() else 1)
        assert os.wait()[1] == 0
    """
    for program in [start(script, CUSCOPE_RECORD=str(folder), RANK=str(rank)) for rank in (0, 1)]:
        finish(program)
    found = {name: (line["rank"], line["max"]) for name, line in info(folder).items()}
    assert found == {"a": (0, [0]), "a (rank 1)": (1, [1]), "child": (0, [1]), "child (rank 1)": (1, [1])}


def test_a_program_records_for_a_while_and_a_listening_viewer_sees_it_all(folder, listen):
    viewer = listen()
    script = f"""
        for step, where in enumerate([None, {str(folder)!r}, None]):
            cuscope.record(where)
            cuscope.show(np.full(2, step), "a", step=step)
            assert cuscope.flush()
    """
    assert run(script) == ("", [])
    viewer.wait_for(step=2, steps=3)
    assert [step for _, step, _ in frames_in(folder)] == [1]


def test_a_second_recording_goes_on_counting_and_hides_nothing(folder, library):
    script = f"""
        for part in range(3):
            cuscope.record({str(folder)!r})
            for value in (2 * part, 2 * part + 1):
                cuscope.show(library.array(np.full(3, value)), "a")
    """
    assert run(script, library) == ("", [])
    found = {name: (line["step"], line["steps"], line["max"]) for name, line in info(folder).items()}
    assert found == {"a": (1, 2, [1]), "a (2)": (3, 2, [3]), "a (3)": (5, 2, [5])}


def test_a_limit_keeps_the_frames_that_fit(folder):
    run(
        "for _ in range(50): cuscope.show(np.ones(1000, 'f4'), 'a')",
        CUSCOPE_RECORD=str(folder),
        CUSCOPE_RECORD_LIMIT="1e5",
    )
    assert 20 <= info(folder)["a"]["steps"] <= 25


def test_a_large_broadcast_is_written_in_order(folder):
    run("cuscope.show(np.broadcast_to(np.arange(9001, dtype='u2')[:, None], (9001, 4001)))", CUSCOPE_RECORD=str(folder))
    [(_, _, values)] = frames_in(folder)
    assert values.shape == (9001, 4001) and (values.T == np.arange(9001)).all()


def test_a_run_that_ended_early_fails_a_comparison(tmp_path):
    for steps in (2, 9):
        run(f"for _ in range({steps}): cuscope.show(np.ones(2), 'a')", CUSCOPE_RECORD=str(tmp_path / str(steps)))
    done = cuscope(tmp_path / "2", "--reference", tmp_path / "9", "--fail-above", 0, status=1)
    assert "its step 1 is compared with step 8" in done.stderr


@pytest.mark.parametrize(
    "text", ['{"version":' + "[" * 30_000 + "]" * 30_000 + "}\n", "\0" * 10**6], ids=["deep", "long"]
)
def test_a_bad_index_is_named_and_the_others_open(tmp_path, text):
    shutil.copytree(RELEASED, folder := tmp_path / "copy")
    (folder / "0.cuscope.jsonl").write_text(text)
    assert "0.cuscope.jsonl" in cuscope(folder, "--info").stderr and len(info(folder)) == 4


def test_a_viewer_records_what_it_takes(folder, listen, library):
    listen("--record", folder)
    run("for i in range(3): cuscope.show(library.array(np.full(4, i)), 'a', step=5 * i); cuscope.flush()", library)
    eventually(lambda: len(frames_in(folder)) == 3)
    assert [(step, values[0]) for _, step, values in frames_in(folder)] == [(0, 0), (5, 1), (10, 2)]


def test_a_recording_is_followed_while_it_grows(folder, serve):
    from served import Client

    script = "cuscope.show(np.ones(2), 'a'); print(cuscope.flush()); input(); cuscope.show(np.ones(2), 'b')"
    program = start(script, CUSCOPE_RECORD=str(folder))
    assert program.stdout.readline() == "True\n"
    client = Client(serve(folder).url)
    client.until_title("первый:a")
    print(file=program.stdin, flush=True)
    finish(program)

    def second_is_listed():
        client.input(type="key", chord="2")
        return any(frame["screen"]["title"].startswith("первый:b") for frame in client.until_silent())

    eventually(second_is_listed)
    client.close()


def test_a_recording_of_format_1_opens_whole():
    at_10 = info(RELEASED, "--step", 10)
    assert {name: (line["shape"], line["type"], line["axes"], line["steps"]) for name, line in at_10.items()} == {
        "loss": ([], "f64", "", 3),
        "image": ([2, 3], "f32", "hw", 3),
        "spectrum": ([2], "c64", "w", 3),
        "cloud": ([2, 3], "f32", "pc", 3),
    }
    assert (at_10["loss"]["mean"], at_10["image"]["max"], at_10["image"]["spacing"]) == ([0.5], [15], [2, 3])
    assert info(RELEASED)["image"]["nan"] == 1
    assert info(RELEASED, "--part", "spectrum", "--element", 1)["spectrum"]["elements"][0]["value"] == [3, 20]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda index, data: index.write_text(index.read_text().replace('"version":1', '"version":2')),
            "newer cuscope",
        ),
        (lambda index, data: index.write_text("notes\n"), "not the index of a recording"),
        (lambda index, data: data.unlink(), "missing"),
        (lambda index, data: data.write_bytes(data.read_bytes()[:-9]), "cut short"),
        (lambda index, data: index.write_text(index.read_text().replace('"file":"', '"file":"../')), "damaged"),
        (lambda index, data: index.write_text(index.read_text().replace('"step":', '"step":4e30,"was":')), "damaged"),
        (
            lambda index, data: index.write_text(index.read_text().replace('"key"', '"rank":4294967296,"key"')),
            "damaged",
        ),
    ],
)
def test_damage_is_named(tmp_path, damage, message):
    shutil.copytree(RELEASED, folder := tmp_path / "copy")
    damage(*folder.glob("*.jsonl"), max(folder.glob("*.safetensors")))
    assert message in cuscope(folder, "--info", status=2).stderr


def test_bad_steps_are_refused(tmp_path):
    import cuscope as module

    for step in (-1, 2**53, 1.5):
        with pytest.raises(ValueError, match="step"):
            module.show(np.ones(2), step=step)
    np.save(tmp_path / "a.npy", np.ones(2))
    assert "needs a recording" in cuscope(tmp_path / "a.npy", "--step", 1, "--info", status=2).stderr
