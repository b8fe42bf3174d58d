"""JAX's arrays that are on several devices, traced or gone."""

import cuscope
import numpy as np
import pytest
from processes import run

pytestmark = pytest.mark.parametrize("library", ["jax", "jax-gpu"], indirect=True)


def test_a_sharded_or_replicated_array_is_shown_whole(library):
    script = """
        import jax
        from jax.sharding import AxisType, NamedSharding, PartitionSpec as P
        values = np.arange(64, dtype="u1").reshape(8, 8)
        for kind in (AxisType.Auto, AxisType.Explicit):
            mesh = jax.make_mesh((2, 2), ("x", "y"), (kind, kind), devices=jax.devices("cpu"))
            for spec in (P(), P("x"), P(None, "y"), P("y", "x"), P(("y", "x"))):
                array = jax.device_put(values, NamedSharding(mesh, spec))
                with jax.set_mesh(mesh):
                    print(np.array_equal(np.asarray(cuscope.snapshot(array, range=(0, 255)))[..., 0], values))
    """
    assert run(script, library, JAX_NUM_CPU_DEVICES="4")[0].split() == ["True"] * 10


def test_inside_jit_a_constant_is_shown_and_a_traced_array_says_what_to_do(library):
    jax, array, seen = library.jax, library.array(np.full((5, 5), 3.0)), []
    jax.jit(lambda: seen.append(cuscope.info(array)["max"]))()
    assert seen == [[3]]
    for transform in (jax.jit, jax.vmap, jax.grad):
        with pytest.raises(ValueError, match="jax.debug.callback"):
            transform(lambda x: cuscope.show({"x": x}))(array)
    jax.jit(lambda x: jax.debug.callback(lambda y: seen.append(cuscope.info(y)["max"]), x + 1))(array)
    jax.effects_barrier()
    assert seen == [[3], [4]]


def test_arrays_with_no_numbers_to_show(library):
    array, key = library.array(np.ones(3)), library.jax.random.key(0)
    assert [info["name"] for info in cuscope.info({"key": key, "w": array})] == ["array:w"]
    for unusable in (key, library.cast(array, "int4")):
        with pytest.raises(ValueError, match="cannot be shown"):
            cuscope.show(unusable)
    array.delete()
    with pytest.raises(ValueError, match="donated"):
        cuscope.show(array)
