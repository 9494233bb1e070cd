"""Keeping scikit-learn to one thread."""

from contextlib import AbstractContextManager
from importlib import import_module

from threadpoolctl import threadpool_limits


def one_thread() -> AbstractContextManager[object]:
    """The matrices are small. Further threads only spin, and on a busy machine cost tenfold."""
    import_module("sklearn.utils.extmath")  # a limit holds only for libraries already loaded
    limit: AbstractContextManager[object] = threadpool_limits(1)
    return limit
