"""`cuscope.watch` on PyTorch models."""

import json
import subprocess
import textwrap

import pytest
from processes import VIEWER, run, start

pytestmark = pytest.mark.parametrize("library", ["torch", "torch-gpu"], indirect=True)
HEAD = "from watched_models import *\nmake = lambda *arguments: Net(*arguments).to(library.device)\n"


def watched(script, library, **environment):
    return run(HEAD + textwrap.dedent(script), library, **environment)


def test_a_nan_is_found_at_its_layer_step_and_element(listen, library):
    viewer = listen()
    script = """
        for module, call, backward in (("block.up", 3, False), ("block.down", 2, True), ("block.relu", 5, False)):
            model = make()
            plant(model.get_submodule(module), call, (4, 6), backward)
            with cuscope.watch(model):
                train(model, 6)
            print(*cuscope.first_nonfinite(reset=True))

        model = make()
        with cuscope.watch(model) as watch:
            watch.step = 100
            train(model, 6, lambda step: step == 4 and model.attention.in_proj_weight.data[20, 1].fill_(torch.inf))
        print(*cuscope.first_nonfinite())
    """
    assert watched(script, library)[0].splitlines() == [
        "Net.block.up.output 3 (4, 6)",
        "Net.block.down.output_grad 2 (4, 6)",
        "Net.block.relu.output_2 2 (4, 6)",
        "Net.attention.in_proj_weight 104 (20, 1)",
    ]
    viewer.wait_for(trapped=[20, 1])
    # Nobody looks, so only the trapped frames have been copied.
    assert [frame["step"] for frame in viewer.frames] == [3, 2, 2, 104]


def test_the_list_is_in_the_order_of_execution_and_what_is_chosen_is_copied(serve, library, tmp_path):
    page = pytest.importorskip("served").Client(serve("--record", tmp_path).url)
    script = """
        model = make()
        cuscope.watch(model, ["*output*", "*proj*"], name="net")
        while True:
            train(model, 1)
            time.sleep(0.01)
    """
    program = start(HEAD + textwrap.dedent(script), library)
    keys = ["attention.in_proj_weight", "attention.out_proj.weight", "attention.output.0", "attention.output.1"]
    keys += ["block.up.output", "block.relu.output", "block.down.output", "block.relu.output_2", "head.output"]
    names = [f"net.{key}{suffix}" for key in [*keys, "output.pooled"] for suffix in ("", "_grad")]
    try:
        page.until_title(names[-1])
        for name in names:
            page.input(type="key", chord="down")
            page.until_title(name)
        page.input(type="key", chord="1")
        recorded = lambda: subprocess.run([VIEWER, tmp_path, "--info", "--part", names[0]], capture_output=True)  # noqa: E731
        page.until(lambda _: recorded().returncode == 0)
        assert json.loads(recorded().stdout)["shape"] == [24, 8]
    finally:
        program.kill()


def test_no_result_changes_and_nothing_is_left(listen, library):
    listen()
    script = """
        import copy, io
        for reentrant in (None, False, True):
            model = make(reentrant)
            with cuscope.watch(model):
                cuscope.watch(model).remove()
                with cuscope.watch(model):
                    print(train(model, 4).equal(train(make(reentrant), 4)), end=" ")
                    torch.save(model, file := io.BytesIO())
                    twin = copy.deepcopy(model)
            hooks = [m._forward_hooks or m._forward_pre_hooks for m in model.modules()]
            hooks += [weight._backward_hooks for weight in model.parameters()]
            print(any(hooks), b"cuscope._" in file.getvalue())
        with cuscope.watch(model), torch.inference_mode():
            twin(torch.full((5, 8), torch.nan, device=library.device))
            model.eval()(torch.ones(5, 8, device=library.device))
        print(cuscope.first_nonfinite())
    """
    assert watched(script, library) == ("True False False\n" * 3 + "None", [])


def test_under_checkpointing_a_gradient_keeps_its_name_and_step(listen, library):
    listen()
    script = """
        for reentrant in (False, True):
            model = make(reentrant)
            # The first kind keeps the graph of the forward pass, and the second makes its own.
            plant(model.block.up, 2 * 3 + reentrant, (1, 2), True)
            with cuscope.watch(model):
                train(model, 5)
            print(*cuscope.first_nonfinite(reset=True))
    """
    assert watched(script, library)[0].splitlines() == ["Net.block.up.output_grad 3 (1, 2)"] * 2


def test_gradients_of_returned_weights_of_views_changed_in_place_and_of_several_calls(listen, library):
    listen()
    script = """
        class Positions(nn.Module):
            def __init__(self):
                super().__init__()
                self.table = nn.Parameter(torch.ones(2, 3, 4))
            def forward(self):
                return self.table
        def hunt(model, calls, *inputs, **options):
            with cuscope.watch(model.to(library.device), **options):
                for step in range(6):
                    total = sum(model(*inputs) for _ in range(calls))
                    total.backward(spoilt(total.detach(), (1, 2, 3)) if step == 3 else total.detach())
            print(*cuscope.first_nonfinite(reset=True), any(weight._backward_hooks for weight in model.parameters()))
        x = torch.ones(2, 3, 4, device=library.device)
        hunt(Positions(), 1, names="output_grad")
        hunt(nn.Sequential(nn.Linear(4, 4), nn.LeakyReLU(inplace=True)), 1, x, names="0.output_grad")
        hunt(nn.Linear(4, 4), 2, x, names="bias_grad", every=2)
    """
    assert watched(script, library)[0].splitlines() == [
        "Positions.output_grad 3 (1, 2, 3) False",
        "Sequential.0.output_grad 3 (1, 2, 3) False",
        "Linear.bias_grad 6 (3,) False",
    ]


def test_the_overflows_of_loss_scaling_are_let_through(listen, library):
    listen()
    script = """
        model, scaler = make(), torch.amp.GradScaler(library.device, 2.0**24)
        plant(model.head, 20, (0, 1), False)
        cuscope.watch(model)
        train(model, 20, scaler=scaler)
        print(scaler.get_scale() < 2**24, cuscope.first_nonfinite())
        train(model, 1, scaler=scaler)
        print(*cuscope.first_nonfinite())
    """
    assert watched(script, library)[0].splitlines() == ["True None", "Net.head.output 20 (0, 1)"]


@pytest.mark.parametrize("names", ["head.*", "head.output"])
def test_every_and_names_choose_what_is_checked_and_parts_can_be_called_alone(listen, library, names):
    listen()
    script = f"""
        model, x = make(), torch.ones(5, 8, device=library.device)
        with cuscope.watch(model, {names!r}, every=4):
            for step in range(10):
                model.head(model.block(x if step < 5 else x / 0))
        print(*cuscope.first_nonfinite())
    """
    assert watched(script, library)[0] == "Net.head.output 8 (0, 0)"


def test_weights_that_come_later_are_checked_and_those_with_too_little_memory_are_not_read(listen, library):
    listen()
    script = """
        model = nn.Sequential(nn.ReLU(), nn.Linear(4, 4)).to(library.device)
        cuscope.watch(model, ["*spare", "*late"])
        model[0].spare = nn.Parameter(torch.ones(1 << 26, device=library.device))
        model[0].spare.untyped_storage().resize_(4)
        model[1].late = nn.Parameter(torch.tensor([1, torch.nan], device=library.device))
        model(torch.ones(4, device=library.device))
        print(*cuscope.first_nonfinite())
    """
    printed, warnings = watched(script, library)
    assert printed == "Sequential.1.late 0 (1,)"
    assert "Sequential.0.spare: this tensor's storage has been freed" in warnings[0]


def test_a_recording_gets_the_trapped_frame(library, tmp_path):
    script = """
        model = make()
        plant(model.head, 2, (3, 1), False)
        cuscope.watch(model, "head.output")
        train(model, 3)
    """
    assert len(watched(script, library, CUSCOPE_RECORD=str(tmp_path))[1]) == 1
    line = json.loads(subprocess.check_output([VIEWER, tmp_path, "--element", "3,1"]))
    assert (line["name"].partition(":")[2], line["step"], line["elements"][0]["value"]) == ("Net.head.output", 2, "nan")


def test_what_cannot_be_watched_is_said_once_and_breaks_nothing(listen, library):
    listen()
    script = """
        class Sparse(nn.Module):
            def forward(self, x):
                return x.to_sparse()
        model, x = Sparse(), torch.ones(5, 8, device=library.device)
        cuscope.watch(model)
        model(x), model(x)
        cuscope.watch(block := Block().to(library.device), "up")
        print(torch.compile(block, fullgraph=True, backend="eager")(x).equal(block(x)))
        for arguments in ({"model": x}, {"model": model, "every": 0}, {"model": model, "names": 3}):
            try:
                cuscope.watch(**arguments)
            except (TypeError, ValueError) as error:
                print(error)
    """
    printed, [warning, unmatched] = watched(script, library)
    assert "['up'] picks nothing" in unmatched
    assert warning.startswith("cuscope: watch: Sparse.output: a tensor of layout")
    assert printed.splitlines() == [
        "True",
        "watch takes a torch.nn.Module, and not Tensor",
        "every is at least 1, and not 0",
        "names is a str, and not int",
    ]
