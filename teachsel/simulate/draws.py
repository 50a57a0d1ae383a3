"""Random numbers that stay the same when a slider asks for more rows, columns or samples.

A seed stands for a table far larger than any experiment needs: samples x rows x columns. An
experiment reads one corner of it, so a sample of 200 rows begins with the sample of 100 rows, and
a picture changes smoothly. NumPy promises that PCG64 gives the same bits in every version.
"""

import math
from functools import cache

import numpy as np
from scipy import special

from teachsel.simulate.experiment import check_seed

_LEVELS = 2**16  # each number is made from 16 random bits
_NUMBERS_IN_A_WORD = 4  # PCG64 gives 64 bits at a time
_HALF_A_WORD = 32
_STRIP = 16  # the table is stored in strips of this many columns, row after row

# Room in the stream of bits for more rows and more strips than the limits allow.
_WORDS_FOR_A_STRIP = 1_000_003
_WORDS_FOR_A_SAMPLE = 101 * _WORDS_FOR_A_STRIP


def normal(seed: int, samples: range, n: int, n_columns: int) -> np.ndarray:
    """Independent standard normal numbers: samples x n x n_columns.

    Each is one of 65,536 equally likely quantiles of the normal distribution, picked at random.
    That is several times faster than NumPy's own normal numbers, and drawing is most of the work.
    """
    return _normal_quantiles().take(_integers(seed, samples, n, n_columns))


def normal_column(seed: int, samples: range, n: int) -> np.ndarray:
    """One column for each sample: samples x n. It is read across a strip, so none is wasted."""
    strip = normal(seed, samples, math.ceil(n / _STRIP), _STRIP)
    return strip.reshape(len(samples), -1)[:, :n]


def bootstrap_rows(seed: int, samples: range, n: int) -> np.ndarray:
    """For each sample, n positions from 0 to n - 1, drawn with replacement."""
    stream = np.random.PCG64(check_seed(seed)).jumped()  # far from the normal numbers' bits
    stream.advance(samples.start * n)
    bits = stream.random_raw((len(samples), n)) >> _HALF_A_WORD
    # The bits are a fraction between 0 and 1. Multiply that by n, and round down.
    return (bits * n >> _HALF_A_WORD).view(np.int64)


@cache
def _normal_quantiles() -> np.ndarray:
    return np.asarray(special.ndtri((np.arange(_LEVELS) + 0.5) / _LEVELS))


def _integers(seed: int, samples: range, n: int, n_columns: int) -> np.ndarray:
    """Independent whole numbers from 0 to 65,535: samples x n x n_columns."""
    stream = np.random.PCG64(check_seed(seed))
    n_strips = math.ceil(n_columns / _STRIP)
    n_words = n * _STRIP // _NUMBERS_IN_A_WORD
    table = np.empty((len(samples), n, n_strips, _STRIP), dtype=np.uint16)
    position = 0
    for place, sample in enumerate(samples):
        for strip in range(n_strips):
            start = sample * _WORDS_FOR_A_SAMPLE + strip * _WORDS_FOR_A_STRIP
            stream.advance(start - position)
            table[place, :, strip] = stream.random_raw(n_words).view(np.uint16).reshape(n, _STRIP)
            position = start + n_words
    return table.reshape(len(samples), n, n_strips * _STRIP)[:, :, :n_columns]
