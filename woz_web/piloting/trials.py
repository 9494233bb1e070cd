"""A researcher's chat with a policy. Nothing is stored, so it can never count as data."""

from collections.abc import Sequence
from pathlib import Path

import gevent

from learning import library, tuning
from simulator.reward import MAX_TURNS
from woz_core.corpus.records import SystemTurn, Turn, UserTurn
from woz_core.errors import WozlabError
from woz_core.limits import MAX_MESSAGE
from woz_core.study.folder import Study, StudySource
from woz_web.background import apart
from woz_web.piloting.pilot import GOODBYE, GREETING, Mind
from woz_web.sessions.edition import Edition
from woz_web.threads import off_loop


def version(study: Study, name: str) -> str:
    """What a name means now. `tuned` has to search first, which would hold up the sessions."""
    study.require_entities()
    if name == tuning.NAME:
        return apart(_pinned, study.folder, study.source, name)
    return library.pinned(study, name)


def _pinned(folder: Path, source: StudySource, name: str) -> str:
    return library.pinned(Study(folder, source), name)


def converse(edition: Edition, policy: str, said: Sequence[str], seed: str) -> list[Turn]:
    """The dialogue that these messages make. The same `seed` gives the same replies."""
    if len(said) > MAX_TURNS or any(len(text) > MAX_MESSAGE for text in said):
        raise WozlabError("That is too long. Start the chat again.")
    mind = Mind(off_loop(lambda: edition.pilot(policy)), seed)
    own = library.understander_of(edition.study, policy)
    understander = edition.understander(own) if own else edition.latest.understander
    turns = [Turn(SystemTurn(edition.study.generator.say(GREETING), GREETING, "script", 0))]
    for text in said:
        if is_over(turns):
            break
        nbest = understander.nbest(text, turns[-1].system_acts)
        turns[-1].user = UserTurn(text, 0, heard=tuple(nbest), heard_origin="model")
        reply = mind.reply(turns, nbest)
        turns.append(Turn(SystemTurn(reply.text, reply.acts, "model", 0, reply.entity)))
        gevent.sleep(0.001)  # subjects come first
    return turns


def is_over(turns: Sequence[Turn]) -> bool:
    return GOODBYE[0] in turns[-1].system_acts
