"""Which version of its policy, and which understander, each condition keeps to."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

from learning import library, understanders
from woz_core.errors import WozlabError
from woz_core.store.events import Assigned
from woz_core.study.folder import STUDY_FILE
from woz_core.study.protocol import Order
from woz_web.sessions.edition import Edition
from woz_web.sessions.ledger import Ledger
from woz_web.sessions.session import LiveSession

log = logging.getLogger(__name__)


class _Pinned(NamedTuple):
    version: str
    understander: str


class Roster:
    """What a condition's real subjects have met, which the log records.

    Until one has, it is the latest that there was when this server started.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._sessions = ledger, ledger.sessions
        self._known: dict[tuple[str, str], _Pinned] = {}  # by condition and policy

    def assign(self, edition: Edition, conditions: Order) -> Assigned:
        named = ((name, edition.file.conditions[name].policy) for name in conditions)
        pinned = {name: self._pinned(edition, name, policy) for name, policy in named if policy}
        return Assigned(
            conditions,
            {name: own.version for name, own in pinned.items()},
            {name: own.understander for name, own in pinned.items()},
        )

    def versions(self, edition: Edition, conditions: Order) -> dict[str, str]:
        return self.assign(edition, conditions).policies

    def prepare(self, edition: Edition) -> None:
        """Load every policy that a subject may meet, and refuse a study that lacks one."""
        for name, condition in edition.file.conditions.items():
            try:
                self._load(edition, self.assign(edition, (name,)))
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
            place = Assigned(session.order, session.policies, session.understanders)
            self._load(
                edition, place if place.order else self.assign(edition, (*edition.file.conditions,))
            )
        except WozlabError as error:
            log.warning("Subject %d began with a policy that cannot run. %s", session.number, error)

    def _load(self, edition: Edition, place: Assigned) -> None:
        for version in place.policies.values():
            edition.pilot(version)
        for name in place.understanders.values():
            edition.understander(name)

    def _pinned(self, edition: Edition, condition: str, policy: str) -> _Pinned:
        key, study, version = (condition, policy), edition.study, None
        for met, understander in self._met(edition, condition, policy):
            version = version or met
            if met == version and understander:
                self._known[key] = _Pinned(met, understander)
                break
        if key not in self._known or version not in (None, self._known[key].version):
            version = version or library.pinned(study, policy)
            own = library.understander_of(study, version) or understanders.pin(study)
            self._known[key] = _Pinned(version, own)
        return self._known[key]

    def _met(
        self, edition: Edition, condition: str, policy: str
    ) -> Iterator[tuple[str, str | None]]:
        """What real subjects were given in a condition, under this name or an earlier one.

        An early log names no understander.
        """
        history = self._ledger.history
        today = history.condition(edition.study.source.version, condition)
        for session in self._sessions.values():
            for name, version in session.policies.items():
                renamed = history.condition(session.record.study_version, name) == today
                same = name == condition and session.file.conditions[name].policy == policy
                if session.replay.source == "live" and (same or renamed):
                    yield version, session.understanders.get(name)
