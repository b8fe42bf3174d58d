"""Hooks that show a PyTorch module's outputs, weights and gradients. It imports no PyTorch of its own.

They run hundreds of times in a step, and once the host falls behind the GPU waits. So they make few calls.
"""

from __future__ import annotations

import functools
import re
import sys
import warnings
import weakref
from collections import OrderedDict
from collections.abc import Callable, Container
from typing import Any

from . import _native, _options, _sources
from ._arrays import export
from ._containers import arrays_in, is_container

# A module that runs more often in a step, such as a recurrent cell, shows its further outputs under the last name.
MOST_CALLS = 16

# A glob with such an end picks no weight, unless that is called like an output.
OF_OUTPUTS = re.compile(r"output(_[\d?]+)?(_grad)?$")

_watches: weakref.WeakKeyDictionary[Any, Watch] = weakref.WeakKeyDictionary()


class Hook:
    """Calls a function, whose result and errors never reach the model."""

    __slots__ = ("_arguments", "_function", "_is_compiling")
    __torch_unserializable__ = True

    def __init__(self, is_compiling: Callable[[], bool], function: Callable[..., None], *arguments: object) -> None:
        self._is_compiling, self._function, self._arguments = is_compiling, function, arguments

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


def _show(name: str, tensor: Any, options: _native.Options) -> None:
    try:
        if not (array := export(tensor)).is_empty:
            _sources.send([_native.Source(name, "", array, options)])
    except ValueError as error:
        _complain(f"{name}: {error}")


def _quicker_show(torch: Any) -> Callable[[str, Any, _native.Options], None]:
    """For tensors that PyTorch is computing with. If such a one has memory, it has all of it."""
    plain_types, shortcut = (torch.Tensor, torch.nn.Parameter), _sources.shortcut_for(torch)

    def show(name: str, tensor: Any, options: _native.Options) -> None:
        try:
            # With an offset, even a tensor with no memory has an address.
            if type(tensor) in plain_types and tensor.data_ptr() and not (tensor.storage_offset() or tensor.is_nested):
                if shortcut(name, tensor, options):
                    return
        except RuntimeError:
            pass  # The general way finds its values, or says why it cannot.
        _show(name, tensor, options)

    return show


class Step:
    """What has happened since the model was called."""

    def __init__(self, number: int, is_shown: bool, allow_minus_infinity: bool) -> None:
        self.is_shown = is_shown
        self.with_trap = _native.Options(
            step=number, trap=True, allow_minus_infinity=allow_minus_infinity, on_demand=True
        )
        self.without_trap = _native.Options(step=number, on_demand=True)
        self.begun_by: set[str] = set()
        self.calls: dict[str, int] = {}
        self.recomputed_calls: dict[str, int] = {}
        self.visited_modules: set[int] = set()
        self.shown_weights: set[int] = set()
        self.shown_gradients: set[str] = set()
        self.outputs: dict[int, tuple[weakref.ref[Any], int]] = {}

    def add_output(self, tensor: Any) -> bool:
        """False if another module has returned this very tensor, and nothing has changed it since."""
        version, key = 0 if tensor.is_inference() else tensor._version, id(tensor)
        before, self.outputs[key] = self.outputs.get(key), (weakref.ref(tensor), version)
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
        self._tensor_type, self._float16 = torch.Tensor, torch.float16
        self._is_compiling = torch.compiler.is_compiling
        # The id is -1 outside the backward pass. Inside it, checkpointing runs modules again.
        self._backward_pass_id = torch._C._current_graph_task_id
        self._show_busy = _quicker_show(torch)
        self._name = _options.text("name", type(model).__name__ if name is None else name)
        self._every, self._allow_minus_infinity = every, allow_minus_infinity
        self._source_name = functools.cache(self._choose)
        self._current: Step | None = None
        self._awaiting_gradients: Step | None = None  # The last step that was shown, until its backward pass is over.
        self._globs = globs
        self._wants_weights = not all(map(OF_OUTPUTS.search, globs)) or any(
            OF_OUTPUTS.search(path) for path, _ in model.named_parameters(remove_duplicate=False)
        )
        self._chosen = 0  # How many names the globs have picked.
        self._outermost: str | None = None
        self._scales_loss = False
        self._modules: dict[str, weakref.ref[Any]] = {}  # By the prefix of their names.
        self._beginners = {""}  # Those that may begin a step. In a step that is not shown, only they have hooks.
        self._handles: dict[str, list[Any]] = {}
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
                # Most modules have no children, and unless weights are wanted, one hook is enough.
                has_pre_hook = bool(module._modules) or self._wants_weights
                after = Hook(self._is_compiling, self._after, prefix, has_pre_hook)
                self._handles[prefix] = [module.register_forward_hook(after)]
                if has_pre_hook:
                    before = Hook(self._is_compiling, self._before, prefix)
                    self._handles[prefix].append(module.register_forward_pre_hook(before))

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

    def _before(self, prefix: str, module: Any, inputs: object) -> None:
        if self._backward_pass_id() != -1:
            return
        # A program may call parts of the model and not the whole. The next step begins when one of those comes again.
        if self._outermost in (None, prefix):
            self._outermost = prefix
            self._beginners.add(prefix)
            if self._current is None or prefix in self._current.begun_by:
                self._current = self._next_step()
            self._current.begun_by.add(prefix)
        if self._wants_weights and self._current is not None and self._current.is_shown:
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

    def _after(self, prefix: str, has_pre_hook: bool, module: Any, inputs: object, output: object) -> None:
        is_recomputed = self._backward_pass_id() != -1
        if self._outermost is None and not has_pre_hook:
            self._before(prefix, module, inputs)  # Called on its own, such a module may begin a step.
        if self._outermost == prefix and not is_recomputed:
            self._outermost = None
        if (step := self._current) is None or not step.is_shown:
            return
        has_children = bool(module._modules)
        if has_children and self._wants_weights and not is_recomputed:
            self._show_unvisited(step, prefix, module)

        counts = step.recomputed_calls if is_recomputed else step.calls
        calls = counts[prefix] = counts.get(prefix, 0) + 1
        base = f"{prefix}output" if calls == 1 else f"{prefix}output_{min(calls, MOST_CALLS)}"
        for key, tensor in [(base, output)] if isinstance(output, self._tensor_type) else self._entries(base, output):
            if tensor.dtype is self._float16:
                self._scales_loss = True
            if not step.add_output(tensor) and has_children:
                continue
            if not is_recomputed and (name := self._source_name(key)):
                self._show_busy(name, tensor, step.with_trap)
            if tensor.requires_grad and (name := self._source_name(key + "_grad")):
                self._await_gradient(name, tensor, step)
        if not self._chosen and (prefix == "" or self.step > 2 and self._outermost is None):
            _complain(f"names={self._globs} picks nothing so far. They are like 'fc.weight' and 'fc.output', or 'fc.*'")

    def _entries(self, key: str, output: object) -> list[tuple[str, Any]]:
        entries = arrays_in(output) if is_container(output) else ()
        tensors = ((path, value) for path, value in entries if isinstance(value, self._tensor_type))
        return [(f"{key}.{_options.text('a key', path)}", tensor) for path, tensor in tensors]

    def _show_weights(self, step: Step, prefix: str, module: Any) -> None:
        step.visited_modules.add(id(module))
        for key, weight in module._parameters.items():
            if weight is None or id(weight) in step.shown_weights:
                continue
            step.shown_weights.add(id(weight))
            if name := self._source_name(prefix + key):
                _show(name, weight, step.with_trap)
            if weight.requires_grad and (name := self._source_name(f"{prefix}{key}_grad")):
                self._await_gradient(name, weight, step)

    def _show_unvisited(self, step: Step, prefix: str, module: Any) -> None:
        """Some modules use the weights of a child that they never call."""
        for name, child in module._modules.items():
            if child is not None and id(child) not in step.visited_modules:
                self._show_weights(step, f"{prefix}{name}.", child)
                self._show_unvisited(step, f"{prefix}{name}.", child)

    def _await_gradient(self, name: str, tensor: Any, step: Step) -> None:
        _native.list_name(name)  # It gets its place in the list now, beside the tensor.
        if (node := tensor.grad_fn) is None:
            # Such a tensor outlives the step, and keeps its hook. A weight may be replaced at any step, though.
            hooked = self._leaf_handles.get(name)
            if hooked is None or hooked[0]() is not tensor:
                handle = tensor.register_hook(Hook(self._is_compiling, self._show_leaf_gradient, name))
                self._leaf_handles[name] = weakref.ref(tensor), handle
            return

        hook = Hook(self._is_compiling, self._show_gradient, name, step)
        if type(tensor) is self._tensor_type and tensor._backward_hooks is None:
            # As register_hook does, but for the handle, which takes longer than all the rest. Its ids count from 0.
            tensor._backward_hooks = OrderedDict({-1: hook})
            node._register_hook_dict(tensor)
        else:
            tensor.register_hook(hook)
        # A view that is changed in place loses its hook. The tensor that it only reshapes does not.
        base = tensor._base
        if base is not None and base.grad_fn is not None and base.numel() == tensor.numel():
            if base.is_contiguous() and tensor.is_contiguous():
                base.register_hook(Hook(self._is_compiling, self._show_gradient_of_base, name, step, tensor.shape))

    def _show_leaf_gradient(self, name: str, gradient: Any) -> None:
        if self._awaiting_gradients is not None:
            self._show_gradient(name, self._awaiting_gradients, gradient)

    def _show_gradient_of_base(self, name: str, step: Step, shape: Any, gradient: Any) -> None:
        if name not in step.shown_gradients and gradient is not None:
            self._show_gradient(name, step, gradient.detach().reshape(shape))

    def _show_gradient(self, name: str, step: Step, gradient: Any) -> None:
        step.shown_gradients.add(name)
        if gradient is not None and self._modules:
            # Training in float16 scales the loss until gradients overflow, and then skips that step.
            self._show_busy(name, gradient, step.without_trap if self._scales_loss else step.with_trap)
