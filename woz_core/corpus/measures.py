"""What can be measured of a dialogue from its record alone."""

from collections.abc import Callable, Sequence

from woz_core.corpus.records import Dialogue
from woz_core.study.folder import Study

# Whether each dialogue succeeded, where that is known. It takes the simulator's user to say.
Judge = Callable[[Study, Sequence[Dialogue]], list[bool | None]]


def duration(dialogue: Dialogue) -> float | None:
    """Seconds from its first turn to its last, if it was timed."""
    times = [side.at for side in dialogue.sides]
    return (max(times) - min(times)) / 1000 or None


def response_times(dialogue: Dialogue) -> list[float | None]:
    """For each turn, seconds from the user's last one until the reply was sent off.

    For a wizard that leaves out the time for which undo and pacing held the reply back.
    """
    times: list[float | None] = []
    asked, timed = None, duration(dialogue)
    for turn in dialogue.turns:
        wait = -1
        if timed and asked is not None and (system := turn.system):
            wait = (system.choices[0].at if system.choices else system.at) - asked
        times.append(wait / 1000 if wait >= 0 else None)
        asked = turn.user.at if turn.user else None
    return times
