from teachsel.explore.experiments import truth

__all__ = ["truth"]
