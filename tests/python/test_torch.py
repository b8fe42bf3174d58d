"""PyTorch's tensors that are not plain memory, and `show` in a compiled function."""

import cuscope
import numpy as np
import pytest
from processes import run

pytestmark = [
    pytest.mark.parametrize("library", ["torch", "torch-gpu"], indirect=True),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
VALUES = np.arange(24, dtype=np.float32).reshape(4, 6)


def described(tensor):
    info = cuscope.info(tensor, axes="abhw"[-tensor.ndim :] if tensor.ndim > 1 else None)
    return info["shape"], info["max"][0], info["nan"]


def test_a_dtensor_shows_its_local_shard(library):
    script = """
        import torch, torch.distributed as dist
        from torch.distributed._functional_collectives import AsyncCollectiveTensor
        from torch.distributed.tensor import DTensor, Shard, init_device_mesh
        from torch.testing._internal.distributed.fake_pg import FakeStore
        dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=2)
        local = library.array(np.full((5, 6), 7.0)).requires_grad_()
        whole = DTensor.from_local(local, init_device_mesh(library.device, (2,)), [Shard(0)], run_check=False)
        for tensor in (whole, AsyncCollectiveTensor(local.detach())):
            info = cuscope.info(tensor)
            print(tensor.shape[0], info["shape"], info["max"])
        torch.compile(lambda x: cuscope.show(x, "x") or x + 1, fullgraph=True, backend="aot_eager")(whole)
    """
    assert run(script, library)[0].splitlines() == ["10 [5, 6] [7.0]", "5 [5, 6] [7.0]"]


def test_a_masked_tensor_has_nan_where_it_has_no_value(library):
    for values in (VALUES, VALUES.astype("i4")):
        masked = library.torch.masked.masked_tensor(library.array(values), library.array(values < 20))
        assert described(masked) == ([4, 6], 19, 4)


def test_a_wrapper_shows_the_tensor_inside_it_only_if_that_is_like_it(library):
    torch = library.torch

    class Wrapper(torch.Tensor):
        def __new__(cls, **inner):
            wrapper = cls._make_wrapper_subclass(cls, (4, 6), (6, 1), 8, device=library.device)
            vars(wrapper).update(inner)
            return wrapper

        @classmethod
        def __torch_dispatch__(cls, *arguments, **keywords):
            return NotImplemented

    tensor = library.array(VALUES)
    assert described(Wrapper(inner=Wrapper(inner=tensor))) == ([4, 6], 23, 0)
    with pytest.raises(ValueError, match="Wrapper has no memory.*codes, scale"):
        cuscope.show(Wrapper(codes=tensor, scale=tensor[0]))
    with pytest.raises(ValueError, match="Wrapper has no memory"):
        cuscope.show(Wrapper(codes=tensor.char()))


def test_subclasses_with_memory_and_broadcasts_are_shown_as_they_are(library):
    class Image(library.torch.Tensor):
        pass

    tensor = library.array(VALUES)
    assert described(tensor.as_subclass(Image)) == described(library.torch.nn.Parameter(tensor)) == ([4, 6], 23, 0)
    assert described(tensor[3].expand(9, 6)) == ([9, 6], 23, 0)
    assert described(library.torch._efficientzerotensor(4, 6, device=library.device)) == ([4, 6], 0, 0)


@pytest.mark.parametrize("size", [0, 100])
def test_a_freed_storage_is_refused(library, size):
    tensor = library.array(VALUES + 1j)
    views = [tensor, tensor[2:], tensor[:, 0], tensor.conj()]
    cuscope.info(tensor)
    tensor.untyped_storage().resize_(size)
    for view in views:
        with pytest.raises(ValueError, match="freed.*summon_full_params"):
            cuscope.show(view)


def test_tensors_with_no_dense_values_say_what_to_do(library):
    torch, tensor = library.torch, library.array(VALUES)
    refused = [
        (tensor.to_sparse(), "to_dense"),
        (tensor.to_sparse_csr(), "to_dense"),
        (tensor.to("meta"), "real device"),
        (torch._subclasses.FakeTensorMode().from_tensor(tensor), "real device"),
        (torch.nested.nested_tensor([tensor, tensor[:2]]), "unbind"),
        (torch.nested.nested_tensor([tensor, tensor[:2]], layout=torch.jagged), "unbind"),
        (torch.zeros(4, dtype=torch.complex32, device=library.device), "complex32"),
    ]
    for unusable, advice in refused:
        with pytest.raises(ValueError, match=advice):
            cuscope.show(unusable)


def test_a_quantized_tensor_shows_the_values_that_it_stands_for(library):
    quantized = library.torch.quantize_per_tensor(library.array(VALUES / 2), 0.5, 10, library.torch.quint8)
    assert described(quantized) == ([4, 6], 11.5, 0)


def test_under_a_transform_the_whole_batch_is_shown_with_its_axes_first(library):
    torch, seen = library.torch, []

    def look(x):
        seen.append(cuscope.info(x, element=[(4, 2, 1)]))
        return (x * x).sum()

    values = np.arange(30.0).reshape(2, 3, 5)
    batched = torch.vmap(torch.vmap(torch.func.grad(look), in_dims=1, out_dims=1), in_dims=2, out_dims=2)
    assert np.array_equal(batched(library.array(values)).cpu(), 2 * values)
    assert (seen[0]["shape"], seen[0]["elements"][0]["value"]) == ([5, 3, 2], values[1, 2, 4])

    def change_through_a_view(x):
        x = x.clone()
        x[0].fill_(99)
        seen.append(described(x))

    torch.func.functionalize(change_through_a_view)(library.array(VALUES))
    assert seen[1] == ([4, 6], 99, 0)


COMPILED = """
    import torch
    def step(x, count):
        hidden = x * 2
        cuscope.show(hidden)
        cuscope.show({"h": [hidden + 1], "count": count, "none": None}, "dict", range=(0, 9.5), colormap="magma")
        return hidden.add_(100).sum()
    backend = "inductor" if library.device == "cuda" else "aot_eager"
    compiled = torch.compile(step, fullgraph=True, backend=backend)
    for count in (1, 2, 3):
        x = library.array(np.full((count + 4, 5), count, "f4")).requires_grad_()
        compiled(x, count).backward()
        print(x.grad.mean().item(), cuscope.flush())
"""


def test_a_compiled_function_shows_each_time_it_runs(listen, library):
    viewer = listen()
    assert run(COMPILED, library) == ("2.0 True\n2.0 True\n2.0 True", [])
    for count in (1, 2, 3):
        viewer.wait_for(name="<string>:8", shape=[count + 4, 5], max=[2 * count])
        viewer.wait_for(name="dict:h.0", max=[2 * count + 1])
        viewer.wait_for(name="dict:count", max=[count])


def test_when_disabled_or_exported_show_leaves_nothing_in_the_graph(library):
    script = """
        import torch
        class Model(torch.nn.Module):
            def forward(self, x):
                cuscope.show(x, "x")
                return x + 1
        def report(graph, _):
            print("cuscope" in graph.code)
            return graph
        x = library.array(np.ones(3))
        for strict in (False, True):
            report(torch.export.export(Model(), (x,), strict=strict).graph_module, None)
        for disabled in "10":
            os.environ["CUSCOPE_DISABLE"] = disabled
            torch.compiler.reset()
            torch.compile(Model(), fullgraph=True, backend=report)(x)
    """
    assert run(script, library)[0].split() == ["False", "False", "False", "True"]


def test_show_in_hooks_checkpoints_and_functions_that_are_not_compiled_whole(listen, library):
    viewer = listen()
    script = """
        import torch, torch.utils.checkpoint
        layer = torch.nn.ReLU()
        layer.register_forward_hook(lambda module, inputs, output: cuscope.show(output, "hook"))
        def block(x):
            cuscope.show(x + 1, "checkpoint")
            return x.sin()
        def step(x):
            return torch.utils.checkpoint.checkpoint(block, layer(x), use_reentrant=False).sum()
        x = library.array(np.full((5, 5), 3.0)).requires_grad_()
        torch.compile(step, fullgraph=True, backend="aot_eager")(x).backward()
        print(torch.allclose(x.grad, x.cos()))
        def broken(x):
            for i in range(12):
                torch._dynamo.graph_break()
                cuscope.show(x + i, f"loop {i}")
            cuscope.show(x + 50)
        torch.compile(broken, backend="aot_eager")(x)
    """
    assert run(script, library) == ("True", [])
    for name, value in {"hook": 3, "checkpoint": 4, "loop 0": 3, "loop 11": 14, "<string>:20": 53}.items():
        viewer.wait_for(name=name, max=[value])


def test_show_gives_a_views_own_values_and_reads_each_option_once(listen, library):
    listener = listen()
    script = """
        tensor = library.array(np.arange(24, dtype=np.float32).reshape(4, 6) * 1j + 1).conj()
        column = tensor.resolve_conj().imag[1:, 2]
        for name, view in (("plain", tensor.real), ("negated", tensor.imag), ("column", column)):
            cuscope.show(view, name, range=map(float, "05"))
        assert cuscope.flush()
    """
    run(script, library)
    for name, extremes in (("plain", (1, 1)), ("negated", (-23, 0)), ("column", (-20, -8))):
        frame = listener.wait_for(name=name)
        assert (frame["min"][0], frame["max"][0]) == extremes
