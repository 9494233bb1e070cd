"""What a reader makes of a corpus, whatever its format."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from woz_core.acts import Act
from woz_core.corpus.records import Dialogue


class Request(NamedTuple):
    domain: str | None = None
    questions: Sequence[str] = ()  # the ids of the ratings that the study already has
    progress: Callable[[int, int], None] = lambda *_: None


@dataclass
class Found:
    """All but the first two serve to make a study, where there is none yet."""

    dialogues: list[Dialogue]
    notes: list[str] = field(default_factory=list)
    constraints: dict[str, list[str]] | None = None  # with their values, if the corpus says
    requestable: list[str] = field(default_factory=list)
    needs_all: bool = False  # whether a table that lacks one of those constraints is a mistake
    table: tuple[str, str] | None = None  # the name and the text of its own entity table
    rating: list[dict[str, object]] = field(default_factory=list)


def spoken_acts(dialogues: Sequence[Dialogue]) -> Iterator[tuple[str, Act]]:
    """Each act that was really said, with its speaker."""
    for turn in (turn for dialogue in dialogues for turn in dialogue.turns):
        yield from (("system", act) for act in turn.system_acts)
        yield from (("user", act) for act in (turn.user and turn.user.acts) or ())


def tally_note(lead: str, counts: Counter[str]) -> list[str]:
    if not counts:
        return []
    shown = ", ".join(f"{name[:60]} ({times:,})" for name, times in counts.most_common(12))
    return [f"{lead}: {shown}{', ...' * (len(counts) > 12)}."]
