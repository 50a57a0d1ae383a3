def flexibility() -> None:
    raise NotImplementedError
