"""Fitting, learning and reporting from the dashboard: one job at a time, in another process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gevent.pool import Group

from woz_core.errors import WozlabError
from woz_web.background import Process, Progress
from woz_web.sessions.edition import Edition
from woz_web.sessions.steady import steady
from woz_web.threads import off_loop


class Lesson(NamedTuple):
    algorithm: str
    name: str | None = None
    dialogues: int | None = None


class Done(NamedTuple):
    summary: str
    policy: str | None = None  # the version that the job has added
    asks_to_replace: bool = False  # a fit has held back from replacing a far larger model


class Jobs(NamedTuple):
    """What the server cannot do by itself. Each takes the study's folder, and can be pickled."""

    fit: Callable[[Path, bool, Progress], Done]
    learn: Callable[[Path, Lesson, Progress], Done]
    report: Callable[[Path, Progress], Done]
    algorithms: Sequence[str]


@dataclass
class Run:
    title: str
    process: Process[Done]
    began: int
    done: Done | None = None
    problem: str = ""

    @property
    def is_over(self) -> bool:
        return bool(self.done or self.problem)

    @property
    def seconds(self) -> int:
        return (steady() - self.began) // 1000


class Workshop:
    def __init__(self, edition: Edition, jobs: Jobs) -> None:
        self.jobs = jobs
        self.run: Run | None = None  # the latest
        self._edition, self._folder = edition, edition.study.folder
        self._waiting = Group()

    @property
    def is_busy(self) -> bool:
        return bool(self.run and not self.run.is_over)

    @property
    def latest_report(self) -> Path | None:
        made = self._edition.study.reports.glob("*.html")
        return max(made, key=lambda path: path.stat().st_mtime, default=None)

    def fit(self, replace: bool = False) -> None:
        self._start("Fitting", partial(self.jobs.fit, self._folder, replace), self._edition.reopen)

    def learn(self, lesson: Lesson) -> None:
        self._start("Learning", partial(self.jobs.learn, self._folder, lesson))

    def report(self) -> None:
        self._start("Building the report", partial(self.jobs.report, self._folder))

    def stop(self) -> None:
        if self.run:
            self.run.process.stop()
        self._waiting.join()

    def _start(
        self, title: str, work: Callable[[Progress], Done], then: Callable[[], None] = lambda: None
    ) -> None:
        if self.run and self.is_busy:
            raise WozlabError(f"{self.run.title} is still under way. Wait for it, or stop it.")
        self.run = Run(title, Process(work), steady())
        self._waiting.spawn(self._see_through, self.run, then)

    def _see_through(self, run: Run, then: Callable[[], None]) -> None:
        try:
            done = run.process.run()
            off_loop(then)
            run.done = done
        except (WozlabError, OSError) as error:
            run.problem = str(error)
