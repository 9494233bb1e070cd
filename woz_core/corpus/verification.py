"""Reading all of a study back, to find damage before its data is needed."""

import zlib
from collections.abc import Iterator
from itertools import pairwise
from zipfile import BadZipFile, ZipFile

from woz_core.corpus.replay import Replay
from woz_core.errors import WozlabError
from woz_core.store.database import EventStore
from woz_core.store.events import VISITS, Event, Session
from woz_core.store.log import DamagedEventError
from woz_core.study.folder import Study, StudyFolder


def problems_in(study: StudyFolder, store: EventStore) -> Iterator[str]:
    try:
        Study(study.folder)
    except WozlabError as error:
        yield f"It will open only once this is mended: {error}"
    with store.reading() as reading:
        for session, log in reading.logs(skip_damaged=True):
            if reading.damaged:
                yield str(reading.damaged[0])
                reading.damaged.clear()
            else:
                yield from _in_session(study, session, log)
    for path in sorted((*study.models.rglob("*.npz"), *study.policies.rglob("*.npz"))):
        try:
            with ZipFile(path) as archive:
                is_whole = archive.testzip() is None
        except BadZipFile, zlib.error, EOFError, NotImplementedError:
            is_whole = False
        if not is_whole:
            yield f"{path.relative_to(study.folder)} is damaged. Fit or learn it again."


def _in_session(study: StudyFolder, session: Session, log: list[Event]) -> Iterator[str]:
    try:
        for earlier, later in pairwise(log):
            if later.seq != earlier.seq + 1:
                raise DamagedEventError(session.id, earlier.seq + 1)
        dialogues = Replay(session, log).dialogues
    except DamagedEventError as error:
        yield str(error)
        return
    users = (user for dialogue in dialogues for user in dialogue.user_turns)
    files = (study.recordings / user.recording.file for user in users if user.recording)
    if session.source in VISITS and (lost := sum(not file.is_file() for file in files)):
        yield f"Session {session.id} has lost {lost:,} of its recordings."
