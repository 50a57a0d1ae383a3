"""The statistics: formulas, least squares, criteria, searches, validation and VIFs."""
