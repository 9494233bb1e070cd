"""The belief trackers, by name. They differ in how they follow the goal."""

from collections.abc import Callable
from typing import Any, NamedTuple

from woz_core.compiled import Array, Record, Records
from woz_core.state.belief import Belief
from woz_core.state.index import Index
from woz_core.state.trackers import bayes, calibrated, focus, history, learned, mdp, partition
from woz_core.state.trackers.evidence import Evidence


class Nothing(Record):
    unused: bool


class Tracker(NamedTuple):
    """`track` takes in each belief's last exchange. Its last argument is any fitted weights."""

    track: Callable[[Records[Belief], Records[Any], Evidence, Index, Array], None]
    memory: type[Record] = Nothing  # what it keeps for a dialogue besides the belief
    weights: int = 0  # how many it has


TRACKERS = {
    "mdp": Tracker(mdp.track),
    "focus": Tracker(focus.track),
    "focus-deny": Tracker(focus.track_with_denials),
    "bayes": Tracker(bayes.track),
    "partition": Tracker(partition.track, partition.Beam),
    "learned": Tracker(learned.track, history.History, learned.WEIGHTS),
    "calibrated": Tracker(calibrated.track, calibrated.Rows, calibrated.WEIGHTS),
}
