"""Keep linear algebra on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """On small matrices and a shared server, waking BLAS threads costs more than the work."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
