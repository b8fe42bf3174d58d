from collections.abc import Sequence
from os import PathLike

version: str

class Array: ...

def from_interface(
    owner: object,
    address: int,
    code: str,
    shape: Sequence[int],
    strides: Sequence[int],
    on_device: bool,
    stream: int,
    /,
) -> Array: ...
def from_dlpack(exported: object, stream: int, needs_lease: bool) -> Array: ...

class Source:
    def __init__(
        self,
        array: Array,
        labels: Array | None = None,
        color: Array | None = None,
        kind: str | None = None,
        layout: str | None = None,
        range: Sequence[float] | None = None,
        colormap: str | None = None,
        alpha: bool | None = None,
        spacing: Sequence[float] | None = None,
        intrinsics: Sequence[float] | None = None,
        depth_scale: float | None = None,
    ) -> None: ...

def show(name: str, source: Source, /) -> None: ...
def flush(milliseconds: int, /) -> bool: ...
def is_waiting() -> bool: ...
def is_disabled() -> bool: ...
def allow_launch() -> None: ...
def prefer_viewer(program: PathLike[str], /) -> None: ...

class Pixels:
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def rgba(self) -> bytearray: ...
    def save(self, path: str | PathLike[str], /) -> None: ...

class Still:
    def __init__(self, name: str, source: Source, reference: Source | None) -> None: ...
    def snapshot(
        self,
        size: Sequence[int] | None,
        mode: str | None,
        slice: int | None,
        keys: str,
        drr: Sequence[float] | None,
        pose: Sequence[float] | None,
        hounsfield: bool,
    ) -> Pixels: ...
    def info(self, at: Sequence[Sequence[int]], /) -> str: ...
