"""Lists, numbers and random data."""

import numpy as np
import pytest
from command import DTYPES, assert_same
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3,2,0,1", [3, 2, 0, 1]),
        ("3,", [3]),
        (" -1, +2 , 0x10, 010, ", [-1, 2, 16, 10]),
        ("1,2.5", [1, 2.5]),
        ("1e3,2", [1e3, 2]),
        ("nan,inf,-INFINITY", [np.nan, np.inf, -np.inf]),
        ("true,False", [True, False]),
        ("true,2", [1, 2]),
        ("true,0.5", [1, 0.5]),
        (f"{-(2**63)},{2**63 - 1}", [-(2**63), 2**63 - 1]),
        (f"1,{2**64 - 1}", np.array([1, 2**64 - 1], np.uint64)),
        (f"-1.0,{2**63}", [-1.0, 2.0**63]),
    ],
)
def test_list(plait, text, expected):
    assert_same(plait.array("x", f"x={text}"), expected)


@given(st.lists(st.integers(-(2**63), 2**63 - 1) | st.floats() | st.booleans(), min_size=1))
def test_list_has_numpys_type_and_values(plait, items):
    assert_same(plait.array("x", "x=" + "".join(f"{item}," for item in items)), items)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (str(-(2**63)), np.int64(-(2**63))),
        (str(2**64 - 1), np.uint64(2**64 - 1)),
        ("-0.1", np.float64(-0.1)),
        ("true", np.True_),
    ],
)
def test_number_is_a_scalar(plait, value, expected):
    assert_same(plait.array("k", f"k={value}"), expected)


def test_number_takes_the_other_operands_type(plait):
    x = np.float32([1, 3])
    assert_same(plait.array("x * k", *plait.save(x=x), "k=0.1"), x * 0.1)


def test_zero_dimensional_file_is_a_typed_scalar(plait):
    x, k = np.float32([1, 3]), np.float64(0.1)
    assert_same(plait.array("x * k", *plait.save(x=x, k=k)), x.astype(np.float64) * k)


def test_list_of_one_does_not_broadcast(plait):
    assert "'k'" in plait.error("run", "x * k", "x=1,2", "k=3,")


@pytest.mark.parametrize("path", ["1,2.npy", "./7", "./random:i8:1", "a=b"])
def test_paths_that_resemble_other_inputs(plait, path):
    plait.save(x=[4, 5])
    (plait.folder / "x.npy").rename(plait.folder / path)
    assert plait.text("x", f"x={path}") == "[4, 5]\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,two,3", "item 2, 'two', is not a number"),
        ("1,,3", "item 2, '', is not a number"),
        (",", "item 1"),
        (str(2**64), "does not fit"),
        (str(-(2**63) - 1), "does not fit"),
        ("1e999", "does not fit in f64"),
        (f"-1,{2**63}", "no integer type"),
        ("random:f32", "random:TYPE:COUNT"),
        ("random:float:10", "'float' is not a type"),
        *[
            (f"random:f32:{count}", f"'{count}' is not a count")
            for count in ["", "-1", "1.5", "ten", "2^", "2^-1", "2^64", "1e30", "nan", "1:2"]
        ],
    ],
)
def test_malformed_input(plait, text, cause):
    message = plait.error("run", "x", f"x={text}", status=2)
    assert "input 'x'" in message
    assert cause in message


@pytest.mark.parametrize(
    ("text", "count"), [("0", 0), ("7", 7), ("1e3", 1000), ("2.5e3", 2500), ("2^10", 1024)]
)
def test_random_count(plait, text, count):
    assert plait.array("x", f"x=random:i16:{text}").shape == (count,)


def test_random_larger_than_memory(plait):
    assert "out of memory" in plait.error("run", "x", "x=random:f64:2^53")


@pytest.mark.parametrize("name", DTYPES)
def test_random_is_uniform_over_its_range(plait, name):
    x = plait.array("x", f"x=random:{name}:1e5")
    low, high = {"b": (0, 1), "i": (-100, 100), "u": (0, 200), "f": (0, 1)}[name[0]]
    assert x.dtype == DTYPES[name]
    assert x.mean() == pytest.approx((low + high) / 2, abs=(high - low) / 100)
    if name[0] == "f":
        assert 0 <= x.min() < 0.001 and 0.999 < x.max() < 1
    else:
        assert np.unique(x).tolist() == list(range(low, high + 1))


def test_random_values_never_change(plait):
    def mix(z):
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    gamma = 0x9E3779B97F4A7C15
    seed = 0xAF63DC4C8601EC8C >> 1  # FNV-1a of "a"
    start = mix((seed + gamma) % 2**64)
    expected = [(mix((start + i * gamma) % 2**64) >> 12) / 2**52 for i in range(100)]
    for device in plait.devices():
        assert_same(plait.array("a", "a=random:f64:100", "--device", device), expected)


def test_random_differs_by_name(plait):
    a, b = (plait.array(name, f"{name}=random:f64:1e4") for name in "ab")
    assert abs(np.corrcoef(a, b)[0, 1]) < 0.05
    assert np.intersect1d(a, b).size == 0
