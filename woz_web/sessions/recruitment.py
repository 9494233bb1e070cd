"""How subjects arrive from a platform, and what they take back to be paid."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from woz_core.corpus.records import Exit
from woz_core.store.events import submission
from woz_core.study.protocol import Recruitment
from woz_web.sessions.session import LiveSession

# The first parameter names the person.
PARAMETERS = {
    "none": (),
    "prolific": ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"),
    "mturk": ("workerId", "assignmentId", "hitId", "turkSubmitTo"),
}
PROLIFIC = "https://app.prolific.com/submissions/complete?cc={code}"
MTURK, SANDBOX = "https://www.mturk.com", "https://workersandbox.mturk.com"
MTURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
_ID = re.compile(r"[\w\-]{1,100}")


class Payment(NamedTuple):
    code: str
    address: str | None = None
    fields: dict[str, str] | None = None  # to post there; otherwise the address is a link


def arrival(settings: Recruitment, query: Mapping[str, str]) -> str | None:
    """The link's parameters as they are stored, or None if this is only a preview."""
    names = PARAMETERS[settings.platform]
    needed = names[:2] if settings.platform == "mturk" else names[:1]
    if query.get("assignmentId") == MTURK_PREVIEW or not all(
        _ID.fullmatch(query.get(n, "")) for n in needed
    ):
        return None
    return urlencode({name: query[name][:200] for name in names if query.get(name)})


def in_sandbox(recruit: str | None) -> bool:
    return dict(parse_qsl(recruit or "")).get("turkSubmitTo", "").rstrip("/") == SANDBOX


def is_new(session: LiveSession, recruit: str) -> bool:
    """Whether the link names another submission than the one that the visit would be paid by."""
    return submission(recruit) not in (None, submission(session.recruit))


def earns_code(session: LiveSession, reason: Exit) -> bool:
    """A platform expects someone who did not take part to return the task, and not to submit it."""
    settings = session.file.recruitment
    from_platform = settings.platform != "none" and session.recruit
    return bool(session.dialogue) or not from_platform or reason in settings.also_paid


def code(settings: Recruitment, reason: Exit, sign: Callable[[str], str]) -> str:
    """One that the study leaves out is made from its secret, so that it cannot be guessed."""
    return str(getattr(settings.codes, reason) or sign(f"code {reason}")[:8].upper())


def payment(settings: Recruitment, recruit: str | None, code: str) -> Payment:
    given = dict(parse_qsl(recruit or ""))
    if "assignmentId" in given:
        # The link says where to submit, but anyone can write a link.
        server = SANDBOX if in_sandbox(recruit) else MTURK
        address = settings.address or f"{server}/mturk/externalSubmit"
        return Payment(code, address, {"assignmentId": given["assignmentId"], "code": code})
    link = settings.address or (PROLIFIC if "PROLIFIC_PID" in given else None)
    return Payment(code, link and link.replace("{code}", quote(code)))


def platform_origins(settings: Recruitment) -> str:
    """The sites that may frame a subject's page, and that it may post to."""
    if settings.platform != "mturk":
        return ""
    own = "{}://{}".format(*urlsplit(settings.address)) if settings.address else ""
    return f"https://*.mturk.com {own}".strip()
