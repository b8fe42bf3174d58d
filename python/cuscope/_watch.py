"""Hooks that show a PyTorch module's outputs, weights and gradients. It imports no PyTorch of its own."""

from __future__ import annotations

import functools
import sys
import warnings
import weakref
from collections import Counter
from collections.abc import Callable, Container, Iterator
from typing import Any

from . import _native, _options, _sources
from ._arrays import export
from ._containers import arrays_in, is_container

# A module that runs more often in a step, such as a recurrent cell, shows its further outputs under the last name.
MOST_CALLS = 16

_watches: weakref.WeakKeyDictionary[Any, Watch] = weakref.WeakKeyDictionary()


class Hook:
    """Calls a function, whose result and errors never reach the model."""

    __torch_unserializable__ = True

    def __init__(self, torch: Any, function: Callable[..., None], *arguments: object) -> None:
        self._is_compiling = torch.compiler.is_compiling
        self._function, self._arguments = function, arguments

    def __call__(self, *given: object) -> None:
        if self._is_compiling():
            return
        try:
            self._function(*self._arguments, *given)
        except Exception as error:
            _complain(str(error))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copied or saved model is not watched, and loads without cuscope."""
        # Of the standard library's functions, this is one that takes any arguments, does nothing and returns None.
        return functools.partial, (sys.audit, "cuscope.watch")


@functools.lru_cache(maxsize=256)
def _complain(reason: str) -> None:
    print(f"cuscope: watch: {reason}", file=sys.stderr)


class Step:
    """What has happened since the model was called."""

    def __init__(self, number: int, is_shown: bool, allow_minus_infinity: bool) -> None:
        self.is_shown = is_shown
        self.with_trap = _native.Options(
            step=number, trap=True, allow_minus_infinity=allow_minus_infinity, on_demand=True
        )
        self.without_trap = _native.Options(step=number, on_demand=True)
        self.begun_by: set[str] = set()
        self.calls: Counter[tuple[str, bool]] = Counter()
        self.visited_modules: set[int] = set()
        self.shown_weights: set[int] = set()
        self.shown_gradients: set[str] = set()
        self.outputs: dict[int, tuple[weakref.ref[Any], int]] = {}

    def add_output(self, tensor: Any) -> bool:
        """False if another module has returned this very tensor, and nothing has changed it since."""
        version = 0 if tensor.is_inference() else tensor._version
        before, self.outputs[id(tensor)] = self.outputs.get(id(tensor)), (weakref.ref(tensor), version)
        return before is None or before[0]() is not tensor or before[1] != version


class Watch:
    """What `cuscope.watch` returns. As a context manager, it removes itself at the end of the block.

    step: the step that the next call of the model gets. Set it to follow your own count.
    """

    def __init__(self, model: Any, globs: list[str], name: str | None, every: int, allow_minus_infinity: bool) -> None:
        torch: Any = sys.modules.get("torch")
        if torch is None or not isinstance(model, torch.nn.Module):
            raise TypeError(f"watch takes a torch.nn.Module, and not {type(model).__name__}")
        if hasattr(model, "_orig_mod"):
            warnings.warn("cuscope: what torch.compile has compiled is not watched: run it eagerly", stacklevel=3)
        while isinstance(model, torch.nn.parallel.DistributedDataParallel):
            model = model.module

        self.step = 0
        self._torch = torch
        self._name = _options.text("name", type(model).__name__ if name is None else name)
        self._every, self._allow_minus_infinity = every, allow_minus_infinity
        self._source_name = functools.cache(self._choose)
        self._current: Step | None = None
        self._awaiting_gradients: Step | None = None  # The last step that was shown, until its backward pass is over.
        self._globs = globs
        self._chosen = 0  # How many names the globs have picked.
        self._outermost: str | None = None
        self._scales_loss = False
        self._modules: dict[str, weakref.ref[Any]] = {}  # By the prefix of their names.
        self._beginners = {""}  # Those that may begin a step. In a step that is not shown, only they have hooks.
        self._handles: dict[str, tuple[Any, Any]] = {}
        self._leaf_handles: dict[str, tuple[weakref.ref[Any], Any]] = {}
        if _native.is_disabled():
            return

        if (earlier := _watches.get(model)) is not None:
            earlier.remove()
        _watches[model] = self
        for path, module in model.named_modules():
            if not isinstance(module, torch.jit.ScriptModule):
                self._modules[_options.text("name", f"{path}." if path else "")] = weakref.ref(module)
        self._keep_hooks_on(self._modules)

    def remove(self) -> None:
        """Takes all the hooks off the model."""
        self._keep_hooks_on(())
        for _, handle in self._leaf_handles.values():
            handle.remove()
        self._modules, self._leaf_handles, self._current = {}, {}, None

    def __enter__(self) -> Watch:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def _keep_hooks_on(self, prefixes: Container[str]) -> None:
        for prefix, reference in self._modules.items():
            if prefix not in prefixes:
                for handle in self._handles.pop(prefix, ()):
                    handle.remove()
            elif prefix not in self._handles and (module := reference()) is not None:
                self._handles[prefix] = (
                    module.register_forward_pre_hook(Hook(self._torch, self._before, prefix)),
                    module.register_forward_hook(Hook(self._torch, self._after, prefix)),
                )

    def _choose(self, key: str) -> str | None:
        """The name of a key's source, if the globs pick it."""
        if not any(_native.matches_glob(glob, key) for glob in self._globs):
            return None
        self._chosen += 1
        if self._chosen > _native.most_names:
            _complain(
                f"the viewer lists {_native.most_names} names of a program: choose fewer with `names`; all are checked"
            )
        return f"{self._name}.{key}"

    def _is_recomputing(self) -> bool:
        """Checkpointing runs modules again, inside the backward pass."""
        return bool(self._torch._C._current_graph_task_id() != -1)

    def _before(self, prefix: str, module: Any, inputs: object) -> None:
        if self._is_recomputing():
            return
        # A program may call parts of the model and not the whole. The next step begins when one of those comes again.
        if self._outermost in (None, prefix):
            self._outermost = prefix
            self._beginners.add(prefix)
            if self._current is None or prefix in self._current.begun_by:
                self._current = self._next_step()
            self._current.begun_by.add(prefix)
        if self._current is not None and self._current.is_shown:
            self._show_weights(self._current, prefix, module)

    def _next_step(self) -> Step:
        step = Step(self.step, self.step % self._every == 0, self._allow_minus_infinity)
        self.step += 1
        if self._current is None or self._current.is_shown != step.is_shown:
            self._keep_hooks_on(self._modules if step.is_shown else self._beginners)
        if step.is_shown:
            self._awaiting_gradients = step
        elif self._awaiting_gradients is not None and self._awaiting_gradients.shown_gradients:
            self._awaiting_gradients = None
        return step

    def _after(self, prefix: str, module: Any, inputs: object, output: object) -> None:
        is_recomputed, step = self._is_recomputing(), self._current
        if self._outermost == prefix and not is_recomputed:
            self._outermost = None
        if step is None or not step.is_shown:
            return
        has_children = bool(module._modules)
        if has_children and not is_recomputed:
            self._show_unvisited(step, prefix, module)

        step.calls[prefix, is_recomputed] += 1
        calls = min(step.calls[prefix, is_recomputed], MOST_CALLS)
        for key, tensor in self._tensors_in(f"{prefix}output" if calls == 1 else f"{prefix}output_{calls}", output):
            self._scales_loss |= tensor.dtype == self._torch.float16
            if not step.add_output(tensor) and has_children:
                continue
            if not is_recomputed:
                self._show(key, tensor, step.with_trap)
            self._await_gradient(key, tensor, step)
        if not self._chosen and (prefix == "" or self.step > 2 and self._outermost is None):
            _complain(f"names={self._globs} picks nothing so far. They are like 'fc.weight' and 'fc.output', or 'fc.*'")

    def _tensors_in(self, key: str, output: object) -> Iterator[tuple[str, Any]]:
        if isinstance(output, self._torch.Tensor):
            yield key, output
        elif is_container(output):
            for path, value in arrays_in(output):
                if isinstance(value, self._torch.Tensor):
                    yield f"{key}.{_options.text('a key', path)}", value

    def _show_weights(self, step: Step, prefix: str, module: Any) -> None:
        step.visited_modules.add(id(module))
        for name, weight in module._parameters.items():
            if weight is None or id(weight) in step.shown_weights:
                continue
            step.shown_weights.add(id(weight))
            self._show(key := prefix + name, weight, step.with_trap)
            self._await_gradient(key, weight, step)

    def _show_unvisited(self, step: Step, prefix: str, module: Any) -> None:
        """Some modules use the weights of a child that they never call."""
        for name, child in module._modules.items():
            if child is not None and id(child) not in step.visited_modules:
                self._show_weights(step, f"{prefix}{name}.", child)
                self._show_unvisited(step, f"{prefix}{name}.", child)

    def _await_gradient(self, key: str, tensor: Any, step: Step) -> None:
        if not (tensor.requires_grad and (name := self._source_name(key := f"{key}_grad"))):
            return
        _native.list_name(name)  # It gets its place in the list now, beside the tensor.
        if tensor.grad_fn is None:
            # Such a tensor outlives the step, and keeps its hook. A weight may be replaced at any step, though.
            hooked = self._leaf_handles.get(key)
            if hooked is None or hooked[0]() is not tensor:
                handle = tensor.register_hook(Hook(self._torch, self._show_leaf_gradient, key))
                self._leaf_handles[key] = weakref.ref(tensor), handle
            return

        tensor.register_hook(Hook(self._torch, self._show_gradient, key, step))
        # A view that is changed in place loses its hook. The tensor that it only reshapes does not.
        base = tensor._base
        if base is not None and base.grad_fn is not None and base.numel() == tensor.numel():
            if base.is_contiguous() and tensor.is_contiguous():
                base.register_hook(Hook(self._torch, self._show_gradient_of_base, key, step, tensor.shape))

    def _show_leaf_gradient(self, key: str, gradient: Any) -> None:
        if self._awaiting_gradients is not None:
            self._show_gradient(key, self._awaiting_gradients, gradient)

    def _show_gradient_of_base(self, key: str, step: Step, shape: Any, gradient: Any) -> None:
        if key not in step.shown_gradients and gradient is not None:
            self._show_gradient(key, step, gradient.detach().reshape(shape))

    def _show_gradient(self, key: str, step: Step, gradient: Any) -> None:
        step.shown_gradients.add(key)
        if gradient is not None and self._modules:
            # Training in float16 scales the loss until gradients overflow, and then skips that step.
            self._show(key, gradient, step.without_trap if self._scales_loss else step.with_trap)

    def _show(self, key: str, tensor: Any, options: _native.Options) -> None:
        if (name := self._source_name(key)) is None:
            return
        try:
            if not (array := export(tensor, None)).is_empty:
                _sources.send([_native.Source(name, "", array, options)])
        except ValueError as error:
            _complain(f"{name}: {error}")
