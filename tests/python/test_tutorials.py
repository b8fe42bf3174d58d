"""The tutorials find the bugs that they say they find."""

import shutil
import subprocess

import pytest
from processes import eventually, run
from tutorials import PACKAGE, blocks, build_product, has_gpu

needs_package = pytest.mark.skipif(not (PACKAGE / "lib").exists(), reason="the module was not installed by pip")


@pytest.mark.parametrize("library", ["torch"], indirect=True)
def test_the_pytorch_tutorial_prints_and_shows_what_it_says(listen, library):
    viewer = listen()
    printed, warnings = run("\n".join(blocks("pytorch", "python")))
    assert (printed + "\n", len(warnings)) == ("".join(blocks("pytorch", "text")), 1)
    assert viewer.wait_for(name="Attention.softmax.output", step=30)["nan"] == 6 * 5 * 20
    viewer.wait_for(name="fixed mask", shape=[20, 20])


@needs_package
@pytest.mark.parametrize("on_gpu", [False, True], ids=["host", "gpu"])
def test_the_cuda_tutorial_misses_the_edges_until_it_is_fixed(listen, tmp_path, on_gpu):
    if on_gpu and not (has_gpu() and shutil.which("nvcc")):
        pytest.skip("there is no GPU, or no nvcc")
    viewer = listen()
    [report] = blocks("cuda", "text")
    for is_fixed in (False, True):
        printed = subprocess.check_output([build_product(tmp_path, is_fixed, on_gpu)], text=True)
        assert printed == ("right\n" if is_fixed else report)
    eventually(lambda: len(viewer.frames) == 2)
    assert [frame["difference"]["wrong"] for frame in viewer.frames] == [200 * 300 - 192 * 288, 0]


@needs_package
@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_the_cuda_tutorial_builds_with_nvcc(tmp_path):
    assert build_product(tmp_path, is_fixed=False, on_gpu=True).exists()
