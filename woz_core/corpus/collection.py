"""A study's corpus: adding dialogues to it, and the one filter that says which count."""

from collections.abc import Collection, Sequence
from itertools import chain

from woz_core.corpus.records import Dialogue
from woz_core.corpus.replay import Replay, as_log
from woz_core.errors import require_choice
from woz_core.store.database import EventStore
from woz_core.study.folder import Study

OPTIONAL = ("pilot", "rehearsal")


def add_dialogues(study: Study, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """Store the dialogues that the study lacks, all or none, and return them."""
    with EventStore(study.database) as store, store.writing() as writing:
        known = writing.session_ids()
        new = list({d.id: d for d in dialogues if d.id not in known and d.turns}.values())
        logs = (as_log(dialogue, study.source.version) for dialogue in new)
        writing.keep_version(study.source)
        writing.append(chain.from_iterable(logs))
    return new


def load_corpus(
    study: Study, split: str | None = None, include: Collection[str] = ()
) -> list[Dialogue]:
    """The dialogues that count, oldest first.

    The subject must have spoken. Pilots and rehearsals count only if named in `include`, and
    simulated dialogues only while there are no real ones. A dialogue with no split is in `train`.
    """
    for source in include:
        require_choice("kind of dialogue to include:", source, OPTIONAL)
    left_out = set(OPTIONAL) - set(include)
    if not study.has_database:
        return []
    with EventStore(study.database) as store, store.reading() as reading:
        replays = sorted(
            (Replay(session, log) for session, log in reading.logs()),
            key=lambda replay: (replay.session.at, replay.session.id),
        )
    spoken = [
        d
        for replay in replays
        for d in replay.dialogues
        if d.user_turns and d.source not in left_out
    ]
    return in_split([d for d in spoken if d.source != "simulated"] or spoken, split)


def in_split(dialogues: Sequence[Dialogue], split: str | None) -> list[Dialogue]:
    return [d for d in dialogues if split in (None, d.split or "train")]


def studies_as_run(study: Study, dialogues: Sequence[Dialogue]) -> dict[str, Study]:
    """The earlier versions of the study that some of these dialogues ran under."""
    versions = {d.study_version for d in dialogues if d.study_version} - {study.source.version}
    with EventStore(study.database) as store, store.reading() as reading:
        return {version: Study(study.folder, reading.version(version)) for version in versions}
