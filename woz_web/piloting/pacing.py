"""How long the autopilot seems to think, so that its speed does not give it away."""

from collections.abc import Iterable
from math import log
from random import Random

from woz_web.sessions.session import LiveSession

PRIOR_MEDIAN = 4000  # milliseconds, assumed of a wizard until the study has timed its own
PRIOR_SPREAD = 0.5  # of the logarithm
PRIOR_WEIGHT = 10  # in timed replies
LONGEST = 60_000


def thinking_time(session: LiveSession, others: Iterable[LiveSession], rng: Random) -> int:
    """Milliseconds: the condition's own, or else the time that a wizard took for some reply."""
    if (seconds := session.condition.think_seconds) is not None:
        return round(1000 * seconds)
    timed: list[int] = []
    for other in others:
        timed += other.wizard_times
    if (drawn := rng.randrange(len(timed) + PRIOR_WEIGHT)) < len(timed):
        return min(timed[drawn], LONGEST)
    return min(round(rng.lognormvariate(log(PRIOR_MEDIAN), PRIOR_SPREAD)), LONGEST)
