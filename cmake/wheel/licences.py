"""Copies into an unpacked wheel the licences of all that it bundles. usage: licences.py CACHE CONTENTS"""

import importlib.metadata
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

# Of conda-forge's packages, those whose headers or static libraries are compiled in.
COMPILED_IN = ["asio", "cli11", "cuda-cccl_linux-64", "cuda-cudart-static_linux-64", "fast_float", "glm"]
COMPILED_IN += ["libboost-headers", "nlohmann_json"]

# Debian's packages that give the font and the GL loader, and the texts that Debian's own files refer to.
DEBIAN_PACKAGES = ["fonts-roboto-unhinted", "python3-glad"]
COMMON_LICENCES = ["Apache-2.0", "LGPL-2.1"]


def conda_packages(cache: Path, libraries: Path) -> list[dict[str, Any]]:
    packages = [json.loads(path.read_text()) for path in sorted(cache.glob("[tg]*/conda-meta/*.json"))]
    owners = {file: package for package in packages for file in package["files"]}
    # auditwheel has put a hash into each library's name.
    files = {"lib/" + re.sub(r"-[0-9a-f]{8}\.", ".", path.name) for path in libraries.iterdir()}
    names = {owners[file]["name"] for file in files if not (cache / "prefix" / file).exists()}
    by_name = {package["name"]: package for package in packages}
    return [by_name[name] for name in sorted(names.union(COMPILED_IN))]


def main(cache: Path, contents: Path) -> None:
    folder = next(contents.glob("*.dist-info")) / "licenses"
    origins = []
    for package in conda_packages(cache, contents / "cuscope.libs"):
        shutil.copytree(Path(package["extracted_package_dir"], "info/licenses"), folder / package["name"])
        origins.append(f"{package['name']} {package['version']} ({package['license']}), from conda-forge")
    for description in sorted(cache.glob("sources/*.dsc")):
        name, version = description.stem.split("_")
        shutil.copy(cache / "sources" / name / "debian/copyright", folder / name)
        origins.append(f"{name} {version}, from Debian")
    for name in DEBIAN_PACKAGES:
        shutil.copy(f"/usr/share/doc/{name}/copyright", folder / name)
        origins.append(f"{name}, from Debian")
    shutil.copy(cache / "tools/share/doc/libjpeg-turbo/README.ijg", folder / "libjpeg-turbo")
    nanobind = {file.name: file for file in importlib.metadata.files("nanobind") or []}
    (folder / "nanobind").write_text(nanobind["LICENSE"].read_text())
    (folder / "robin_map").write_text(nanobind["robin_map.h"].read_text().partition("#ifndef")[0])
    origins.append(f"nanobind {importlib.metadata.version('nanobind')} and its robin_map, from PyPI")
    for name in COMMON_LICENCES:
        shutil.copy(f"/usr/share/common-licenses/{name}", folder)
    heading = "cuscope bundles the following. Each has its source code where it came from.\n\n"
    (folder / "BUNDLED").write_text(heading + "\n".join(origins) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
