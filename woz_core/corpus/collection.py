"""A study's corpus: adding dialogues to it, and the one filter that says which count."""

from collections.abc import Collection, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from woz_core.corpus.labellers import unify_names
from woz_core.corpus.records import Dialogue
from woz_core.corpus.replay import Replay, as_log
from woz_core.corpus.restoring import open_store
from woz_core.corpus.versions import read_history, renamed
from woz_core.errors import WozlabError, require_choice
from woz_core.store.events import VISITS
from woz_core.store.log import Transaction
from woz_core.study.folder import Study

OPTIONAL = ("pilot", "rehearsal", "simulated")


class Filter(NamedTuple):
    """Which dialogues count. An empty `splits` or `conditions` means any."""

    include: Collection[str] = ()
    splits: Collection[str] = ()
    conditions: Collection[str] = ()


def add_dialogues(study: Study, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """Store the dialogues that the study lacks, all or none, and return them."""
    with open_store(study) as store, store.writing() as writing:
        sessions, withdrawn = writing.sessions(), writing.withdrawn()
        gone = {session.subject for session in sessions if session.id in withdrawn}
        visits = {session.id for session in sessions if session.source in VISITS}
        known = {session.id for session in sessions}
        offered = {d.id: d for d in dialogues if any(d.sides) and _visit_of(d.id) not in visits}
        _require_same(writing, [d for name, d in offered.items() if name in known])
        new = [d for d in offered.values() if d.id not in known and d.subject not in gone]
        writing.keep_version(study.source)
        writing.append(chain.from_iterable(as_log(d, study.source.version) for d in new))
    return new


def _visit_of(dialogue: str) -> str:
    return dialogue.rpartition("-")[0]


def _require_same(reading: Transaction, dialogues: Sequence[Dialogue]) -> None:
    """Two corpora may both number their dialogues from 1, and the second must not be dropped."""

    def words(dialogue: Dialogue) -> list[list[str]]:
        return [user.labels[0].text.split() for user in dialogue.user_turns]

    offered = {dialogue.id: dialogue for dialogue in dialogues}
    for session, log in reading.logs_of(offered):
        for stored in Replay(session, log).dialogues:
            if words(stored) != words(offered[session.id]):
                raise WozlabError(
                    f"The study already has a dialogue '{session.id}', with other words. If this "
                    "is another corpus, set its names apart with --prefix."
                )


def find_dialogue(reading: Transaction, name: str) -> tuple[str, int, Dialogue]:
    """With its session, and the number of that session's last event."""
    for session, log in reading.logs_of([name, _visit_of(name)]):
        for dialogue in Replay(session, log).dialogues:
            if dialogue.id == name:
                return session.id, log[-1].seq, dialogue
    raise WozlabError("The study has no such dialogue. Its id is wrong, or its subject withdrew.")


def load_sessions(study: Study, best_only: bool = False) -> list[Replay]:
    """With conditions and questions under the names that they go by today.

    `best_only` cuts n-best lists to their best entry, which saves most of the memory.
    """
    if not study.has_database:
        return []
    with open_store(study) as store, store.reading() as reading:
        history = read_history(reading, study)
        replays = (renamed(Replay(session, log), history) for session, log in reading.logs())
        sessions = [*map(_with_best_only, replays)] if best_only else [*replays]
    unify_names(dialogue for session in sessions for dialogue in session.dialogues)
    return sessions


def _with_best_only(replay: Replay) -> Replay:
    for user in (user for dialogue in replay.dialogues for user in dialogue.user_turns):
        user.recognised = user.recognised and user.recognised[:1]
        user.heard = user.heard and (max(user.heard, key=attrgetter("score")),)
    return replay


def counted(sessions: Sequence[Replay], chosen: Filter) -> list[Dialogue]:
    """The dialogues that count, oldest first.

    The subject must have spoken. Pilots and rehearsals count only if included, and simulated
    dialogues also while there are no real ones. A dialogue with no split is in `train`.
    """
    for source in chosen.include:
        require_choice("kind of dialogue to include:", source, OPTIONAL)
    left_out = set(OPTIONAL) - set(chosen.include)
    spoken = [d for session in sessions for d in session.dialogues if d.user_turns]
    corpus = [d for d in spoken if d.source not in left_out]
    corpus = corpus or [d for d in spoken if d.source == "simulated"]
    for split in chosen.splits:
        require_choice("split", split, sorted({"train", *(d.split or "train" for d in corpus)}))
    for condition in chosen.conditions:
        require_choice("condition", condition, sorted({d.condition or "" for d in corpus} - {""}))
    corpus = [d for d in corpus if not chosen.splits or (d.split or "train") in chosen.splits]
    corpus = [d for d in corpus if not chosen.conditions or d.condition in chosen.conditions]
    return sorted(corpus, key=lambda dialogue: (next(dialogue.sides).at, dialogue.id))


def load_corpus(
    study: Study, split: str | None = None, include: Collection[str] = ()
) -> list[Dialogue]:
    return counted(load_sessions(study), Filter(include, [split] if split else []))


def count_turns(dialogues: Sequence[Dialogue]) -> int:
    return sum(len(dialogue.user_turns) for dialogue in dialogues)


def studies_as_run(study: Study, dialogues: Sequence[Dialogue]) -> dict[str, Study]:
    """The earlier versions of the study that some of these dialogues ran under."""
    versions = {d.study_version for d in dialogues if d.study_version} - {study.source.version}
    if not versions:
        return {}
    with open_store(study) as store, store.reading() as reading:
        # A dialogue from another study's export names a version that is not here.
        return {v: Study(study.folder, reading.version(v)) for v in versions & reading.versions()}
