"""Real gdb on a host program and on its core file, and cuda-gdb where there is a GPU."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from processes import VIEWER, eventually
from safetensors import deserialize
from tutorials import PACKAGE, has_gpu

PROGRAMS = Path(__file__).parent / "programs"
PLAIN_SCRIPT = PACKAGE / "lib" / "cuscope-gdb" / "no-python.gdb"
NUMBERS = np.arange(60, dtype="f4")
TO_STOP = ["break stop", "run", "up"]
pytestmark = pytest.mark.skipif(not PLAIN_SCRIPT.exists(), reason="the module was not installed by pip")
needs_gdb = pytest.mark.skipif(not shutil.which("gdb"), reason="there is no gdb")

ON_THE_HOST = {
    "pointer nxxny": NUMBERS[:12].reshape(3, 4),
    "pointer + 5 (nx - 2) x image.height x 0x2": NUMBERS[5:17].reshape(2, 3, 2),
    "(void*) pointer 5x2,3:f32": NUMBERS[:30].reshape(2, 5, 3),
    "vector": NUMBERS,
    "reference 6x10": NUMBERS.reshape(10, 6),
    "&vector 6x10:f32": NUMBERS.reshape(10, 6),
    "span": NUMBERS[2:7],
    "bytes": NUMBERS.astype("u1"),
    "rows": NUMBERS[:6].reshape(2, 3).astype("i2"),
    "complex": np.array([[0, 1, 2], [3, 4, 5 - 1j]]),
    "colours 5x3": NUMBERS.reshape(3, 5, 4).astype("u1"),
    "crop": NUMBERS.reshape(5, 12)[1:4, 1:5],
    "bgr": NUMBERS.reshape(4, 5, 3)[..., ::-1].astype("u1"),
    "pitched": NUMBERS.reshape(6, 10)[:3, :4],
    "byColumns": NUMBERS[:12].reshape(4, 3).T,
    "&byRows": NUMBERS[:12].reshape(3, 4),
    "image": NUMBERS[:12].reshape(3, 4),
}
OWN_CONTAINER = (
    "python import cuscope_gdb; cuscope_gdb.CONTAINERS['Image'] = "
    "lambda image: cuscope_gdb.Array(image['texels'], [image['height'], image['width']])"
)


def debug(*arguments, commands, debugger="gdb", script=None, **environment):
    script = script or subprocess.check_output([VIEWER, "--gdb-script"], text=True).strip()
    flags = [part for command in commands for part in ("-ex", command)]
    done = subprocess.run(
        [debugger, "-nx", "-batch", "-x", script, *flags, *arguments],
        env=os.environ | {"PATH": f"{PACKAGE}{os.pathsep}{os.environ['PATH']}"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
    )
    assert "Traceback" not in done.stdout and "Python Exception" not in done.stdout, done.stdout
    return done.stdout


def shown(folder, *arguments, commands, **options):
    """The arrays that a session shows, in order. They are recorded, and the safetensors library reads them back."""
    said = debug(*arguments, commands=commands, CUSCOPE_RECORD=str(folder / "shown"), **options)
    lines = [json.loads(line) for index in folder.glob("shown/*.jsonl") for line in index.read_text().splitlines()]
    types = {"F32": "f4", "F16": "f2", "BF16": "bfloat16", "U8": "u1", "I16": "i2", "I64": "i8", "F64": "f8"}
    arrays = []
    for line in sorted((line for line in lines if "file" in line), key=lambda line: line["time"]):
        tensor = dict(deserialize((folder / "shown" / line["file"]).read_bytes()))[line["key"]]
        arrays.append(np.frombuffer(tensor["data"], types[tensor["dtype"]]).reshape(tensor["shape"]))
    return arrays, said


def check(found, expected):
    arrays, said = found
    assert len(arrays) == len(expected), said
    for array, (command, wanted) in zip(arrays, expected.items(), strict=True):
        # A recording has the two halves of a complex number as a last axis.
        wanted = np.stack([wanted.real, wanted.imag], -1) if np.iscomplexobj(wanted) else wanted
        np.testing.assert_array_equal(array, wanted, strict=True, err_msg=command)


def commands_for(expected):
    return [f"cuscope {arguments}" for arguments in expected]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if not Path("/usr/include/opencv4").exists() or not Path("/usr/include/eigen3").exists():
        pytest.skip("there is no OpenCV or no Eigen")
    path = tmp_path_factory.mktemp("debugged") / "program"
    includes = ["-isystem/usr/include/opencv4", "-isystem/usr/include/eigen3"]
    subprocess.run(
        ["g++", "-std=c++20", "-g", *includes, PROGRAMS / "debugged.cpp", "-lopencv_core", "-o", path], check=True
    )
    return path


@needs_gdb
@pytest.mark.parametrize("is_core", [False, True], ids=["running", "core"])
def test_gdb_shows_pointers_arrays_and_containers(program, tmp_path, is_core):
    core = [tmp_path / "core"] if is_core else []
    if is_core:
        debug(program, commands=[*TO_STOP, f"gcore {core[0]}"])
    commands = [*(["up"] if is_core else TO_STOP), OWN_CONTAINER, *commands_for(ON_THE_HOST)]
    check(shown(tmp_path, program, *core, commands=commands), ON_THE_HOST)


@needs_gdb
def test_a_watch_gives_the_viewer_a_step_at_every_stop(listen, program):
    viewer = listen()
    line = 1 + (PROGRAMS / "debugged.cpp").read_text().splitlines().index("        vector[0] += 60;")
    commands = ["cuscope watch vector", f"break {line}", "run", "continue", "cuscope unwatch", "continue", "continue"]
    assert "exited normally" in debug(program, commands=commands)
    eventually(lambda: len(viewer.frames) >= 2)
    assert [(frame["step"], frame["mean"]) for frame in viewer.frames] == [(0, [29.5]), (1, [30.5])]


@needs_gdb
def test_what_cannot_be_shown_is_a_message_and_the_program_is_unchanged(listen, program):
    listen()
    refusals = {
        "(float*) 8 4x4": "Cannot access memory",
        "(float*) 0 4x4": "the pointer is null",
        "reserved 4x4:f32": "device memory needs cuda-gdb",
        "reserved 4x4": "the elements are void",
        "pointer": "needs a shape",
        "pointer 4xq": 'No symbol "q"',
        "absent 4x4": 'No symbol "absent"',
        "pointer 4x4:float": "float is not an element type",
        "pointer 100000x100000": "above 4 GiB",
        "pointer 0x0": "empty",
        "vector 8x8": "smaller than (8, 8) f32",
        "byColumns 4x3": "in an order of its own",
        "&image 2": "not all numbers of one type",
        "{1, 2, 3}": "has no address",
        "nx": "no pointer, array or known container",
        "pointer (nextCall())x2": "may-call-functions is off",
        "pointer (nx = 5)": "would change the program",
    }
    commands = [part for arguments in refusals for part in ("echo \\n#", f"cuscope {arguments}")]
    said = debug(program, commands=[*TO_STOP, *commands, "delete", "continue"])
    for (arguments, message), answer in zip(refusals.items(), said.split("\n#")[-len(refusals) :], strict=True):
        assert message in answer, arguments
    assert "exited normally" in said


@needs_gdb
def test_a_gdb_without_python_dumps_and_sends(listen, program, tmp_path):
    viewer = listen("--element", "1,2")
    debug(program, commands=[*TO_STOP, "cuscope pointer+1 nx ny f32"], script=PLAIN_SCRIPT, HOME=str(tmp_path))
    assert viewer.wait_for(shape=[3, 4])["elements"][0]["value"] == 7
    assert not list(tmp_path.glob(".cuscope*"))


@needs_gdb
@pytest.mark.parametrize("library", ["torch"], indirect=True)
def test_gdb_shows_a_tensor_of_libtorch(library, tmp_path):
    root = Path(library.torch.__file__).parent
    flags = [
        "-std=c++20",
        "-g",
        "-femit-class-debug-always",
        f"-I{root}/include",
        f"-L{root}/lib",
        f"-Wl,-rpath,{root}/lib",
    ]
    subprocess.run(["g++", PROGRAMS / "debugged_torch.cpp", *flags, "-ltorch_cpu", "-lc10"], cwd=tmp_path, check=True)
    expected = {
        "turned": NUMBERS.reshape(5, 12)[1:].T.astype(ml_dtypes.bfloat16),
        "deep": np.arange(64).reshape([2] * 6).swapaxes(0, 5),
    }
    commands = ["set auto-solib-add off", *TO_STOP, *commands_for(expected), "cuscope undefined"]
    check(found := shown(tmp_path, tmp_path / "a.out", commands=commands), expected)
    assert "the tensor is undefined" in found[1]


@pytest.fixture(scope="module")
def cuda_program(tmp_path_factory):
    if not (shutil.which("cuda-gdb") and has_gpu()):
        pytest.skip("there is no GPU, or no cuda-gdb")
    path = tmp_path_factory.mktemp("debugged") / "program"
    subprocess.run(["nvcc", "-g", "-G", "-arch=native", PROGRAMS / "debugged.cu", "-o", path], check=True)
    return path


def breakpoint_at(comment):
    [line] = (i for i, text in enumerate((PROGRAMS / "debugged.cu").read_text().splitlines(), 1) if comment in text)
    return f"tbreak debugged.cu:{line}"


def test_cuda_gdb_shows_device_memory_inside_a_kernel_and_from_the_host(cuda_program, tmp_path):
    lanes = NUMBERS[:32]
    in_kernel = {
        "tile": lanes.reshape(4, 8),
        "sized 16x2": 100 + lanes.reshape(2, 16),
        "out (blockDim.x)": 100 + lanes,
        "halves 32": (lanes / 2).astype("f2"),
    }
    in_function = {"any 4x8": lanes.reshape(8, 4)}
    on_host = {
        "pointer 8x4": 2 * lanes.reshape(4, 8),
        "vector": 2 * lanes,
        "bfloats": (lanes / 4).astype(ml_dtypes.bfloat16),
        "points 10": 2 * lanes[:30].reshape(10, 3),
        "colours 8x4": (2 * lanes).view("u1").reshape(4, 8, 4),
        "onHost": 32 * (lanes == 0).astype("f4"),
    }
    commands = [breakpoint_at("In the kernel"), breakpoint_at("In a function"), "run", *commands_for(in_kernel)]
    commands += [
        "continue",
        *commands_for(in_function),
        "delete",
        "break stop",
        "continue",
        "up",
        *commands_for(on_host),
    ]
    commands += ["cuscope pointer 10000x10000", "continue"]
    found = shown(tmp_path, cuda_program, commands=commands, debugger="cuda-gdb")
    check(found, in_kernel | in_function | on_host)
    assert "the shape may be too large" in found[1] and "exited normally" in found[1], found[1]


def test_a_cuda_gdb_without_python_shows_device_memory(listen, cuda_program, tmp_path):
    viewer = listen("--element", "1,2")
    commands = [breakpoint_at("In the kernel"), "run", "cuscope &tile[0][0] 8 4 f32", "cuscope out 16 2 f32"]
    commands += ["delete", "break stop", "continue", "up", "cuscope-device pointer 4 8 f32"]
    debugger = "cuda-gdb-minimal" if shutil.which("cuda-gdb-minimal") else "cuda-gdb"
    said = debug(cuda_program, commands=commands, debugger=debugger, script=PLAIN_SCRIPT, HOME=str(tmp_path))
    assert "rror" not in said, said
    found = [viewer.wait_for(step=step)["elements"][0]["value"] for step in (1, 2, 3)]
    assert found == [10, 118, 12], said
