"""Work on the whole corpus runs in a process of its own, where it holds up no session."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import cast

from gevent.lock import Semaphore

from woz_core.errors import WozlabError
from woz_web.threads import off_loop

Progress = Callable[[int, int], None]
_running = Semaphore(2)


class Process[Result]:
    """multiprocessing would run the caller's own script again, and with it a second server."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.progress = (0, 0)  # done, and out of how many
        self._job = pickle.dumps(work)
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self) -> Result:
        if isinstance(outcome := off_loop(self._follow), WozlabError):
            # Whatever it is, the server's own saving has not failed.
            raise WozlabError(outcome.on_page)
        return cast(Result, outcome)

    def stop(self) -> None:
        self._stopped = True
        if self._child:
            self._child.kill()

    def _follow(self) -> object:
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe) as child:
            assert child.stdin
            assert child.stdout
            self._child = child
            with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
                with child.stdin:
                    child.stdin.write(self._job)
                while not self._stopped:
                    finished, value = pickle.load(child.stdout)
                    if finished:
                        return value
                    self.progress = value
            child.kill()
        return WozlabError(
            "It was stopped." if self._stopped else "It broke off. The server's log may say why."
        )


def apart[**Arguments, Result](
    work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    with _running:
        return Process[Result](partial(_silently, partial(work, *args, **kwargs))).run()


def _silently[Result](work: Callable[[], Result], _: Progress) -> Result:
    return work()


def _work() -> None:
    with suppress(AttributeError, OSError):
        os.nice(10)
    parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not be taken for the outcome

    def tell(finished: bool, value: object) -> None:
        parent.write(pickle.dumps((finished, value)))
        parent.flush()

    try:
        outcome = pickle.load(sys.stdin.buffer)(lambda done, total: tell(False, (done, total)))
    except WozlabError as error:
        outcome = error
    except OSError as error:
        outcome = WozlabError(f"{error.strerror}. Check the server's disk.")
    tell(True, outcome)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):  # the server is stopping, or has gone
        _work()
