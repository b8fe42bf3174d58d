"""Programs that are built with `--build-flags` or pkg-config, and `--send`."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from processes import VIEWER, eventually, viewers
from tutorials import PACKAGE, compile_with_flags, has_gpu

PROGRAMS = Path(__file__).parent / "programs"
pytestmark = pytest.mark.skipif(not (PACKAGE / "lib").exists(), reason="the module was not installed by pip")


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_each_kind_of_cuda_memory_is_one_call(listen, tmp_path):
    program = compile_with_flags("nvcc", PROGRAMS / "one_call.cu", tmp_path)
    if not has_gpu():
        pytest.skip("it builds, but there is no GPU to run it on")
    viewer = listen("--element", "1,2")
    subprocess.run([program], check=True)
    # Each is made of the numbers from 0 up, in the order of memory.
    expected = {"pointer": 6, "managed": 6, "pinned": 6, "thrust": 6, "mdspan": 7, "column-major": 7, "pitched": 6}
    expected |= {"array": 6, "float3": 5, "field": 8, "half": 6, "bfloat16": 6}
    assert {name: viewer.wait_for(name=name)["elements"][0]["value"] for name in expected} == expected
    assert [viewer.wait_for(name=name)["type"] for name in ("half", "bfloat16")] == ["f16", "bf16"]


def test_a_c_program_builds_with_pkg_config(listen, tmp_path):
    if not shutil.which("pkg-config"):
        pytest.skip("there is no pkg-config")
    environment = os.environ | {"PKG_CONFIG_PATH": str(PACKAGE / "lib" / "pkgconfig")}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "cuscope"], env=environment, text=True)
    subprocess.run(
        ["gcc", "-std=c99", "-Wall", "-Werror", PROGRAMS / "from_c.c", *flags.split()], cwd=tmp_path, check=True
    )
    viewer = listen("--element", "1,0")
    assert '"float" is not an element type' in subprocess.check_output([tmp_path / "a.out"], text=True)
    assert viewer.wait_for(name="by columns", shape=[2, 3])["elements"][0]["value"] == 2


def test_the_shared_library_starts_its_own_viewer():
    script = f"""if True:
        from ctypes import *
        library = CDLL({str(PACKAGE / "lib" / "libcuscope.so")!r})
        library.cuscope_show(b"one", b"abc", b"u8", 1, (c_int64 * 1)(3), None, None, None)
        exit(1 - library.cuscope_flush(30_000))
    """
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"PATH": "/usr/bin:/bin"}, check=True)
    eventually(viewers)


@pytest.mark.parametrize(("disabled", "refuses"), [("0", True), ("1", False)])
def test_the_c_call_looks_at_nothing_while_it_is_disabled(disabled, refuses):
    script = f"""if True:
        from ctypes import *
        show = CDLL({str(PACKAGE / "lib" / "libcuscope.so")!r}).cuscope_show
        show.restype = c_char_p
        print(show(b"one", b"abc", b"no type", 0, None, None, None, None))
    """
    said = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"CUSCOPE_DISABLE": disabled})
    assert (b"not an element type" in said) == refuses


def send(*arguments, contents=b""):
    done = subprocess.run([VIEWER, "--send", *arguments], input=contents, capture_output=True)
    return done.returncode, done.stderr.decode()


def test_files_and_standard_input_are_sent_to_the_running_viewer(listen, tmp_path):
    viewer = listen()
    np.savez(tmp_path / "two.npz", a=np.full((2, 3), 4.0), b=np.arange(5))
    np.save(stream := io.BytesIO(), np.full((4, 5, 6), 7, "i2"))
    assert send(tmp_path / "two.npz", "-", contents=stream.getvalue()) == (0, "")
    viewer.wait_for(name="two.npz:a", mean=[4])
    viewer.wait_for(name="two.npz:b", shape=[5])
    viewer.wait_for(name="stdin", shape=[4, 5, 6], type="i16")

    assert send("-", "--raw", "3x2:u8", "--name", "{} %s", "--step", "9", contents=bytes(range(6))) == (0, "")
    viewer.wait_for(name="{} %s", shape=[2, 3], step=9, mean=[2.5])

    status, said = send(
        tmp_path / "absent.png", PACKAGE.parent / "absent.npy", Path(__file__).parents[2] / "data" / "julia.png"
    )
    assert (status, len(said.splitlines())) == (2, 2)
    viewer.wait_for(name="julia.png", type="u8")
    assert "standard input is empty" in send("-")[1]
    assert "--size-limit" in send("-", "--size-limit", "4", contents=bytes(5))[1]
    assert "--raw calls for 6 bytes" in send("-", "--raw", "3x2:u8", contents=bytes(5))[1]
