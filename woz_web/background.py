"""Work on the whole corpus runs in a process of its own, where it holds up no session."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

from gevent.lock import Semaphore

from woz_core.errors import WozlabError
from woz_web.threads import off_loop

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
_running = Semaphore(2)


def apart(
    work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """multiprocessing would run the caller's own script again, and with it a second server."""
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((work, args, kwargs))
    with _running:
        done = off_loop(
            lambda: subprocess.run(command, input=job, stdout=subprocess.PIPE, check=True)
        )
    if isinstance(outcome := pickle.loads(done.stdout), WozlabError):
        raise WozlabError(str(outcome))  # whatever it is, the server's own saving has not failed
    return cast(Result, outcome)


def _work() -> None:
    with suppress(AttributeError, OSError):
        os.nice(10)
    work, args, kwargs = pickle.load(sys.stdin.buffer)
    try:
        outcome = work(*args, **kwargs)
    except WozlabError as error:
        outcome = error
    except OSError as error:
        outcome = WozlabError(f"{error.strerror}. Check the server's disk.")
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _work()
