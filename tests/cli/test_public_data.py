"""Real data, and .npy files that other programs wrote."""

import numpy as np
import pytest
from command import assert_same


def test_gas_prices_sum_to_the_same_bits_on_every_device(plait, public_data):
    path = public_data / "gas" / "price.npy"
    price = np.load(path)
    program = "price |> filter(it > 5) |> reduce(sum)"

    total = float(plait.text(program, f"price={path}"))
    assert total == pytest.approx(13262.8, rel=1e-14)
    assert total == pytest.approx(price[price > 5].sum(), rel=1e-14)
    assert plait.text("price |> filter(it > 5) |> count", f"price={path}") == "1857\n"
    for device in plait.devices():
        assert_same(plait.array(program, f"price={path}", "--device", device), total)


def test_flights_from_one_airport(plait, public_data):
    origin, count = (public_data / "flights" / name for name in ["origin.npy", "count.npy"])
    actual = plait.array("n |> filter(origin == 17) |> scan(sum)", f"n={count}", f"origin={origin}")
    assert_same(actual, np.load(count)[np.load(origin) == 17].cumsum(dtype=np.int64))


@pytest.mark.filterwarnings("ignore:Reading `.npy`")
def test_other_programs_files_read_as_numpy_reads_them(plait, public_data):
    paths = sorted((public_data / "npy").glob("*.npy"))
    assert paths
    for path in paths:
        expected = np.load(path)
        if expected.dtype.kind in "biuf":
            assert_same(plait.array("x", f"x={path}"), expected)
        else:
            message = plait.error("run", "x", f"x={path}")
            assert str(path) in message
            assert ("structured" if expected.dtype.names else expected.dtype.name) in message
