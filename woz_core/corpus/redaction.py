"""Removing e-mail addresses and phone numbers from what subjects said."""

import re
from functools import partial

from msgspec.structs import replace

from woz_core.acts import Act
from woz_core.corpus.records import Dialogue
from woz_core.language.noise import spoken
from woz_core.study.domain import Domain
from woz_core.study.table import fold

_PERSONAL = re.compile(
    r"(?P<email>(?<![\w.+\-])[\w.+\-]++@[\w\-]++(?:\.[\w\-]++)++)"
    r"|(?<!\d)(?P<date>(?:[0-3]?\d[./\-][0-3]?\d[./\-]20\d\d|20\d\d-[01]\d-[0-3]\d)(?![./\-]?\d))"
    r"|(?<!\d)(?P<phone>\+?\(?\d(?:(?:[^\S\n]|[().\-/\u2010-\u2015\u2212]){0,3}\d){6,})"
)


def _identity(match: re.Match[str]) -> str:
    return fold(match[0]) if match["email"] else re.sub(r"\D", "", match[0])


def _swap(pieces: dict[str, str], word: re.Match[str]) -> str:
    return pieces.get(word[0], word[0])


class Redactor:
    """The entities' own addresses and numbers are not personal, and stay."""

    def __init__(self, domain: Domain) -> None:
        cells = (cell for entity in domain.entities for cell in entity.values())
        self._public = {_identity(match) for cell in cells for match in _PERSONAL.finditer(cell)}
        self.count = 0

    def redact(self, dialogue: Dialogue) -> None:
        """Change the dialogue in place, along with labels and replies that echo the subject."""
        hidden: dict[str, str] = {}
        texts = [
            a for a in (dialogue.ratings | dialogue.subject_answers).values() if isinstance(a, str)
        ]
        for user in dialogue.user_turns:
            texts += (user.text, *(guess.text for guess in user.recognised or ()))
        for match in (match for text in texts for match in _PERSONAL.finditer(text)):
            if not match["date"] and _identity(match) not in self._public:
                hidden[_identity(match)] = f"[{match.lastgroup}]"
                self.count += 1
        if not hidden:
            return

        def clean(text: str) -> str:
            return _PERSONAL.sub(lambda match: hidden.get(_identity(match), match[0]), text)

        def clean_acts(acts: tuple[Act, ...]) -> tuple[Act, ...]:
            return tuple(replace(act, value=act.value and clean(act.value)) for act in acts)

        dialogue.ratings, dialogue.subject_answers = (
            {key: clean(a) if isinstance(a, str) else a for key, a in answers.items()}
            for answers in (dialogue.ratings, dialogue.subject_answers)
        )
        dialogue.notes = [replace(note, text=clean(note.text)) for note in dialogue.notes]
        for turn in dialogue.turns:
            if system := turn.system:
                system.text, system.acts = clean(system.text), clean_acts(system.acts)
                system.choices = tuple(replace(c, draft=clean(c.draft)) for c in system.choices)
        for user in dialogue.user_turns:
            # A noisy channel breaks a number up, so its pieces go as well.
            found = (match for match in _PERSONAL.finditer(user.text) if _identity(match) in hidden)
            pieces = {
                word: hidden[_identity(match)] for match in found for word in spoken(match[0])
            }
            user.text, user.acts = clean(user.text), user.acts and clean_acts(user.acts)
            if user.recognised:
                user.recognised = tuple(
                    replace(r, text=re.sub(r"\S+", partial(_swap, pieces), clean(r.text)))
                    for r in user.recognised
                )
            if user.heard:
                user.heard = tuple(replace(h, acts=clean_acts(h.acts)) for h in user.heard)
