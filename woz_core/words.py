"""When two spellings are one word."""

import re
import unicodedata


def tidy(text: str) -> str:
    return " ".join(text.split())


def fold(text: str) -> str:
    """What two spellings of one column name or value have in common."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def squash(text: str) -> str:
    """What `Price range`, `price_range` and `pricerange` have in common."""
    return re.sub(r"[\W_]+", "", fold(text)) or fold(text)
