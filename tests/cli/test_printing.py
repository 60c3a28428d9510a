"""Results as text."""

import json
from decimal import Decimal

import numpy as np
import pytest
from command import DTYPES


def printed_items(plait, array):
    return plait.text("x", *plait.save(x=array)).strip("[]\n").replace(",", " ").split()


def hard_floats(dtype):
    """Every power of two with its neighbours, powers of ten, and random bit patterns."""
    info = np.finfo(dtype)
    powers = np.ldexp(dtype(1), np.arange(info.minexp - info.nmant, info.maxexp))
    tens = (10.0 ** np.arange(-30, 30)).astype(dtype)
    random = np.frombuffer(np.random.default_rng(2).bytes(80_000), dtype)
    neighbours = [np.nextafter(powers, dtype(limit)) for limit in (0, np.inf)]
    return np.concatenate([powers, *neighbours, tens, random, dtype([0.1, -0.0, info.max])])


def test_f64_prints_as_python_does(plait):
    values = np.append(hard_floats(np.float64), [np.inf, -np.inf, np.nan, 13262.8, 1e23])
    assert printed_items(plait, values) == [repr(value) for value in values.tolist()]


def test_f32_prints_the_digits_that_numpy_does(plait):
    values = hard_floats(np.float32)
    values = values[np.isfinite(values)]
    printed = [Decimal(item) for item in printed_items(plait, values)]
    assert printed == [Decimal(np.format_float_scientific(value)) for value in values]


@pytest.mark.parametrize("name", [name for name in DTYPES if name[0] in "iu"])
def test_integer_limits(plait, name):
    info = np.iinfo(DTYPES[name])
    limits = np.array([info.min, info.max], DTYPES[name])
    assert printed_items(plait, limits) == [str(info.min), str(info.max)]


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (7, "7\n"),
        ([7], "[7]\n"),
        (np.zeros((2, 0)), "[]\n"),
        ([True, False], "[true, false]\n"),
        ([[1, 20], [300, 4]], "[[1, 20],\n [300, 4]]\n"),
        ([[[1], [2]], [[3], [4]]], "[[[1],\n  [2]],\n\n [[3],\n  [4]]]\n"),
    ],
)
def test_layout(plait, array, text):
    assert plait.text("x", *plait.save(x=array)) == text


@pytest.mark.parametrize("shape", [(5000,), (50, 100), (10, 20, 25)])
def test_a_pipe_gets_every_value(plait, shape):
    x = np.arange(5000).reshape(shape)
    text = plait.text("x", *plait.save(x=x))
    assert json.loads(text) == x.tolist()
    assert max(map(len, text.splitlines())) <= 80


def test_a_terminal_gets_a_thousand_values_whole(plait):
    assert json.loads(plait.on_terminal("range(1000)")) == list(range(1000))


def test_a_terminal_gets_more_abridged(plait):
    assert plait.on_terminal("range(1001)") == (
        "[0, 1, 2, ..., 998, 999, 1000]  (i64, 1001 values)\n"
    )


def test_a_terminal_gets_aligned_columns(plait):
    x = np.arange(1400, dtype=np.int16).reshape(7, 200)
    assert plait.on_terminal("y = x; n = x |> count", *plait.save(x=x)).splitlines() == [
        "y = [[   0,    1,    2, ...,  197,  198,  199],",
        "     [ 200,  201,  202, ...,  397,  398,  399],",
        "     [ 400,  401,  402, ...,  597,  598,  599],",
        "     ...,",
        "     [ 800,  801,  802, ...,  997,  998,  999],",
        "     [1000, 1001, 1002, ..., 1197, 1198, 1199],",
        "     [1200, 1201, 1202, ..., 1397, 1398, 1399]]  (i16, 1400 values, shape (7, 200))",
        "n = 1400",
    ]
