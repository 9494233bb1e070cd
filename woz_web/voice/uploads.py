"""A recording is on disk before its event is, and both are before the page is told."""

from woz_core.errors import WozlabError
from woz_core.speech import audio, recordings
from woz_core.store.backends import StoreError
from woz_web.sessions.commands import Speak
from woz_web.sessions.lab import Lab
from woz_web.sessions.session import LiveSession
from woz_web.threads import off_loop
from woz_web.voice import rules


def examine(session: LiveSession, data: bytes) -> int:
    """The milliseconds that a usable recording lasts."""
    if (samples := audio.decode(data)) is None:
        raise WozlabError(session.file.words["unreadable"])
    if audio.is_silent(samples):
        raise WozlabError(session.file.words["silence"])
    return audio.milliseconds(samples)


def receive(lab: Lab, session: LiveSession, command: Speak, data: bytes) -> None:
    """Stores it once, however often it is sent."""
    lab.catch_up()  # the page's socket may be at a server that is further on
    if command.id in session.stored:
        return
    study, name = lab.edition.study, recordings.name_of(session.record.id, command.id)
    milliseconds = examine(session, data)
    rules.spoke(session, command, milliseconds)  # so that what is refused never reaches the disk
    with lab.watching():
        try:
            off_loop(lambda: recordings.keep(study, name, data))
        except OSError as error:
            raise StoreError(f"{study.recordings}: {error.strerror}. Check the disk.") from None
    try:
        lab.write(session, lambda: rules.spoke(session, command, milliseconds), command.id)
    except StoreError:
        raise  # the event may be stored all the same, and the page will send it again
    except WozlabError:  # the subject has moved on meanwhile, or withdrawn
        off_loop(lambda: recordings.discard(study, name))
        raise
