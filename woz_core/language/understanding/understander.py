"""Text to a scored n-best list of acts."""

from collections.abc import Mapping, Sequence

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Recognition
from woz_core.language.understanding.choosing import with_choice
from woz_core.language.understanding.decoding import decode
from woz_core.language.understanding.features import Featuriser, Seen
from woz_core.language.understanding.model import Reader
from woz_core.language.understanding.spotter import Spotter

# How often the rules' list holds the truth, before any turn has been labelled.
COVERAGE = {"typed": 0.98, "heard": 0.8}


class Understander:
    """The study's rules, and any models that were fitted on top of them."""

    def __init__(self, spotter: Spotter, readers: Mapping[str, Reader]) -> None:
        self.readers, self._featuriser = readers, Featuriser(spotter)

    def nbest(self, text: str | Sequence[Recognition], system: Sequence[Act]) -> list[Hypothesis]:
        """What `text` may mean as a reply to the `system` acts: best first, and never empty."""
        channel = "typed" if isinstance(text, str) else "heard"
        nbest = self.decide(self._featuriser.see(text, system), system, channel)
        return with_choice(nbest, text, system)

    def decide(self, seen: Seen, system: Sequence[Act], channel: str) -> list[Hypothesis]:
        if reader := self.readers.get(channel):
            return decode(reader.chances(seen, system), system, reader.sharpness, reader.coverage)
        return decode(seen.votes, system, 1.0, COVERAGE[channel])
