"""Keeping a number's groups in order among words that run from right to left."""

import re

from markupsafe import Markup, escape

# Pages that scripts draw have the same patterns, in static/bidi.js.
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NEXT_DIGIT = r"(?:\)?[ \xa0.\-/]?\(?\d)"
_NUMBER = re.compile(rf"(\(?(?:\+\d{_NEXT_DIGIT}*|\d{_NEXT_DIGIT}{{6,}}))")
_SET_APART = Markup('<span dir="ltr">{}</span>')


def in_order(text: str) -> Markup:
    """The text as HTML, with each number that has a plus or seven digits set apart."""
    parts = _NUMBER.split(text) if _RIGHT_TO_LEFT.search(text) else [text]
    return Markup().join(
        _SET_APART.format(part) if place % 2 else escape(part) for place, part in enumerate(parts)
    )
