"""What only a GPU can show: nothing waits, nothing goes to the host, and memory stays flat."""

import subprocess

import pytest
from libraries import ON_GPU
from processes import eventually, finish, run, start

on_torch = pytest.mark.parametrize("library", ["torch-gpu"], indirect=True)


@on_torch
def test_show_does_not_wait_for_a_busy_stream(listen, library):
    viewer = listen()
    script = """
        torch = library.torch
        with library.own_stream():
            stream = torch.cuda.current_stream()
            array = torch.ones(2000, 2000, device="cuda").mul_(1)
            cuscope.snapshot(array[::2, ::2], keys="k")  # The driver may wait when it first loads a kernel.
            torch.cuda._sleep(6 * 10**9)
            for side in range(100, 2001, 100):
                cuscope.show(array.fill_(side).flatten()[: side * side].view(side, side), "growing")
                cuscope.show(array[:side:2, :side:2], "strided")
            array.fill_(-1)
            print(stream.query(), cuscope.flush(60))
    """
    assert run(script, library) == ("False True", [])
    viewer.wait_for(name="growing", min=[2000], max=[2000])
    viewer.wait_for(name="strided", min=[2000], max=[2000])


@on_torch
def test_a_lazy_negation_is_resolved_on_the_given_stream(listen, library):
    viewer = listen()
    script = """
        torch = library.torch
        array = torch.zeros(64, 64, device="cuda")
        array.neg().fill_(1)  # The driver may wait when it first loads a kernel.
        torch.cuda.synchronize()
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            torch.cuda._sleep(2 * 10**9)
            array.fill_(7)
        cuscope.show(array._neg_view(), "negated", stream=stream.cuda_stream)
        print(cuscope.flush(60))
    """
    assert run(script, library) == ("True", [])
    viewer.wait_for(name="negated", min=[-7], max=[-7])


@on_torch
def test_under_graph_capture_show_does_nothing(listen, library):
    viewer = listen()
    script = """
        torch = library.torch
        array = torch.zeros(64, 64, device="cuda").add_(0)
        cuscope.show(array, "before")
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            cuscope.show(array.add_(1), "captured")
            time.sleep(3.5)  # The slots are freed meanwhile.
        graph.replay()
        graph.replay()
        cuscope.show(array, "after")
    """
    assert run(script, library) == ("", [])
    viewer.wait_for(name="after", max=[2])
    assert [frame["name"] for frame in viewer.frames] == ["before", "after"]


@on_torch
def test_rays_may_let_go_of_an_earlier_array_of_another_library(library):
    script = """
        import jax.numpy
        volume = library.array(np.ones((9, 9, 9), np.float32))
        for _ in range(20):
            cuscope.info(jax.numpy.ones((8, 8)))
            brightest = np.asarray(cuscope.snapshot(volume, mode="mip", size=(33, 33)))[16, 16, 0]
        print(brightest)
    """
    assert run(script, library) == ("255", [])


@on_torch
def test_labels_from_another_library_and_stream_are_waited_for(listen, library):
    script = """
        import cupy
        torch = library.torch
        image = torch.zeros(8, 8, device="cuda")
        with cupy.cuda.Stream(non_blocking=True) as stream:
            labels = cupy.zeros((8, 8), "i4")
            labels.fill(0)
            plain = np.asarray(cuscope.snapshot(image, labels=labels))
            with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
                torch.cuda._sleep(10**9)
            labels.fill(3)
            print(np.array_equal(cuscope.snapshot(image, labels=labels), plain))
    """
    assert run(script, library) == ("False", [])


@on_torch
def test_the_trap_waits_for_nothing_and_tells_of_a_nan_that_ends_in_an_assertion(listen, library):
    viewer = listen()
    script = """
        torch = library.torch
        good, bad = library.array([0.5, 0.5]), library.array([0.5, np.nan])
        cuscope.show(good, "p", trap=True)
        torch._assert_async(good[1] > 0)
        torch.cuda.synchronize()
        torch.cuda._sleep(3_000_000_000)
        cuscope.show(bad, "p", trap=True)
        torch._assert_async(bad[1] > 0)
        cuscope.show(good, "p", trap=True)
        print(torch.cuda.current_stream().query(), *cuscope.first_nonfinite())
    """
    assert run(script, library)[0] == "False p 1 (1,)"
    assert viewer.wait_for(trapped=[1])["step"] == 1


@pytest.mark.parametrize("library", ON_GPU, indirect=True)
def test_a_profile_has_no_copy_to_the_host(listen, library):
    viewer = listen()
    script = """
        import torch
        torch.cuda.init()
        array = library.array(np.ones((512, 512), np.float32))
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            for _ in range(5):
                cuscope.show(array, "profiled")
                assert cuscope.flush()
        print(*sorted({event.name.split()[1] for event in profile.events() if event.name.startswith("Memcpy")}))
    """
    assert run(script, library)[0] == "DtoD"
    viewer.wait_for(name="profiled")


@pytest.mark.parametrize("library", ON_GPU, indirect=True)
def test_device_memory_stays_flat_over_changes_of_shape(listen, library):
    def used_megabytes():
        query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--id=0"]
        return int(subprocess.run(query, capture_output=True, check=True).stdout)

    viewer = listen("--live-rate", "1000")
    script = """
        shapes = np.random.default_rng(1).integers(8, 1000, (40, 2))
        arrays = [library.array(np.ones(shape, np.float32)) for shape in shapes]
        for count in (1000, 10_000):
            for step in range(count):
                cuscope.show(arrays[step % 40], "changing")
                time.sleep(0.0002)
            print(cuscope.flush())
            input()
    """
    program = start(script, library)
    used = []
    for _ in range(2):
        assert program.stdout.readline() == "True\n"
        used.append(used_megabytes())
        print(file=program.stdin, flush=True)
    finish(program)
    assert eventually(lambda: len({tuple(frame["size"]) for frame in viewer.frames}) > 20)
    assert abs(used[1] - used[0]) < 48


@on_torch
@pytest.mark.parametrize("rows", [4096, 4097], ids=["by one block", "by a second kernel"])
def test_the_trap_catches_a_large_tensor(listen, library, rows):
    viewer = listen()
    script = f"""
        array = library.torch.ones(8192, {rows}, device="cuda").t()
        array[4000, 5], array[4001, 2], array[7, 7] = float("nan"), float("nan"), 3
        cuscope.show(array, "large", trap=True)
        array.fill_(0)
        print(cuscope.first_nonfinite().index, cuscope.flush())
    """
    assert run(script, library)[0] == "(4000, 5) True"
    assert viewer.wait_for(name="large")["max"] == [3]


FILL_THE_GPU = """
        torch = library.torch
        array = torch.zeros(2048, 2048, device="cuda")
        cuscope.snapshot(array[::2], keys="k")  # The driver takes memory when it first loads a kernel.

        def show_for(seconds, value):
            for _ in range(20 * seconds):
                cuscope.show(array.fill_(value), "whole")
                cuscope.show(array[::2], "strided", trap=True)
                time.sleep(0.05)
            assert cuscope.flush()

        def fill():
            return torch.empty(torch.cuda.mem_get_info()[0] - 200 * 2**20, dtype=torch.uint8, device="cuda")
"""


@on_torch
def test_a_nearly_full_gpu_loses_no_frame_and_no_memory(listen, library):
    viewer = listen()
    script = """
        show_for(1, 1)
        ballast, before = fill(), torch.cuda.mem_get_info()[0]
        show_for(5, 2)
        cuscope.show(array.fill_(float("nan")), "bad", trap=True)
        print(cuscope.first_nonfinite().name, cuscope.flush(), torch.cuda.mem_get_info()[0] - before >= 48 * 2**20)
        del ballast
        torch.cuda.empty_cache()
        show_for(2, 3)
    """
    out, warnings = run(FILL_THE_GPU + script, library)
    assert out == "bad True True"
    assert "nearly full" in warnings[0]
    for value in (1, 2, 3):
        viewer.wait_for(name="whole", min=[value], max=[value])
        viewer.wait_for(name="strided", min=[value], max=[value])


@on_torch
def test_a_viewer_that_starts_beside_a_nearly_full_gpu_leaves_it_alone(library):
    script = """
        ballast, before = fill(), torch.cuda.mem_get_info()[0]
        show_for(3, 1)
        print(before - torch.cuda.mem_get_info()[0] < 16 * 2**20)
    """
    out, warnings = run(FILL_THE_GPU + script, library, DISPLAY="")
    assert out == "True"
    assert any("--backend cpu" in warning for warning in warnings)
