"""The contest: each method's error on new data, and its paired difference from the winner."""

from teachsel.plots.methods import ranking
from teachsel.plots.picture import Picture
from teachsel.simulate.contest import NOISE_VARIANCE, Contest


def picture(contest: Contest) -> Picture:
    return ranking(contest.table, "Error on new data", NOISE_VARIANCE)
