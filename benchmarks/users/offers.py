"""What the system has said about the entities that it offered."""

from benchmarks.users.acts import Acts, slot_values
from benchmarks.users.table import NAME, fold


class Offers:
    def __init__(self) -> None:
        self.name: str | None = None  # of the last entity offered
        self._facts: dict[str | None, dict[str, str]] = {}

    @property
    def facts(self) -> dict[str, str]:
        """What was said about the last entity. An empty value is one that the system lacks."""
        return self._facts.get(self.name, {})

    def note(self, system: Acts) -> None:
        if offer := slot_values(system, "offer"):
            self.name = fold(offer[NAME])
            told = slot_values(system, "inform")
            # Names can repeat, so a fact that contradicts an earlier one means another entity.
            same = all(self.facts.get(slot, value) == value for slot, value in told.items())
            self._facts[self.name] = self.facts | told if same else told
