"""The one exception that stands for a user's mistake."""

from collections.abc import Iterable
from numbers import Real


class WozlabError(Exception):
    """Bad input. The message names the file, the place and the remedy."""

    def __init__(self, *message: str, on_page: str = "") -> None:
        """`on_page` is the message for the staff's pages, if the other names commands."""
        super().__init__(*message)
        self._on_page = on_page

    @property
    def on_page(self) -> str:
        return self._on_page or str(self)


class NeedsConfirmation(WozlabError):  # noqa: N818
    """The request is valid, but would throw away something that its maker may not know of."""

    def __init__(self, consequence: str, remedy: str) -> None:
        super().__init__(consequence, remedy)
        self.consequence = consequence

    def __str__(self) -> str:
        return " ".join(self.args)


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for an unknown word: its likely spelling, or else the choices."""
    from rapidfuzz import fuzz, process

    choices = list(known)
    best = process.extractOne(
        str(word), choices, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70
    )
    if best:
        return f"Did you mean '{best[0]}'?"
    more = ", ..." if len(choices) > 20 else ""
    return f"Choose from: {', '.join(choices[:20])}{more}." if choices else "There are none."


def require_choice(what: str, word: str, known: Iterable[str]) -> None:
    choices = list(known)
    if word not in choices:
        raise WozlabError(f"Unknown {what} '{word}'. {suggest(word, choices)}")


def require_number(what: str, number: object, low: float, high: float) -> float:
    """The number as a plain float, also if it came from numpy."""
    if not (isinstance(number, Real) and low <= float(number) <= high):
        raise WozlabError(f"{what} cannot be {number!r}. Give a number from {low:,} to {high:,}.")
    return float(number)


def require_whole(what: str, number: object, low: int, high: int) -> int:
    if not (checked := require_number(what, number, low, high)).is_integer():
        raise WozlabError(f"{what} cannot be {number!r}. Give a whole number.")
    return int(checked)


def require_seed(seed: object) -> int:
    return require_whole("seed", seed, 0, 2**53 - 1)
