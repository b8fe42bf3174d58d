"""Real jobs of two ranks, and a program that reaches the viewer as one on another machine does."""

import importlib.util
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from processes import VIEWER, eventually, finish, run, start

needs_torch = pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="there is no PyTorch")


def launch(launcher, script, folder, **environment):
    (path := folder / "job.py").write_text("import cuscope, numpy as np, os\n" + textwrap.dedent(script))
    search = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": search, "GLOO_SOCKET_IFNAME": "lo"} | environment
    done = subprocess.run([*launcher, path], env=environment, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def torchrun():
    port = f"--master-port={free_port()}"
    return [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", port]


def all_ranks(recording, name, folder):
    command = [VIEWER, recording, "--part", name + "*", "--keys", "shift+i", "--output", folder / "all.npy"]
    subprocess.run(command, check=True)
    return np.load(folder / "all.npy")


@needs_torch
def test_under_torchrun_the_rank_that_makes_a_nan_is_told_from_the_one_that_gets_it(listen, tmp_path):
    viewer = listen()
    script = """
        from watched_models import *
        torch.distributed.init_process_group("gloo")
        rank = torch.distributed.get_rank()
        def trained(is_watched, steps):
            model = Net()
            if rank == 1:
                plant(model.block.up, 3, (4, 6), True)
            parallel = nn.parallel.DistributedDataParallel(model)
            if is_watched:
                cuscope.watch(parallel)
            return train(parallel, steps, first=rank)
        assert trained(True, 3).equal(trained(False, 3))
        trained(True, 5)
        torch.distributed.destroy_process_group()
    """
    launch(torchrun(), script, tmp_path)
    own, other = viewer.wait_for(rank=1), viewer.wait_for(rank=0)
    assert (own["name"], own["step"], own["trapped"]) == ("Net.block.up.output_grad", 3, [4, 6])
    assert (other["name"], other["step"]) == ("Net.attention.in_proj_weight", 4)


@needs_torch
def test_the_shards_of_a_dtensor_are_seen_in_their_places(tmp_path):
    script = """
        import torch
        from torch.distributed.tensor import Shard, distribute_tensor, init_device_mesh
        torch.distributed.init_process_group("gloo")
        mesh = init_device_mesh("cpu", (2,))
        for axis in (0, 1):
            cuscope.show(distribute_tensor(torch.arange(63.0).reshape(7, 9), mesh, [Shard(axis)]), f"along{axis}")
        torch.distributed.destroy_process_group()
    """
    launch(torchrun(), script, tmp_path, CUSCOPE_RECORD=str(tmp_path / "run"))
    for name in ("along0", "along1"):
        assert np.array_equal(all_ranks(tmp_path / "run", name, tmp_path), np.arange(63).reshape(7, 9))


@pytest.mark.skipif(importlib.util.find_spec("jax") is None, reason="there is no JAX")
def test_the_shards_of_a_jax_array_are_seen_in_their_places(tmp_path):
    script = f"""
        import jax
        jax.distributed.initialize("127.0.0.1:{free_port()}", 2, int(os.environ["RANK"]))
        whole = np.arange(48, dtype="f4").reshape(6, 8)
        sharding = jax.sharding.NamedSharding(jax.make_mesh((4,), ("x",)), jax.sharding.PartitionSpec(None, "x"))
        cuscope.show(jax.make_array_from_callback(whole.shape, sharding, whole.__getitem__), "w")
    """
    settings = {"CUSCOPE_RECORD": str(tmp_path / "run"), "JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}
    for program in [start(script, RANK=str(rank), **settings) for rank in (0, 1)]:
        finish(program)
    assert np.array_equal(all_ranks(tmp_path / "run", "w", tmp_path), np.arange(48).reshape(6, 8))


@pytest.mark.skipif(not shutil.which("mpirun.mpich"), reason="there is no MPICH")
def test_under_mpirun_each_rank_has_a_source_of_its_own(serve, tmp_path):
    page = pytest.importorskip("served").Client(serve("--record", tmp_path / "run").url)
    script = 'cuscope.show(np.full((2, 2), 1 + int(os.environ["PMI_RANK"])), "a")\nassert cuscope.flush(60)'
    launch(["mpirun.mpich", "-launcher", "fork", "-n", "2", sys.executable], script, tmp_path)
    for chord, title in (("shift+i", "a (all ranks)"), ("i", "a"), ("i", "a (rank 1)")):
        page.until_silent()
        page.input(type="key", chord=chord)
        page.until_title(title)
    assert eventually(lambda: len(found := recorded(tmp_path / "run")) == 2 and found) == {"a": [1], "a (rank 1)": [2]}


def recorded(folder):
    """The largest value of each source."""
    lines = subprocess.run([VIEWER, folder, "--info"], capture_output=True, text=True).stdout.splitlines()
    return {line["name"].partition(":")[2]: line["max"] for line in map(json.loads, lines)}


def remote(server, tmp_path):
    """An environment in which a program can find the viewer only by its address."""
    return {"CUSCOPE_URL": server.url.replace("127.0.0.1", "localhost"), "CUSCOPE_SOCKET": str(tmp_path / "elsewhere")}


def test_a_program_at_a_url_sends_only_what_is_looked_at_and_what_is_trapped(serve, library, tmp_path):
    server = serve("--record", tmp_path / "run")
    page = pytest.importorskip("served").Client(server.url)
    script = """
        for name in ("seen", "last"):
            cuscope.show(library.array(np.ones((4, 4))), name)
        input()
        cuscope.show(library.array(np.zeros((4, 4))), "unseen")
        cuscope.show(library.array(np.full((4, 4), 2.0)), "seen")
        input()
        cuscope.show(library.array([5, np.nan]), "bad", trap=True)
        input()
        print(cuscope.flush(60), cuscope.url() == os.environ["CUSCOPE_URL"])
    """
    program = start(script, library, RANK="3", **remote(server, tmp_path))
    page.until_title("last (rank 3)")
    page.input(type="key", chord="1")
    page.until_title("seen (rank 3)")
    for name, largest in (("seen (rank 3)", [2]), ("bad (rank 3)", [5])):
        print(file=program.stdin, flush=True)
        eventually(lambda name=name, largest=largest: recorded(tmp_path / "run").get(name) == largest)
    assert "unseen (rank 3)" not in recorded(tmp_path / "run")
    print(file=program.stdin, flush=True)
    assert finish(program)[0] == "True True"
    eventually(lambda: recorded(tmp_path / "run").get("unseen (rank 3)") == [0])


LOOP = """
    for step in range(200):
        cuscope.show(np.full((1000, 1000), step), "a")
    print(cuscope.flush(1))
"""


def test_a_stopped_viewer_or_one_that_never_answers_stalls_no_program(serve, tmp_path):
    server = serve()
    program = start(
        "cuscope.show(1, 'a'); print(cuscope.flush(60)); input()" + textwrap.dedent(LOOP), **remote(server, tmp_path)
    )
    assert program.stdout.readline() == "True\n"
    server.process.send_signal(signal.SIGSTOP)
    print(file=program.stdin, flush=True)
    assert finish(program)[0] == "False"
    assert run(LOOP, **remote(server, tmp_path))[0] == "False"


def test_a_url_that_does_not_work_is_one_warning(serve, tmp_path):
    np.save(tmp_path / "a.npy", np.ones(3))
    urls = {
        serve().url[:-1] + "x": "token is missing or wrong",
        serve(tmp_path / "a.npy").url: "without --listen",
        f"http://127.0.0.1:{free_port()}/?token=1": "Connection refused",
        "server:8000": "http://HOST:PORT/?token=TOKEN",
    }
    for url, words in urls.items():
        printed, [warning] = run(LOOP, CUSCOPE_URL=url)
        assert printed == "False" and warning.startswith("cuscope: not shown: CUSCOPE_URL: ") and words in warning
