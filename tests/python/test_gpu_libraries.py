"""Libraries with rules of their own for streams and contexts.

TensorFlow, Warp and PyCUDA are not installed for the tests. Objects that export as their sources do stand in for them.
"""

import pytest
from processes import run

pytestmark = pytest.mark.parametrize("library", ["cupy-gpu"], indirect=True)


def test_dlpack_that_refuses_a_stream_as_tensorflow_does(listen, library):
    viewer = listen()
    script = """
        class EagerTensor:
            array = library.array(np.full((9, 9), 7.0))
            def __dlpack_device__(self):
                return (2, 0)
            def __dlpack__(self, *, stream=None):
                if stream is not None:
                    raise RuntimeError("no stream is taken")
                return self.array.__dlpack__()
        cuscope.show(EagerTensor(), "eager")
    """
    assert run(script, library) == ("", [])
    viewer.wait_for(name="eager", max=[7])


def test_an_array_like_warps_does_not_spoil_a_capture(listen, library):
    viewer = listen()
    script = """
        import cupy, types
        own = cupy.cuda.Stream()
        class array:
            device = types.SimpleNamespace(is_cuda=True, stream=types.SimpleNamespace(cuda_stream=own.ptr))
            values = cupy.zeros((9, 9), "u1")
            def __dlpack_device__(self):
                return (2, 0)
            def __dlpack__(self, stream=None):
                if stream not in (-1, own.ptr):
                    cupy.cuda.runtime.streamWaitEvent(stream or 1, (event := own.record()).ptr)
                return self.values.__dlpack__(stream=-1)
        sys.modules["warp"] = types.SimpleNamespace(array=array)
        cuscope.show(array(), "before")
        own.begin_capture()
        array.values.data.memset_async(5, 81, own)
        cuscope.show(array(), "captured")
        try:
            cuscope.info(array())
        except ValueError as error:
            print(error)
        own.end_capture().launch(own)
        cuscope.show(array(), "after")
    """
    out, warnings = run(script, library)
    assert "after a replay" in out and warnings == []
    viewer.wait_for(name="after", max=[5])
    assert [frame["name"] for frame in viewer.frames] == ["before", "after"]


@pytest.mark.parametrize("kind", ["managed_array", "mapped_array"])
def test_numbas_host_arrays_are_read_after_their_kernels(listen, library, kind):
    pytest.importorskip("numba.cuda")
    viewer = listen()
    script = f"""
        from numba import cuda
        import driver
        array = cuda.{kind}((64, 64), "i4")
        array[:] = 0
        view = array[::2, 1:]
        cuscope.info(view)
        cuscope.show(view, "first")
        driver.spin_for_a_second()
        driver.call("cuMemsetD32Async", driver.c_uint64(array.ctypes.data), 7, driver.c_size_t(array.size), None)
        cuscope.show(array, "whole")
        cuscope.show(view, "view")
        print(cuscope.info(view)["min"])
    """
    assert run(script, library) == ("[7.0]", [])
    viewer.wait_for(name="whole", min=[7])
    viewer.wait_for(name="view", min=[7], shape=[32, 63])


def test_a_context_that_is_not_the_primary_one_keeps_the_order(listen, library):
    viewer = listen()
    script = """
        import driver
        for value in (7, 8):
            context = driver.enter_context(primary=False)
            array = driver.GpuArray(0)
            cuscope.show(array, "first")
            driver.spin_for_a_second()
            array.fill(value)
            cuscope.show(array, "late")
            array.fill(1)
            print(cuscope.info(array)["max"], cuscope.flush())
            driver.call("cuCtxDestroy_v2", context)
    """
    assert run(script, library) == ("[1.0] True\n[1.0] True", [])
    viewer.wait_for(name="late", min=[8])
    assert [frame["max"] for frame in viewer.frames if frame["name"] == "late"] == [[7], [8]]


def test_every_call_works_after_a_reset_of_the_device(listen, library):
    viewer = listen()
    script = """
        import driver
        for value in (7, 8, 9):
            driver.enter_context(primary=True)
            array = driver.GpuArray(value)
            cuscope.show(array, "reset")
            pixel = np.asarray(cuscope.snapshot(array, range=(0, 255)))[0, 0, 0]
            print(cuscope.info(array)["max"], pixel, cuscope.flush())
            driver.call("cuDevicePrimaryCtxReset_v2", 0)
    """
    assert run(script) == ("[7.0] 7 True\n[8.0] 8 True\n[9.0] 9 True", [])
    viewer.wait_for(name="reset", min=[9])
