def shrinkage() -> None:
    raise NotImplementedError
