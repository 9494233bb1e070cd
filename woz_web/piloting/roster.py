"""Which version of its policy each condition keeps to."""

import logging
from collections.abc import Mapping

from learning import library
from woz_core.errors import WozlabError
from woz_core.study.folder import STUDY_FILE
from woz_core.study.protocol import Order
from woz_web.sessions.edition import Edition
from woz_web.sessions.session import LiveSession

log = logging.getLogger(__name__)


class Roster:
    """The version that a condition's real subjects have met, which the log records.

    Until one has, it is the latest that there was when this server started.
    """

    def __init__(self, sessions: Mapping[str, LiveSession]) -> None:
        self._sessions = sessions
        self._known: dict[tuple[str, str], str] = {}  # by condition and policy

    def versions(self, edition: Edition, conditions: Order) -> dict[str, str]:
        named = ((name, edition.file.conditions[name].policy) for name in conditions)
        return {name: self._version(edition, name, policy) for name, policy in named if policy}

    def prepare(self, edition: Edition) -> None:
        """Load every policy that a subject may meet, and refuse a study that lacks one."""
        for name, condition in edition.file.conditions.items():
            try:
                self._load(edition, self.versions(edition, (name,)))
            except WozlabError as error:
                key = "autopilot" if condition.autopilot else "copilot"
                place = f"{edition.study.folder / STUDY_FILE}, conditions.{name}.{key}"
                raise WozlabError(f"{place}: this policy cannot run. {error}") from None
        for session in self._sessions.values():
            if not session.replay.exit:
                self._prepare_earlier(session)
        if edition.file.has_autopilot and "not by a program" in edition.file.debriefing:
            log.warning("The debrief says that no program chose the replies. Reword it.")

    def _prepare_earlier(self, session: LiveSession) -> None:
        """Refusing for the sake of one visit would keep all others out, so it times out instead."""
        edition = session.edition
        try:
            unplaced = () if session.order else tuple(edition.file.conditions)
            self._load(edition, session.policies or self.versions(edition, unplaced))
        except WozlabError as error:
            log.warning("Subject %d began with a policy that cannot run. %s", session.number, error)

    def _load(self, edition: Edition, versions: Mapping[str, str]) -> None:
        for version in versions.values():
            edition.pilot(version)

    def _version(self, edition: Edition, condition: str, policy: str) -> str:
        for session in self._sessions.values():
            met = session.replay.source == "live" and session.policies.get(condition)
            if met and session.file.conditions[condition].policy == policy:
                self._known[condition, policy] = met
                break
        if (condition, policy) not in self._known:
            self._known[condition, policy] = library.pinned(edition.study, policy)
        return self._known[condition, policy]
