def contest() -> None:
    raise NotImplementedError
