"""The code of the tutorials, taken from their pages."""

import re
import subprocess
from pathlib import Path

import cuscope

DOCS = Path(__file__).parents[2] / "docs"
PACKAGE = Path(cuscope.__file__).parent


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / f"tutorial-{page}.md").read_text())


def has_gpu():
    said = subprocess.run([PACKAGE / "cuscope", "--doctor"], capture_output=True, text=True).stdout
    return "compute capability" in said


def build_ripples(folder, is_fixed, on_gpu):
    """Gives the program. Without a GPU, a loop on the host runs the kernel's threads."""
    [project], [source], [fix] = (blocks("cuda", language) for language in ("cmake", "cuda", "diff"))
    if is_fixed:
        source = source.replace(*(line[1:] for line in fix.splitlines()))
    name = "ripples.cu"
    if not on_gpu:
        source = re.sub(r"(\w+)<<<(.*)>>>\(", r"launchOnHost(\2, \1, ", source)
        source = f'#include "{DOCS.parent}/tests/manual/cuda_on_host.hpp"\n{source}'
        name = "ripples.cpp"
        project = project.replace(" CUDA", "").replace("ripples.cu", name)
    folder.mkdir(exist_ok=True)
    (folder / "CMakeLists.txt").write_text(project)
    (folder / name).write_text(source)
    subprocess.run(["cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={PACKAGE}"], cwd=folder, check=True)
    subprocess.run(["cmake", "--build", "build"], cwd=folder, check=True)
    return folder / "build" / "ripples"
