"""Progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache

from typer import echo


class Work:
    def __init__(self, what: str) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        self.bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}"),
            BarColumn(),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._task = self.bar.add_task(what, total=None)

    def advance(self, done: int, total: int) -> None:
        self.bar.update(self._task, completed=done, total=total)

    def announce(self, what: str) -> None:
        self.bar.update(self._task, description=what)
        if self.bar.disable:
            self.note(f"{what}...")

    def note(self, text: str) -> None:
        self.bar.console.print(text, highlight=False, soft_wrap=True)


@contextmanager
def working(what: str, compiles: bool = False) -> Iterator[Work]:
    work = Work(what)
    with ExitStack() as stack:
        if not work.bar.disable:
            stack.enter_context(work.bar)
        if compiles:
            stack.enter_context(explaining_compilation(work.note))
        yield work


def explaining_compilation(
    note: Callable[[str], None] = lambda text: echo(text, err=True),
) -> AbstractContextManager[None]:
    from woz_core.compiled.jit import on_compiling

    return on_compiling(cache(lambda: note("Compiling. Later runs skip this step.")))
