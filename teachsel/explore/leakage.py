from teachsel.explore.experiments import leakage

__all__ = ["leakage"]
