"""What a subject's open pages tell the server. None of it is stored."""

from dataclasses import dataclass

from msgspec import Struct


class Status(Struct, frozen=True):
    typing: bool = False  # whether a message is half written
    seen: int = 0  # the last line that the page has shown
    touches: int = 0  # goes up while the subject types, ticks or scrolls


@dataclass
class Presence:
    """Times are by the visit's clock."""

    left_at: int
    touched_at: int = 0
    pages: int = 0  # at this server
    elsewhere: bool = False
    typing: bool = False
    seen: int = 0
    touches: int = 0

    @property
    def is_there(self) -> bool:
        return self.pages > 0 or self.elsewhere
