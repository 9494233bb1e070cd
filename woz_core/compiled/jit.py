"""The two decorators that compile a function."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numba.extending
from numba.core import event
from platformdirs import user_cache_path

_config: Any = numba.config
_install_listener: Any = event.install_listener
_njit: Any = numba.njit
_jitable: Any = numba.extending.register_jitable
# Compiled code allocates nothing, so it does without numba's reference counts on arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PACKAGES = ("woz_core", "simulator", "learning")
_CONSTANTS = ("acts.py", "limits.py")


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Let compiled code call a function. Called from Python, it runs as plain Python."""
    return cast(Function, _jitable(forceinline=True, **_OPTIONS)(function))


def entry[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code on disk."""
    own_setting = _config.CACHE_DIR
    _config.CACHE_DIR = str(_cache_folder(own_setting))  # numba reads it while decorating
    try:
        return cast(Function, _njit(function, cache=True, **_OPTIONS))
    finally:
        _config.CACHE_DIR = own_setting


@contextmanager
def on_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever numba starts on code that its cache does not hold."""

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            notify()

        def on_end(self, _: object) -> None:
            pass

    with _install_listener("numba:compile", Listener()):
        yield


@cache
def _cache_folder(root: str) -> Path:
    """A folder named after all compiled sources.

    numba alone would run stale code when a callee in another file has changed.
    """
    digest = hashlib.sha256(f"{_config.BOUNDSCHECK}".encode())
    top = Path(__file__).parents[2]
    for path in sorted(path for package in _PACKAGES for path in (top / package).rglob("*.py")):
        source = path.read_bytes()
        if (
            b"woz_core.compiled" in source
            or "compiled" in path.parts[-2:]
            or path.name in _CONSTANTS
        ):
            digest.update(source)
    return (Path(root) if root else user_cache_path("wozlab")) / digest.hexdigest()[:16]
