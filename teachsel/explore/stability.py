from teachsel.explore.experiments import stability

__all__ = ["stability"]
