from teachsel.explore.experiments import freedman

__all__ = ["freedman"]
