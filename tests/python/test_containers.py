"""Dicts, lists and tuples of arrays."""

import collections
import types

import cuscope
import numpy as np
import pytest
from processes import run

Pair = collections.namedtuple("Pair", "key value")
WEIGHTS = {"conv": {"weight": np.full((2, 2), 1.0), "bias": np.full(2, 2.0)}, "head.weight": np.full((2, 2), 3.0)}


def maxima(container, **options):
    return [(info["name"], info["max"][0]) for info in cuscope.info(container, name="x", **options)]


def test_each_array_is_named_by_its_keys_and_the_rest_is_passed_over(library):
    def full(value):
        return library.array(np.full((5, 5), value))

    container = {
        "layers": [full(1), None, Pair(full(2), (full(3),))],
        7: types.MappingProxyType({"loss": 4.5, "history": [1, 5, 2], "ragged": [[6], [7, 0]]}),
        "others": ["text", np.array(["text"]), np.ndarray, object(), [], library.array(np.zeros((0, 3)))],
    }
    assert maxima(container) == [
        ("x:layers.0", 1),
        ("x:layers.2.key", 2),
        ("x:layers.2.value.0", 3),
        ("x:7.loss", 4.5),
        ("x:7.history", 5),
        ("x:7.ragged.0", 6),
        ("x:7.ragged.1", 7),
    ]


def test_the_results_of_pytorch_and_transformers():
    torch, outputs = pytest.importorskip("torch"), pytest.importorskip("transformers.modeling_outputs")
    assert maxima(torch.tensor([2, 9]).max(0)) == [("x:values", 9), ("x:indices", 1)]
    output = outputs.BaseModelOutput(last_hidden_state=torch.ones(2), attentions=(torch.zeros(2),))
    assert maxima(output) == [("x:last_hidden_state", 1), ("x:attentions.0", 0)]


def test_a_cycle_is_entered_once_and_a_shared_entry_each_time():
    nodes = [{"value": i} for i in range(20)]
    for node in nodes:
        node["all"] = nodes
        node["others"] = list(nodes)
    assert [value for _, value in maxima(nodes)] == list(range(20))
    loop = []
    loop += [loop] * 100 + [1]
    assert maxima(loop) == [("x:100", 1)]
    shared = {"w": 1}
    assert maxima([shared, shared]) == [("x:0.w", 1), ("x:1.w", 1)]


def test_part_picks_entries():
    assert maxima(WEIGHTS, part="*weight") == [("x:conv.weight", 1), ("x:head.weight", 3)]
    assert maxima(WEIGHTS, part=["head.*", "conv.bia?"]) == [("x:conv.bias", 2), ("x:head.weight", 3)]
    assert np.asarray(cuscope.snapshot(WEIGHTS, part="head.*", range=(0, 255)))[0, 0, 0] == 3
    with pytest.raises(ValueError, match="conv.weight, conv.bias, head.weight with part="):
        cuscope.snapshot(WEIGHTS, panes=(2, 1))


def test_a_reference_is_matched_by_key():
    def errors(reference, **options):
        return [info["difference"]["max_abs"] for info in cuscope.info(WEIGHTS, reference=reference, **options)]

    reference = {"head.weight": np.zeros((2, 2)), "conv.bias": np.full(2, 2.5), "conv.weight": np.ones((2, 2))}
    assert errors(reference) == [0, 0.5, 3]
    assert errors(np.ones((2, 2)), part="*weight") == [0, 2]
    assert cuscope.info(np.ones((2, 2)), reference=WEIGHTS, part="head*")["difference"]["max_abs"] == 2
    with pytest.raises(ValueError, match="array has no part named extra"):
        errors(reference | {"extra": 1})
    with pytest.raises(ValueError, match="the reference has no part named head.weight"):
        errors({"conv": WEIGHTS["conv"]})
    with pytest.raises(ValueError, match="array:conv.bias: "):
        errors(np.ones((2, 2)))


@pytest.mark.parametrize(
    ("container", "options", "words"),
    [
        ({}, {}, "holds no array"),
        ([], {}, "holds no array"),
        ({"a": None, "b": np.zeros((0, 3))}, {}, "holds no array"),
        (WEIGHTS, {"part": "tail*"}, "there are conv.weight, conv.bias"),
        (WEIGHTS, {"axes": "hw"}, ":conv.bias: "),
        ({"a.b": 1, "a": {"b": 2}}, {}, "two entries"),
        ({"k" * 256: 1}, {}, "255 bytes"),
    ],
)
@pytest.mark.parametrize("call", [cuscope.show, cuscope.snapshot, cuscope.info])
def test_a_container_that_cannot_be_shown_says_why(call, container, options, words):
    with pytest.raises(ValueError, match=words):
        call(container, **options)


def test_show_gives_a_source_for_each_entry(listen, library):
    viewer = listen()
    script = """
        arrays = [library.array(np.full((5, 5), value)) for value in range(3)]
        cuscope.show({"z": arrays[0], "skipped": arrays[1], "a": [arrays[2]]}, "batch", part=["z", "a.*"])
    """
    assert run(script, library) == ("", [])
    viewer.wait_for(name="batch:z", max=[0])
    viewer.wait_for(name="batch:a.0", max=[2])
    assert len(viewer.frames) == 2
