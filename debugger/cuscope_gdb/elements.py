"""From a type of the debug information to one of cuscope's element types."""

from __future__ import annotations

import re

import gdb

SIZES = {
    **{f"{kind}{bits}": bits // 8 for kind in "ui" for bits in (8, 16, 32, 64)},
    **{"bool": 1, "f8e4m3": 1, "f8e5m2": 1, "f16": 2, "bf16": 2, "f32": 4, "f64": 8, "c64": 8, "c128": 16},
}

# The types that would pass for integers, or for another float of their size.
NAMED = {
    r"__half|c10::Half|Eigen::half|cutlass::half_t": "f16",
    r"__nv_bfloat16|__bf16|c10::BFloat16|Eigen::bfloat16|cutlass::bfloat16_t": "bf16",
    r"__nv_fp8_e4m3|c10::Float8_e4m3fn": "f8e4m3",
    r"__nv_fp8_e5m2|c10::Float8_e5m2": "f8e5m2",
    r"[\w:]*::complex<float>": "c64",
    r"[\w:]*::complex<double>": "c128",
}


def name_of(type: gdb.Type) -> str:
    plain = type.strip_typedefs().unqualified()
    return str(plain.name or plain)


def numbers_in(type: gdb.Type) -> tuple[str, list[int]]:
    """The type of the numbers that make up a value, and their shape: none for a float, and [3] for a float3."""
    type = type.strip_typedefs()
    for pattern, number in NAMED.items():
        if re.fullmatch(pattern, name_of(type)):
            return number, []
    if type.code == gdb.TYPE_CODE_ARRAY:
        number, inner = numbers_in(type.target())
        return number, [type.sizeof // max(type.target().sizeof, 1), *inner]
    if type.code == gdb.TYPE_CODE_STRUCT:
        return _numbers_in_struct(type)
    if type.code == gdb.TYPE_CODE_PTR:
        raise gdb.GdbError("the elements hold pointers, and not numbers: show one of them, as in rows[0]")
    if type.code == gdb.TYPE_CODE_BOOL:
        return "bool", []
    if (number := f"{_kind_of(type)}{8 * type.sizeof}") not in SIZES:
        raise gdb.GdbError(f"the elements are {name_of(type)}, which is no number: give a type, as in 64x64:f32")
    return number, []


def _kind_of(type: gdb.Type) -> str:
    if type.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM):
        return "i" if int(gdb.Value(-1).cast(type)) < 0 else "u"
    return {gdb.TYPE_CODE_FLT: "f", gdb.TYPE_CODE_COMPLEX: "c"}.get(type.code, "")


def _numbers_in_struct(type: gdb.Type) -> tuple[str, list[int]]:
    """Members that are all alike are one more axis. A static member has no position."""
    members = [field.type for field in type.fields() if hasattr(field, "bitpos") and not _is_empty(field.type)]
    is_filled = bool(members) and sum(member.sizeof for member in members) == type.sizeof
    if not is_filled or len({name_of(member) for member in members}) > 1:
        raise gdb.GdbError(
            f"the elements are {name_of(type)}, whose members are not all numbers of one type: give a type, as in"
            " 64x64,4:f32"
        )
    number, inner = numbers_in(members[0])
    return number, inner if len(members) == 1 else [len(members), *inner]


def _is_empty(type: gdb.Type) -> bool:
    type = type.strip_typedefs()
    if type.code != gdb.TYPE_CODE_STRUCT:
        return False
    return all(_is_empty(field.type) for field in type.fields() if hasattr(field, "bitpos"))
