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


def compile_with_flags(compiler, source, folder):
    """Gives the program."""
    script = '"$1" "$2" $("$3" --build-flags)'
    subprocess.run(["sh", "-c", script, "sh", compiler, source, PACKAGE / "cuscope"], cwd=folder, check=True)
    return folder / "a.out"


def build_product(folder, is_fixed, on_gpu):
    """Without a GPU, a loop on the host runs the kernel's threads."""
    [source], [fix] = (blocks("cuda", language) for language in ("cuda", "diff"))
    if is_fixed:
        source = source.replace(*(line[1:] for line in fix.splitlines()))
    if not on_gpu:
        source = re.sub(r"(\w+)<<<(.*)>>>\(", r"launchOnHost(\2, \1, ", source)
        source = f'#include "{DOCS.parent}/tests/manual/cuda_on_host.hpp"\n{source}'
    folder.mkdir(exist_ok=True)
    (path := folder / ("product.cu" if on_gpu else "product.cpp")).write_text(source)
    return compile_with_flags("nvcc" if on_gpu else "g++", path, folder)
