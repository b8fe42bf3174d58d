"""scikit-build-core's build back end, which also sees to it that there is a CUDA compiler that suits the driver."""

import ctypes
import importlib.metadata
import os
import re
import shutil
import subprocess
from pathlib import Path

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403

Settings = dict[str, str | list[str]] | None
Version = tuple[int, int]

OLDEST_TOOLKIT = (12, 0)
OLDEST_NVCC_ON_PYPI = (13, 0)


def driver_version() -> Version | None:
    """The newest CUDA that the driver runs."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return None
    number = ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(number))
    return (number.value // 1000, number.value % 1000 // 10) if number.value else None


def version_of(nvcc: str) -> Version:
    said = subprocess.run([nvcc, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"release (\d+)\.(\d+)", said)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def wants_cuda() -> bool:
    return os.environ.get("CUSCOPE_USE_CUDA", "ON").upper() not in ("0", "OFF", "NO", "FALSE")


def installed_nvcc(driver: Version | None) -> str | None:
    """Machine code runs on any driver of the same major version, and a build is for the GPUs that are present."""
    nvcc = shutil.which(os.environ.get("CUDACXX", "nvcc"))
    if nvcc is None or (version := version_of(nvcc)) < OLDEST_TOOLKIT or (driver and version[0] > driver[0]):
        return None
    return nvcc


def cuda_requirements(driver: Version | None) -> list[str]:
    if not wants_cuda() or installed_nvcc(driver):
        return []
    if driver and driver < OLDEST_NVCC_ON_PYPI:
        raise SystemExit(
            f"cuscope needs nvcc 12 on PATH: the driver runs CUDA up to {driver[0]}.{driver[1]}, and PyPI has nvcc only"
            " from 13.0 on. Install cuscope's wheel, which needs no compiler."
            " Or install a CUDA 12 toolkit, such as conda-forge's cuda-nvcc, or update the driver."
            " CUSCOPE_USE_CUDA=OFF builds a module for host arrays alone."
        )
    major, minor = driver or OLDEST_NVCC_ON_PYPI
    return [f"cuda-toolkit[cccl,crt,cudart,nvcc,nvvm]>={OLDEST_NVCC_ON_PYPI[0]},<{major}.{minor + 1}"]


def cuda_definitions() -> dict[str, str]:
    if not wants_cuda():
        return {"CUSCOPE_USE_CUDA": "OFF"}
    if nvcc := installed_nvcc(driver_version()):
        return {"CUSCOPE_USE_CUDA": "REQUIRED", "CUDAToolkit_NVCC_EXECUTABLE": nvcc}
    files = importlib.metadata.files("nvidia-cuda-nvcc") or []
    program = next(Path(file.locate()) for file in files if file.stem == "nvcc" and file.suffix in ("", ".exe"))
    # These packages keep their libraries where nvcc does not look, and have no link named libcudart.so.
    libraries = program.parent.parent / "lib"
    os.environ["LIBRARY_PATH"] = os.pathsep.join(filter(None, [str(libraries), os.environ.get("LIBRARY_PATH")]))
    os.environ["CUDACXX"] = str(program)
    return {
        "CUSCOPE_USE_CUDA": "REQUIRED",
        "CUDAToolkit_ROOT": str(program.parent.parent),
        "CUDA_CUDART": str(next(libraries.rglob("*cudart_static*"))),
    }


def with_cuda(settings: Settings) -> Settings:
    return {f"cmake.define.{name}": value for name, value in cuda_definitions().items()} | (settings or {})


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    return [*build.get_requires_for_build_wheel(config_settings), *cuda_requirements(driver_version())]


def get_requires_for_build_editable(config_settings: Settings = None) -> list[str]:
    return [*build.get_requires_for_build_editable(config_settings), *cuda_requirements(driver_version())]


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    return str(build.build_wheel(wheel_directory, with_cuda(config_settings), metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return str(build.build_editable(wheel_directory, with_cuda(config_settings), metadata_directory))
