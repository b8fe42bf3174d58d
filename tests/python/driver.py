"""CUDA's driver by hand, for arrays in contexts that no framework would leave as these tests need them."""

import ctypes
from ctypes import byref, c_size_t, c_uint64, c_void_p

SPIN = b"""
.version 7.0
.target sm_52
.address_size 64
.visible .entry spin() {
    .reg .u64 %now, %end;
    .reg .pred %early;
    mov.u64 %end, %globaltimer;
    add.u64 %end, %end, 1000000000;
again:
    mov.u64 %now, %globaltimer;
    setp.lt.u64 %early, %now, %end;
    @%early bra again;
    ret;
}
"""


def call(name, *arguments):
    status = getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments)
    assert status == 0, f"{name} gave {status}"


def enter_context(primary):
    call("cuInit", 0)
    context = c_void_p()
    if primary:
        call("cuDevicePrimaryCtxRetain", byref(context), 0)
        call("cuCtxSetCurrent", context)
    else:
        call("cuCtxCreate_v2", byref(context), 0, 0)
    return context


def spin_for_a_second():
    module, kernel = c_void_p(), c_void_p()
    call("cuModuleLoadData", byref(module), SPIN)
    call("cuModuleGetFunction", byref(kernel), module, b"spin")
    call("cuLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)


class GpuArray:
    """Exports itself as PyCUDA's arrays do: with no stream and no DLPack."""

    def __init__(self, value):
        self.address = c_uint64()
        call("cuMemAlloc_v2", byref(self.address), c_size_t(4 << 20))
        self.__cuda_array_interface__ = {
            "shape": (512, 512),
            "strides": (4096, 4),
            "data": (self.address.value, False),
            "typestr": "<i4",
            "stream": None,
            "version": 3,
        }
        self.fill(value)

    def fill(self, value):
        call("cuMemsetD32Async", self.address, value, c_size_t(1 << 20), None)
