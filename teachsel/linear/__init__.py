"""One fitted linear model: its tests, intervals, influence and VIFs."""
