"""What the examples print about the public data, beside NumPy's figures."""

import numpy as np
import pytest
from command import Command

AIRPORTS = 305


@pytest.fixture
def example(plait):
    def find(name):
        binary = plait.binary.with_name(name)
        if not binary.exists():
            pytest.skip("the examples are not built beside the command")
        return Command(binary, plait.folder)

    return find


@pytest.fixture
def figures_of(example, public_data):
    def run(name):
        credit, *lines = example(name).output(public_data).decode().splitlines()
        assert "github.com" in credit
        figures = {label: float(value) for label, value in (line.split(": ") for line in lines)}
        return pytest.approx(figures, rel=1e-8)

    return run


@pytest.fixture
def flights(public_data):
    """A dense matrix, from origin to destination."""
    origin, destination, count = (
        np.load(public_data / "flights" / f"{name}.npy")
        for name in ["origin", "destination", "count"]
    )
    matrix = np.zeros((AIRPORTS, AIRPORTS), np.int64)
    matrix[origin, destination] = count
    return matrix


@pytest.fixture
def price(public_data):
    return np.load(public_data / "gas" / "price.npy")


def test_airports(figures_of, flights):
    busiest = flights.sum(axis=1).argmax()
    assert figures_of("airports") == {
        "airports with departures": AIRPORTS - 2,
        "the busiest": busiest,
        "its departures": flights[busiest].sum(),
        "its mean departures per route": flights[busiest].mean(where=flights[busiest] > 0),
        "its arrivals": flights[:, busiest].sum(),
    }


def test_route_graph(figures_of, flights):
    within = [np.arange(AIRPORTS) == 0]
    while ((further := within[-1] | (within[-1] @ flights > 0)) != within[-1]).any():
        within.append(further)
    assert figures_of("route_graph") == {
        "entries": np.count_nonzero(flights),
        "empty rows": 2,
        "sum of the product": (flights @ (1 / np.arange(1, AIRPORTS + 1))).sum(),
        "airports reached from airport 0": within[-1].sum(),
        "most flights needed": len(within) - 1,
    }


def test_gas_prices(figures_of, price):
    (missing,) = np.flatnonzero(np.isnan(price))
    price[missing] = price[missing - 1]
    newest = price[::-1][:1000]  # earlier days weigh less than 1e-45
    assert figures_of("gas_prices") == {
        "first missing day": missing,
        "filled with": price[missing],
        "maximum drawdown": (1 - price / np.maximum.accumulate(price)).max(),
        "last average": np.average(newest, weights=0.9 ** np.arange(len(newest))),
    }


def test_variance(figures_of, price):
    assert figures_of("variance") == {"mean": np.nanmean(price), "variance": np.nanvar(price)}


def test_run_length(figures_of, public_data):
    years, days = np.unique_counts(np.load(public_data / "gas" / "year.npy"))
    assert figures_of("run_length") == {
        "days": days.sum(),
        "runs": len(years),
        "last year": years[-1],
        "its days": days[-1],
    }


def test_generated_data_is_announced(example):
    assert example("variance").output().startswith(b"Data: generated")


def test_missing_data_is_an_error(example):
    done = example("variance")("nowhere")
    assert done.returncode == 1
    assert b"nowhere/gas/price.npy: cannot read" in done.stderr
