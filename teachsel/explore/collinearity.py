from teachsel.explore.experiments import collinearity

__all__ = ["collinearity"]
