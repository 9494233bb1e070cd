"""A study's statistics."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from simulator.outcomes import successes
from woz_core.analysis.agreement import Agreement
from woz_core.analysis.inference import Comparison, Estimate
from woz_core.analysis.results import Reliability, Results, analyse
from woz_core.corpus.collection import Filter, counted, load_sessions
from woz_core.study.folder import Folder, Study
from wozlab.api import Names, listed

if TYPE_CHECKING:
    from pandas import DataFrame

Records = list[dict[str, object]]
_COLUMNS = {
    "conditions": ("measure", "condition", *Estimate._fields),
    "tests": ("measure", "first", "second", *Comparison._fields, "p_holm"),
    "reliability": Reliability._fields,
    "agreement": Agreement._fields,
}


@dataclass(frozen=True)
class Statistics:
    dialogues: int
    subjects: int
    simulated: bool
    failed_checks: int  # subjects who failed one; they are not left out
    results: Results

    @property
    def conditions(self) -> DataFrame:
        return self._frame("conditions")

    @property
    def tests(self) -> DataFrame:
        return self._frame("tests")

    @property
    def reliability(self) -> DataFrame:
        return self._frame("reliability")

    @property
    def agreement(self) -> DataFrame:
        return self._frame("agreement")

    def records(self) -> dict[str, Records]:
        """The four tables as plain rows."""
        estimates, tests, reliability, agreement = self.results
        rows: dict[str, list[tuple[object, ...]]] = {
            "conditions": [(m, c, *e) for m, by in estimates.items() for c, e in by.items()],
            "tests": [(t.measure, t.first, t.second, *t.outcome, t.p_holm) for t in tests],
            "reliability": [*reliability],
            "agreement": [*agreement],
        }
        return {
            name: [dict(zip(columns, row, strict=True)) for row in rows[name]]
            for name, columns in _COLUMNS.items()
        }

    def _frame(self, name: str) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(self.records()[name], columns=[*_COLUMNS[name]])


def stats(
    folder: Folder, include: Names = (), *, split: Names = (), condition: Names = ()
) -> Statistics:
    """Each measure by condition, tests between conditions, reliability and agreement."""
    study = Study(folder)
    corpus = counted(
        load_sessions(study, best_only=True),
        Filter(listed(include), listed(split), listed(condition)),
    )
    return Statistics(
        dialogues=len(corpus),
        subjects=len({dialogue.subject for dialogue in corpus}),
        simulated=any(dialogue.simulated for dialogue in corpus),
        failed_checks=len({dialogue.subject for dialogue in corpus if dialogue.failed_checks}),
        results=analyse(study, corpus, successes(study, corpus)),
    )
