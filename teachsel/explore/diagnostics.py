def diagnostics() -> None:
    raise NotImplementedError
