"""Numbers in words, for the terminal and for the report."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wozlab.api.learning import Learned

ERROR_SOURCES = {
    "corpus": "",
    "given": "",
    "understander": " (the understander's, on held-out subjects)",
    "assumed": " (an assumption: no labelled turn shows the real rate)",
}


def count(total: int, noun: str) -> str:
    return f"{total:,} {noun}{'' if total == 1 else 's'}"


def count_dialogues(total: int, simulated: bool) -> str:
    return count(total, "simulated dialogue" if simulated else "dialogue")


def number(value: float | None, digits: int = 2) -> str:
    return "-" if value is None else f"{value:z.{digits}f}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def with_interval(mean: float, low: float | None, high: float | None, form: str = ".2f") -> str:
    return f"{mean:{form}}" + ("" if low is None else f" [{low:{form}}, {high:{form}}]")


def verdict(learned: Learned) -> str:
    """Whether a new policy is shown to be better than the wizard."""
    if learned.lead is None:
        return "No gain over a wizard can be shown, since there is no fitted corpus of one."
    lead = with_interval(*learned.lead, "+z.1f")
    if learned.beats_wizard:
        return f"It leads the wizard by {lead} in simulation."
    if learned.lead.low > 0:
        return (
            f"No gain over the wizard can be shown. It leads the wizard's imitation by {lead}, but "
            f"the wizard's own dialogues earned {number(learned.wizard_reward, 1)}."
        )
    return f"No gain over the wizard can be shown: its simulated lead is {lead}."
