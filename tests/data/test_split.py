import numpy as np
import pandas as pd
import pytest

from teachsel.data.split import split, training_rows
from teachsel.errors import InputError

# From R 4.2.2: set.seed(seed); s = sample(n, floor(train * n)); length(s); sum(s * seq_along(s))
FROM_R = [
    (1232, 0.8, 42, 985, 305106577),
    (13, 0.5, 0, 6, 82),
    (100, 0.29, 1, 28, 23312),
    (2, 0.5, 7, 1, 2),
    (64, 0.75, 123, 48, 39424),
    (32768, 0.9, 5, 29491, 7122675073619),
    (70000, 0.7, 2147483647, 49000, 42205100261253),
]


@pytest.mark.parametrize(("n", "train", "seed", "size", "checksum"), FROM_R)
def test_rows_and_their_order_are_those_of_r(n, train, seed, size, checksum):
    rows = training_rows(n, train, seed, "R") + 1
    assert len(rows) == size
    assert rows @ np.arange(1, size + 1) == checksum


@pytest.mark.parametrize("rng", ["numpy", "R"])
def test_each_row_lands_in_one_part_even_with_a_repeated_index(rng):
    data = pd.DataFrame({"x": range(50)}, index=[7] * 50)
    train, test = split(data, 0.7, seed=3, rng=rng)
    assert (len(train), len(test)) == (35, 15)
    assert sorted([*train.x, *test.x]) == list(range(50))
    assert train.equals(split(data, 0.7, seed=3, rng=rng)[0])
    assert not train.equals(split(data, 0.7, seed=4, rng=rng)[0])


def test_the_parts_can_be_changed_without_touching_the_table():
    data = pd.DataFrame({"x": range(10)})
    for part in split(data):
        part["x"] = -1
    assert data.x.tolist() == list(range(10))


def test_round_off_costs_no_row():
    assert len(training_rows(100, 0.29)) == 29


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"train": 80}, "between 0 and 1"),
        ({"train": 1}, "between 0 and 1"),
        ({"train": "0.8"}, "between 0 and 1"),
        ({"train": float("nan")}, "between 0 and 1"),
        ({"train": 0.1}, "no training rows"),
        ({"train": 1 - 1e-12}, "no test rows"),
        ({"seed": -1}, "whole number"),
        ({"seed": 1.5}, "whole number"),
        ({"rng": "r"}, "Did you mean 'R'"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        split(pd.DataFrame({"x": range(5)}), **options)
