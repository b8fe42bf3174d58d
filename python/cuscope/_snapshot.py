import base64
import html
from os import PathLike
from pathlib import Path
from typing import Any

from . import _native

LEAST_LONG_SIDE = 320
LONGEST_SIDE = 960
LEAST_SHORT_SIDE = 48


def _readable_size(width: int, height: int) -> tuple[int, int]:
    """A small picture is enlarged by a whole factor, a large one is reduced, and a thin one is stretched."""
    longer = max(width, height)
    scale = min(-(-LEAST_LONG_SIDE // longer), LONGEST_SIDE / longer)
    return max(round(width * scale), LEAST_SHORT_SIDE), max(round(height * scale), LEAST_SHORT_SIDE)


def _image(pixels: _native.Pixels, width: int, height: int, style: str) -> str:
    source = "data:image/png;base64," + base64.b64encode(pixels.png).decode()
    return f'<img src="{source}" width="{width}" height="{height}" style="height: {height}px; {style}">'


class Snapshot:
    """8-bit RGBA pixels. Jupyter shows them inline, and `numpy.asarray` gives them the shape (height, width, 4)."""

    def __init__(self, figure: _native.Figure) -> None:
        self._figure = figure
        self._pixels = figure.pixels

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
        return self._pixels.png

    def _repr_html_(self) -> str:
        width, height = _readable_size(*self.size)
        rendering = "pixelated" if width >= self.size[0] or height > self.size[1] else "auto"
        parts = [_image(self._pixels, width, height, f"image-rendering: {rendering}; max-width: 100%")]
        if (bar := self._figure.bar) is not None:
            parts.append(f"{bar.ends[0]} {_image(bar.colours, 192, 12, 'vertical-align: middle')} {bar.ends[1]}")
        parts.append(html.escape(self._figure.caption))
        return "".join(f"<div>{part}</div>" for part in parts)

    def __repr__(self) -> str:
        return "<cuscope.Snapshot {}x{}>".format(*self.size)
