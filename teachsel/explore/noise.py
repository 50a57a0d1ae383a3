from teachsel.explore.experiments import noise

__all__ = ["noise"]
