"""Which results are printed or saved, and in what shape."""

import numpy as np
import pytest
from command import assert_same, npy_bytes

GRID = np.arange(6).reshape(2, 3)
STATISTICS = "t = x * 2; low = t |> reduce(min); high = t |> reduce(max)"


def test_one_result_is_printed_without_its_name(plait):
    assert plait.text("top = x |> reduce(max); y = top - x", "x=1,5") == "[4, 0]\n"


def test_several_results_are_printed_with_names(plait):
    assert plait.text(STATISTICS, "x=1,5") == "low = 2\nhigh = 10\n"


def test_parts_of_a_tuple_are_results(plait):
    program = "(keys, values) = (k, x) |> sort(by = k)"
    assert plait.text(program, "k=7,2", "x=0.5,3") == "keys = [2, 7]\nvalues = [3.0, 0.5]\n"
    assert plait.text(program, "k=7,2", "x=0.5,3", "-o", "keys=k.npy") == "values = [3.0, 0.5]\n"
    assert_same(plait.load("k.npy"), [2, 7])


def test_only_the_parts_that_nothing_reads_are_printed(plait):
    program = "(total, top) = (x, x) |> reduce((left.0 + right.0, max(left.1, right.1)), (0, 0))"
    assert plait.text(f"{program}; mean = total / len(x)", "x=1,5") == "top = 5\nmean = 3\n"


def test_a_tuple_may_be_a_temporary(plait):
    assert plait.text("t = (x, -x) |> sort; t.1", "x=5,1") == "[-1, -5]\n"


@pytest.mark.parametrize("program", ["(x, x)", "pair = (x, x) |> sort"])
def test_a_whole_tuple_is_no_result(plait, program):
    assert "tuple" in plait.error("run", program, "x=1,5")


@pytest.mark.parametrize(
    "stage", ["sort", "unique", "expand(2)", "reduce(max, by = x)", "scatter(index, 0)"]
)
def test_empty_results_keep_their_type(plait, stage):
    program = f"x |> filter(it > 9) |> {stage}"
    inputs = plait.save(x=GRID.astype(np.float32))
    assert plait.text(program, *inputs) == "[]\n"
    assert_same(plait.array(program, *inputs), np.empty(0, np.float32))


def test_saved_result_is_not_printed(plait):
    assert plait.text("x |> filter(it != 0)", "x=3,2,0,1", "-o", "kept.npy") == ""
    assert (plait.folder / "kept.npy").read_bytes() == npy_bytes([3, 2, 1])


def test_results_without_a_file_are_still_printed(plait):
    assert plait.text(STATISTICS, "x=1,5", "-o", "t=t.npy", "-o", "low=low.npy") == "high = 10\n"
    assert_same(plait.load("t.npy"), [2, 10])
    assert_same(plait.load("low.npy"), 2)


def test_bare_output_takes_the_result_that_is_left(plait):
    assert plait.text(STATISTICS, "x=1,5", "-o", "rest.npy", "--output", "low=low.npy") == ""
    assert_same(plait.load("rest.npy"), 10)


def test_one_result_to_two_files(plait):
    plait.text("x", "x=1,5", "-o", "out=a.npy", "-o", "out=b.npy")
    assert plait.load("a.npy").tolist() == plait.load("b.npy").tolist() == [1, 5]


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (["-o", "a.npy"], "must say which result"),
        (["-o", "mean=a.npy"], "'mean', but the program assigns only t, low, high"),
        (["-o", "low=a.npy", "-o", "high=./a.npy"], "the same file"),
        (["-o", "low=/dev/stdout"], "'high' would be printed into"),
    ],
)
def test_unclear_outputs_are_refused(plait, outputs, cause):
    assert cause in plait.error("run", STATISTICS, "x=1,5", *outputs, status=2)
    assert plait.files() == []


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("x * 2 |> map(it + index)", GRID * 3),
        ("top = x |> reduce(max); top - x", 5 - GRID),
        ("x = x + 1", GRID + 1),
        ("x |> scan(sum)", GRID.cumsum()),
        ("x |> filter(it >= 0)", GRID.ravel()),
        ("x |> reduce(sum)", GRID.sum()),
        ("x |> argmax", GRID.argmax()),
        ("x |> sort(descending)", GRID.ravel()[::-1]),
        ("x |> sort(descending) |> map(x)", GRID.ravel()[::-1]),
        ("s = x |> sort(descending); s + x", np.full((2, 3), 5)),
        ("x |> unique", GRID.ravel()),
        ("x |> expand(1)", GRID.ravel()),
        ("x |> histogram(6)", np.ones(6, np.int64)),
        ("x |> scatter(x, len(x))", GRID.ravel()),
        ("x |> reduce(sum, by = x)", GRID.ravel()),
        ("x |> scan(sum, by = x)", GRID.ravel()),
        ("x |> scan(left + right, 0)", GRID.cumsum()),
        ("(x, 1) |> scan(sum) |> map(it.0)", GRID.cumsum()),
        ("(x, 1) |> map(it.0 + it.1)", GRID + 1),
        ("search(x, x)", GRID),
    ],
)
def test_only_elementwise_results_keep_their_shape(plait, program, expected):
    assert_same(plait.array(program, *plait.save(x=GRID)), expected)


@pytest.mark.parametrize("program", ["flat + x", "x + flat"])
@pytest.mark.parametrize("step", [1, -1])
def test_flat_array_takes_the_shape_of_its_partner(plait, program, step):
    inputs = plait.save(flat=GRID.ravel(), x=GRID)[::step]
    assert_same(plait.array(program, *inputs), GRID * 2)


def test_gather_has_the_shape_of_its_indices(plait):
    assert_same(plait.array("x[at]", *plait.save(x=GRID.T, at=GRID)), GRID.T.ravel()[GRID])


def test_unrelated_results_keep_their_own_shapes(plait):
    inputs = plait.save(a=GRID, b=GRID.T)
    plait.text("p = -a; q = -b", *inputs, "-o", "p=p.npy", "-o", "q=q.npy")
    assert_same(plait.load("p.npy"), -GRID)
    assert_same(plait.load("q.npy"), -GRID.T)


@pytest.mark.parametrize(
    "lookup", ["table[at]", "search(table, at)", "at + 0 * len(at) * len(table)"]
)
def test_lookup_takes_no_shape_from_an_unrelated_input(plait, lookup):
    inputs = plait.save(table=GRID.ravel(), at=GRID.ravel(), x=GRID)
    plait.text(f"p = {lookup}; q = -x", *inputs, "-o", "p=p.npy")
    assert_same(plait.load("p.npy"), GRID.ravel())


@pytest.mark.parametrize("program", ["a + b", "a + b + 0 * len(a) * len(b)"])
def test_conflicting_shapes_give_a_flat_result_and_a_warning(plait, program):
    done = plait("run", program, *plait.save(a=GRID, b=GRID.T), "-o", "sum.npy")
    assert done.returncode == 0
    assert all(part in done.stderr for part in [b"warning", b"(2, 3)", b"(3, 2)"])
    assert_same(plait.load("sum.npy"), GRID.ravel() + GRID.T.ravel())
