"""The tables of docs/recipes.md: each plait cell gives what the page says."""

import re
from pathlib import Path

import numpy as np
import pytest
from command import assert_same

PAGE = Path(__file__).resolve().parents[2] / "docs" / "recipes.md"
SLOTS = 9


def rows_of(columns):
    """The rows of the tables of so many columns that have one for plait, as plain text."""
    for table in re.findall(r"(?:^\|.*\n)+", PAGE.read_text(), re.MULTILINE):
        header, _, *rows = (
            [cell.strip(" `").replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in table.splitlines()
        )
        if len(header) == columns and "plait" in header:
            yield from (pytest.param(*row, id=row[0]) for row in rows)


def inputs_of(rows):
    """Floats are quarters, so that they repeat and sum exactly in any order."""
    random = np.random.default_rng(rows)
    x, y, a, b = random.integers(-20, 45, (4, rows)) / 4
    k = np.repeat(random.integers(0, SLOTS, rows), random.integers(1, 4, rows))[:rows]
    return {
        "x": x,
        "y": y,
        "k": k,
        "i": random.integers(0, rows, rows),
        "a": np.unique(a[:40]),
        "b": np.unique(b[:25]),
        "n": np.int64(SLOTS),
        "v": x[rows // 2],
        "starts": np.flatnonzero(np.diff(k, prepend=-1)),
    }


def edge_inputs():
    """Unlike random data: `x` is sorted and equals `y`, and no value reaches `v`."""
    inputs = inputs_of(30)
    x = np.sort(inputs["x"])
    return inputs | {"x": x, "y": x, "v": np.float64(100)}


def numpy_results(code, inputs):
    names = {"np": np, "out": np.zeros(SLOTS), **inputs}
    if re.search(r"\bout\b", code):
        exec(code, names)
        return [names["out"]]
    value = eval(code, names)
    return value if isinstance(value, tuple) else [value]


def bind(plait, program, inputs):
    used = set(re.findall(r"\w+", program))
    return plait.save(**{name: array for name, array in inputs.items() if name in used})


@pytest.mark.parametrize(("numpy", "_", "program"), list(rows_of(3)))
def test_recipe(plait, numpy, _, program):
    for inputs in [inputs_of(5000), inputs_of(21), edge_inputs()]:
        expected = numpy_results(numpy, inputs)
        names = ["out"] if len(expected) == 1 else ["p", "q"]
        outputs = [f"--output={name}={name}.npy" for name in names]
        assert plait.text(program, *bind(plait, program, inputs), *outputs) == ""
        for name, array in zip(names, expected, strict=True):
            assert_same(plait.load(f"{name}.npy"), array)


@pytest.mark.parametrize(
    ("_", "numpy", "numpy_gives", "program", "plait_gives"),
    list(rows_of(5)),
)
def test_difference(plait, _, numpy, numpy_gives, program, plait_gives):
    inputs = {"z": np.array([2, np.nan, 1, np.nan]), "w": np.array([-7, 7], np.int32)}
    if numpy_gives == "error":
        with pytest.raises(ValueError):
            numpy_results(numpy, inputs)
    else:
        assert str(numpy_results(numpy, inputs)[0].tolist()) == numpy_gives

    bindings = bind(plait, program, inputs)
    if plait_gives == "error":
        assert "out of range" in plait.error("run", program, *bindings)
    else:
        assert plait.text(program, *bindings) == plait_gives + "\n"
