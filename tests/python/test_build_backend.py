"""Which CUDA compiler a build takes."""

import importlib.util
from pathlib import Path

import pytest

pytest.importorskip("scikit_build_core")
spec = importlib.util.spec_from_file_location("backend", Path(__file__).parents[2] / "python" / "build_backend.py")
backend = importlib.util.module_from_spec(spec)
spec.loader.exec_module(backend)


@pytest.fixture
def nvcc(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDACXX", str(program := tmp_path / "nvcc"))
    monkeypatch.delenv("CUSCOPE_USE_CUDA", raising=False)

    def install(version):
        program.write_text(f"#!/bin/sh\necho 'Cuda compilation tools, release {version}, V{version}.1'")
        program.chmod(0o755)

    return install


@pytest.mark.parametrize(
    ("installed", "driver", "limit"), [(None, (13, 2), "<13.3"), (None, None, "<13.1"), ("11.8", (13, 0), "<13.1")]
)
def test_without_a_fit_compiler_one_no_newer_than_the_driver_is_fetched(nvcc, installed, driver, limit):
    if installed:
        nvcc(installed)
    [requirement] = backend.cuda_requirements(driver)
    assert requirement.startswith("cuda-toolkit[") and requirement.endswith(limit)


def test_an_installed_compiler_is_used_if_the_driver_runs_its_output(nvcc):
    nvcc("12.8")
    assert backend.cuda_requirements((12, 4)) == backend.cuda_requirements((13, 0)) == []


def test_a_module_without_cuda_must_be_asked_for(nvcc, monkeypatch):
    nvcc("13.0")
    with pytest.raises(SystemExit, match="needs nvcc 12.*CUSCOPE_USE_CUDA=OFF"):
        backend.cuda_requirements((12, 4))
    monkeypatch.setenv("CUSCOPE_USE_CUDA", "OFF")
    assert backend.cuda_requirements((12, 4)) == []
