"""The one exception that stands for a user's mistake."""

from collections.abc import Iterable


class WozlabError(Exception):
    """Bad input. The message names the file, the place and the remedy."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for an unknown word: its likely spelling, or else the choices."""
    from rapidfuzz import fuzz, process

    choices = list(known)
    best = process.extractOne(
        word, choices, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70
    )
    if best:
        return f"Did you mean '{best[0]}'?"
    more = ", ..." if len(choices) > 20 else ""
    return f"Choose from: {', '.join(choices[:20])}{more}." if choices else "There are none."


def require_choice(what: str, word: str, known: Iterable[str]) -> None:
    choices = list(known)
    if word not in choices:
        raise WozlabError(f"Unknown {what} '{word}'. {suggest(word, choices)}")


def require_range(what: str, number: float, low: float, high: float) -> None:
    if not low <= number <= high:
        raise WozlabError(f"{what} cannot be {number}. Give a number from {low:,} to {high:,}.")


def require_seed(seed: int) -> None:
    require_range("seed", seed, 0, 2**63 - 1)
