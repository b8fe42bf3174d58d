"""The containers that are known. Each function reads only members, so it works on a core file too."""

from __future__ import annotations

import re
from collections.abc import Callable

import gdb

from .array import Array
from .elements import SIZES, name_of

OPENCV_TYPES = ["u8", "i8", "u16", "i16", "i32", "f32", "f64", "f16"]
TORCH_TYPES = {
    **dict(enumerate(["u8", "i8", "i16", "i32", "i64", "f16", "f32", "f64"])),
    **{9: "c64", 10: "c128", 11: "bool", 15: "bf16", 23: "f8e5m2", 24: "f8e4m3", 27: "u16", 28: "u32", 29: "u64"},
}


def c_array(value: gdb.Value) -> Array:
    if value[0].address is None:
        raise gdb.GdbError("the array has no address: it is in registers, or not in the program")
    element = value.type.strip_typedefs().target()
    return Array(value[0].address, [value.type.sizeof // max(element.sizeof, 1)])


def std_vector(value: gdb.Value) -> Array:
    if name_of(value.type).startswith("std::vector<bool"):
        raise gdb.GdbError("a std::vector<bool> has no byte for each element")
    start, finish = value["_M_impl"]["_M_start"], value["_M_impl"]["_M_finish"]
    return Array(start, [finish - start])


def std_span(value: gdb.Value) -> Array:
    length = int(value.type.strip_typedefs().template_argument(1))
    return Array(value["_M_ptr"], [value["_M_extent"]["_M_extent_value"] if length == 2**64 - 1 else length])


def thrust_vector(value: gdb.Value) -> Array:
    start = value["m_storage"]["m_begin"]
    while start.type.strip_typedefs().code != gdb.TYPE_CODE_PTR:
        start = start["m_iterator"]
    return Array(start, [value["m_size"]])


def _opencv(value: gdb.Value, shape: list[gdb.Value], strides: list[gdb.Value]) -> Array:
    """The last stride is left out."""
    flags = int(value["flags"])
    type, channels = OPENCV_TYPES[flags & 7], (flags >> 3 & 511) + 1
    steps = [*strides, channels * SIZES[type]]
    axes = "hw" if len(shape) == 2 else ""
    if channels == 1:
        return Array(value["data"], shape, steps, type, axes)
    array = Array(value["data"], [*shape, channels], [*steps, SIZES[type]], type, axes and "hwc")
    if (type, channels) == ("u8", 3):
        array.reverse_last_axis()  # OpenCV stores blue first.
    return array


def opencv_mat(value: gdb.Value) -> Array:
    rank = min(max(int(value["dims"]), 2), 32)
    shape = [value["size"]["p"][axis] for axis in range(rank)]
    return _opencv(value, shape, [value["step"]["p"][axis] for axis in range(rank - 1)])


def opencv_gpu_mat(value: gdb.Value) -> Array:
    return _opencv(value, [value["rows"], value["cols"]], [value["step"]])


def eigen_matrix(value: gdb.Value) -> Array:
    type, storage = value.type.strip_typedefs(), value["m_storage"]
    rows, columns, options = (int(type.template_argument(place)) for place in (1, 2, 3))
    rows = int(storage["m_rows"]) if rows < 0 else rows
    columns = int(storage["m_cols"]) if columns < 0 else columns
    data = storage["m_data"]
    if data.type.strip_typedefs().code != gdb.TYPE_CODE_PTR:
        data = data["array"][0].address
    size = type.template_argument(0).sizeof
    return Array(data, [rows, columns], [columns * size, size] if options & 1 else [size, rows * size])


def torch_tensor(value: gdb.Value) -> Array:
    tensor = value["impl_"]["target_"].dereference()
    if not tensor.type.strip_typedefs().fields():
        raise gdb.GdbError(
            "there is no debug information on a tensor's members: compile with GCC's -femit-class-debug-always, or"
            " Clang's -fstandalone-debug"
        )
    code = int(tensor["data_type_"]["index_"])
    if code not in TORCH_TYPES or int(storage := tensor["storage_"]["storage_impl_"]["target_"]) == 0:
        raise gdb.GdbError("the tensor is undefined, sparse or quantized, or has a type that cuscope lacks")
    size = SIZES[TORCH_TYPES[code]]

    # Five sizes and then five strides lie in the tensor itself. More than that lie elsewhere.
    both = tensor["sizes_and_strides_"]
    rank = min(int(both["size_"]), 64)
    numbers = both["inlineStorage_" if rank <= 5 else "outOfLineStorage_"]
    strides = [int(numbers[max(rank, 5) + axis]) * size for axis in range(rank)]
    start = int(storage["data_ptr_"]["ptr_"]["data_"]) + int(tensor["storage_offset_"]) * size
    return Array(gdb.Value(start), [numbers[axis] for axis in range(rank)], strides, TORCH_TYPES[code])


# By a regular expression for the whole name of the type, or of a base class. The last row that matches is taken.
CONTAINERS: dict[str, Callable[[gdb.Value], Array]] = {
    r"std::vector<.*>": std_vector,
    r"std::array<.*>": lambda value: c_array(value["_M_elems"]),
    r"std::span<.*>": std_span,
    r"thrust::[\w:]*vector_base<.*>": thrust_vector,
    r"cv::Mat": opencv_mat,
    r"cv::cuda::GpuMat": opencv_gpu_mat,
    r"Eigen::(Matrix|Array)<.*>": eigen_matrix,
    r"at::TensorBase": torch_tensor,
}


def array_in(value: gdb.Value) -> Array | None:
    """None unless it is a C array or a known container."""
    type = value.type.strip_typedefs()
    if type.code == gdb.TYPE_CODE_ARRAY:
        return c_array(value)
    if type.code != gdb.TYPE_CODE_STRUCT:
        return None
    for pattern, read in reversed(CONTAINERS.items()):
        if re.fullmatch(pattern, name_of(type)):
            return read(value)
    bases = (array_in(value[field]) for field in type.fields() if field.is_base_class)
    return next(filter(None, bases), None)
