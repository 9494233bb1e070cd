"""One report that tells a study's story."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np

from learning import library
from learning.transcripts import transcribe
from learning.workers import aside
from simulator.assembly import Simulator, assemble
from simulator.model import FitSummary
from simulator.outcomes import successes
from simulator.storage import load_model
from simulator.threads import one_thread
from woz_core.analysis.results import analyse
from woz_core.corpus.collection import Filter, counted, load_sessions
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError, require_seed
from woz_core.exporting.redaction import redact
from woz_core.files import replacing
from woz_core.store.copies import noting_copy
from woz_core.study.folder import Folder, Study
from wozlab.api import Names, listed, require_free
from wozlab.api.explaining import explain_in
from wozlab.api.fitting import Assessment, assess
from wozlab.reporting import methods, models, people
from wozlab.reporting.document import Block, Table, Transcript, render
from wozlab.reporting.explaining import describe
from wozlab.reporting.policies import Policies

SAMPLES = 12  # at most
ORDER = (
    *("Subjects", "Results by condition", "Wizards", "The simulator", "The reward model"),
    *("Learning", "Policies in simulation", "Does the ranking hold?", "What the best policy does"),
    *("Policies with people", "Sample dialogues", "Methods"),
)


@dataclass(frozen=True)
class Report:
    path: Path
    dialogues: int
    simulated: bool  # whether those were
    sections: list[str]


def report(
    folder: Folder,
    out: Folder | None = None,
    include: Names = (),
    *,
    seed: int = 0,
    announce: Callable[[str], None] = lambda _: None,
) -> Report:
    """Write one self-contained HTML file. It fits and learns nothing that the study lacks."""
    seed, study = require_seed(seed), Study(folder)
    path = study.reports / "report.html" if out is None else Path(out)
    require_free(study, path)
    with noting_copy(study, "export", path):
        return _write(study, _Story(study, listed(include), seed), path, announce)


def _write(study: Study, story: _Story, path: Path, announce: Callable[[str], None]) -> Report:
    sections: dict[str, list[Block]] = {}
    with one_thread():
        for heading, blocks in story.sections():
            announce(heading)
            if made := [*blocks]:
                sections[heading] = made
    sections = {heading: sections[heading] for heading in ORDER if heading in sections}
    lead = [f"A wozlab report of {datetime.now(UTC):%Y-%m-%d}."]
    lead += ["No person took part: every dialogue and rating here is simulated."] * story.simulated
    with replacing(path) as file:
        file.write(render(study.file.title.strip(), study.file.language, lead, sections).encode())
    return Report(path, len(story.corpus), story.simulated, [*sections])


class _Story:
    def __init__(self, study: Study, include: Sequence[str], seed: int) -> None:
        self._study, self._seed, self._sessions = study, seed, load_sessions(study)
        self.corpus = counted(self._sessions, Filter(include))
        self.simulated = bool(self.corpus) and all(dialogue.simulated for dialogue in self.corpus)
        self._won = successes(study, self.corpus)
        redact(study, self._sessions, self.corpus)
        self._samples = [(self.corpus[n], self._won[n]) for n in self._choose_samples()]

    def _choose_samples(self) -> list[int]:
        """At random, one of each outcome in each condition."""
        order = np.random.default_rng(self._seed).permutation(len(self.corpus)).tolist()
        kinds = {(self.corpus[n].condition, self._won[n]): n for n in order}
        return sorted([*kinds.values()][:SAMPLES])

    def sections(self) -> Iterator[tuple[str, Iterator[Block]]]:
        study, corpus = self._study, self.corpus
        mixed = any(dialogue.simulated for dialogue in corpus)
        fit, problem = self._fitted()
        assessed = (
            aside(partial(_assessed, study.folder.resolve(), self._seed)) if fit else lambda: None
        )
        yield "Subjects", people.subjects(self._sessions, corpus)
        yield "Results by condition", people.conditions(analyse(study, corpus, self._won), mixed)
        yield "Wizards", people.wizards(study, corpus)
        simulator, policies = None, None
        if problem:
            yield "The simulator", iter([problem])
        elif fit or (study.file.entities and library.learned_names(study)):
            simulator = assemble(study, None if fit else "agenda", None, "standard")
            train = counted(self._sessions, Filter(fit.include, ["train"])) if fit else []
            met = (name for d in corpus for name in (d.policy, d.copilot) if name)
            policies = Policies(study, simulator, self._seed, met)
            yield "Learning", policies.curves()
            yield "Policies in simulation", policies.comparison()
            yield "Does the ranking hold?", policies.ranking()
            yield "What the best policy does", self._explanation(simulator, policies.names[0])
            yield "Policies with people", policies.beside_people(corpus, self._won)
            yield from _models(fit, len(train), assessed()) if fit else ()
        elif study.file.entities and corpus:
            yield "The simulator", iter(["None has been fitted yet. `wozlab fit` makes it."])
        yield "Sample dialogues", self._dialogues(simulator, policies.names[0] if policies else "")
        setup, headers = simulator and simulator.setup, policies.headers if policies else {}
        yield "Methods", iter([methods.paragraph(study, corpus, setup, headers)])

    def _fitted(self) -> tuple[FitSummary | None, str | None]:
        study = self._study
        try:
            if study.file.entities and study.model.exists():
                return load_model(study.model, study.vocabulary).summary, None
        except WozlabError:
            return None, "The fitted one does not load in the study as it is. Run `wozlab fit`."
        return None, None

    def _explanation(self, simulator: Simulator, name: str) -> Iterator[Block]:
        result = explain_in(self._study, simulator, name, self.corpus, self._seed)
        for caption, rows in describe(result):
            yield Table(f"{caption.rstrip(':.')}.", rows) if rows else caption

    def _dialogues(self, simulator: Simulator | None, best: str) -> Iterator[Block]:
        for dialogue, success in self._samples:
            yield _sample(dialogue, success, "A simulated" if dialogue.simulated else "A real")
        if simulator:
            strategy = library.load_for(self._study, simulator.world, best, self._seed)
            for dialogue, success in transcribe(simulator, self._study, strategy, self._seed, 2):
                dialogue.policy = best
                yield _sample(dialogue, success, "A simulated")


def _assessed(folder: Path, seed: int) -> Assessment | None:
    try:
        return assess(folder, seed=seed)
    except WozlabError:  # one subject, or none left
        return None


def _models(
    fit: FitSummary, available: int, result: Assessment | None
) -> Iterator[tuple[str, Iterator[Block]]]:
    unknown = ["With so few subjects, none can be held out to test it."]
    blocks = [*models.fitted(fit, available), *(models.assessed(result) if result else unknown)]
    yield "The simulator", iter(blocks)
    yield "The reward model", models.reward(fit, result)


def _sample(dialogue: Dialogue, success: bool | None, kind: str) -> Transcript:
    where = f" in the condition '{dialogue.condition}'" if dialogue.condition else ""
    partner = f" with {dialogue.policy}" if dialogue.policy else " of the corpus"
    outcome = {True: ", which succeeded", False: ", which failed", None: ""}[success]
    return Transcript(f"{kind} dialogue{partner}{where}{outcome}.", dialogue)
