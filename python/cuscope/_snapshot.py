import tempfile
from os import PathLike
from pathlib import Path
from typing import Any

from . import _native


class Snapshot:
    """8-bit RGBA pixels. Jupyter shows them inline, and `numpy.asarray` gives them the shape (height, width, 4)."""

    def __init__(self, pixels: _native.Pixels) -> None:
        self._pixels = pixels

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._pixels.size

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a PNG file."""
        if Path(path).suffix.lower() != ".png":
            raise ValueError(f"{path} must end in .png")
        self._pixels.save(path)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        width, height = self.size
        return {"version": 3, "shape": (height, width, 4), "typestr": "|u1", "data": self._pixels.rgba}

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "snapshot.png"))
            return path.read_bytes()

    def __repr__(self) -> str:
        return "<cuscope.Snapshot {}x{}>".format(*self.size)
