"""Text to a scored n-best list of acts."""

from collections.abc import Sequence

from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Recognition
from woz_core.language.understanding.spotter import Spotter
from woz_core.limits import MAX_ACTS, MAX_MESSAGE


class Understander:
    def __init__(self, spotter: Spotter) -> None:
        self._spotter = spotter

    def nbest(self, text: str | Sequence[Recognition], system: Sequence[Act]) -> list[Hypothesis]:
        """What `text` may mean as a reply to the `system` acts: best first, and never empty."""
        best = text if isinstance(text, str) else text[0].text if text else ""
        return [Hypothesis(self._spotter.guess(best[:MAX_MESSAGE], system)[:MAX_ACTS], 0.9)]
