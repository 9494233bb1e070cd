"""A report's parts, and the one HTML file that they make."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from woz_core.bidi import in_order
from woz_core.corpus.records import Dialogue


class Table(NamedTuple):
    caption: str
    rows: Sequence[Sequence[str]]  # the first is the header


class Picture(NamedTuple):
    caption: str
    svg: str


class Transcript(NamedTuple):
    caption: str
    dialogue: Dialogue


Block = str | Table | Picture | Transcript


def render(title: str, language: str, lead: Sequence[str], sections: dict[str, list[Block]]) -> str:
    """A picture is an image of its own, so that no text in it can become markup on the page."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["in_order"] = in_order
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["as_url"] = lambda svg: (
        f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    )
    template = environment.from_string((files(__package__) / "report.html").read_text("utf-8"))
    return template.render(title=title, language=language, lead=lead, sections=sections)
