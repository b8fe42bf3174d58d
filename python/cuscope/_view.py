from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _native, _options, _sources
from ._options import SourceOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class View:
    """The viewer as the output of a notebook's cell. `cuscope.view` makes one."""

    def __init__(self, array: object, name: str, options: Mapping[str, Any]) -> None:
        self._name = _options.text("name", name)
        self._options = options
        self._output = None
        if _native.is_disabled():
            return
        from ._notebook import notebook

        sources = _sources.checked(self._name, array, options)
        self._notebook = notebook()
        self._output = self._notebook.open(sources[0])
        self._send(sources)

    def show(self, array: object, *, reference: object = None, **options: Unpack[SourceOptions]) -> None:
        """Replaces the array, as `cuscope.show` does. The keywords that made the view hold unless given again."""
        given = {**self._options, **_sources.with_reference(options, reference)}
        self._send(_sources.checked(self._name, array, given) if self._output else [])

    def close(self) -> None:
        """Frees the view's memory, and leaves its still picture in the notebook."""
        if self._output is not None and self._output.is_open:
            self._output.close()

    def _send(self, sources: list[_native.Source]) -> None:
        if self._output is None:
            return
        if not self._output.is_open:
            return warnings.warn("cuscope: not shown: this view has been closed", stacklevel=3)
        for source in sources:
            source.show(self._output.socket)
        self._notebook.note_change(self._output)

    def _ipython_display_(self) -> None:
        if self._output is not None:
            self._output.display()
