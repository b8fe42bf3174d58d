"""`show` under `torch.compile`: an operator with a side effect, which shows its tensors each time the graph runs.

An operator takes only tensors, numbers and text. So a call is taken apart into those as it is traced, and put together
again as it runs. This module is imported only while PyTorch compiles.
"""

import ast
import functools
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import torch
from torch._higher_order_ops import effects

from . import _native, _options, _sources
from ._containers import children_of
from ._torch import local_part

PACKAGE = os.path.join(os.path.dirname(__file__), "")
TRACER = os.path.join(os.path.dirname(torch.__file__), "_dynamo", "")
DEEPEST = 32
Function = TypeVar("Function", bound=Callable[..., Any])


def _run_while_tracing(function: Function) -> Function:
    marked: Function = torch.compiler.assume_constant_result(function)
    return marked


def trace_show(array: object, name: object, options: Mapping[str, Any]) -> bool:
    """False if the call is not being traced after all, as when another thread is the one that compiles."""
    if _is_exporting():
        return True
    if not torch.compiler.is_dynamo_compiling():
        return False
    if _is_disabled():
        return True
    if (caller := _traced_caller()) is None:
        _show_untraced(array, name, options)
        return True
    name = caller if name is None else name
    operands: dict[str, list[Any]] = {"tensor": [], "int": [], "float": []}
    call = _spelled(_take_apart([name, array, options], operands, 0))
    # With no tensor, PyTorch would not see the operator as one to trace.
    torch.ops.cuscope.show(operands["tensor"] or [torch.empty(0)], operands["int"], operands["float"], call)
    return True


@_run_while_tracing
def _is_disabled() -> bool:
    return _native.is_disabled()


@_run_while_tracing
def _is_exporting() -> bool:
    """An exported program must run without cuscope."""
    return hasattr(torch.compiler, "is_exporting") and bool(torch.compiler.is_exporting())


@_run_while_tracing
def _traced_caller() -> str | None:
    """None if tracing began at `show` itself, because PyTorch has given up on the function that calls it."""
    for frame in reversed(torch._guards.TracingContext.extract_stack()):
        if not frame.filename.startswith(PACKAGE):
            return _options.default_name(frame.filename, frame.lineno)
    return None


def _show_at_once(array: object, name: object, options: Mapping[str, Any]) -> None:
    if name is None:
        caller = sys._getframe()
        while caller.f_back is not None and caller.f_code.co_filename.startswith((PACKAGE, TRACER)):
            caller = caller.f_back
        name = _options.default_name(caller.f_code.co_filename, caller.f_lineno)
    _sources.show(_options.text("name", name), array, options)


_show_untraced = torch.compiler.disable(_show_at_once)


@_run_while_tracing
def _spelled(plan: object) -> str:
    return repr(plan)


def _take_apart(value: Any, operands: dict[str, list[Any]], depth: int) -> tuple[str, Any]:
    """A plan of the value, as nested tuples of constants. What may differ between runs is added to `operands`."""
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, numpy.ndarray):
        value = torch.as_tensor(value)
    if isinstance(value, torch.Tensor):
        operands["tensor"].append(local_part(value).detach())
        return "tensor", len(operands["tensor"]) - 1
    if isinstance(value, (bool, str, complex)):
        return "constant", value
    if isinstance(value, (int, float)):
        kind = "int" if isinstance(value, int) else "float"
        operands[kind].append(value)
        return kind, len(operands[kind]) - 1
    if not isinstance(value, (list, tuple, Mapping)):
        return "constant", None
    # Not every PyTorch can trace a test of two containers' identity.
    if depth > DEEPEST:
        raise ValueError("a container that holds itself cannot be shown in a compiled function")
    if type(value) in (list, tuple):
        return "list", tuple([_take_apart(child, operands, depth + 1) for child in value])
    return "dict", tuple([(str(key), _take_apart(child, operands, depth + 1)) for key, child in children_of(value)])


def _put_together(plan: tuple[str, Any], operands: dict[str, list[Any]]) -> Any:
    kind, content = plan
    if kind == "list":
        return [_put_together(child, operands) for child in content]
    if kind == "dict":
        return {key: _put_together(child, operands) for key, child in content}
    return content if kind == "constant" else operands[kind][content]


_plan_of = functools.lru_cache(maxsize=4096)(ast.literal_eval)


def _run(tensors: list[torch.Tensor], integers: list[int], floats: list[float], call: str) -> None:
    if not _native.is_disabled():
        name, array, options = _put_together(_plan_of(call), {"tensor": tensors, "int": integers, "float": floats})
        _sources.show(_options.text("name", name), array, options)


_library = torch.library.Library("cuscope", "DEF")
_library.define("show(Tensor[] tensors, SymInt[] integers, float[] floats, str call) -> ()")
_library.impl("show", _run, "CompositeExplicitAutograd")
_library.impl("show", lambda *operands: None, "Meta")
# Without an effect, an operator that returns nothing is dead code.
effects._register_effectful_op(torch.ops.cuscope.show.default, effects._EffectType.ORDERED)
