"""One study's server: gevent, with Flask for the pages and Socket.IO for the rest."""

import gc
import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple, Self
from urllib.parse import quote

import gevent
from filelock import FileLock, Timeout
from gevent.event import Event
from werkzeug.middleware.proxy_fix import ProxyFix

from learning.library import learned_names
from woz_core.errors import WozlabError, require_seed, require_whole
from woz_core.store.backends import PostgreSQL, StoreError
from woz_core.store.moving import OWNER, move
from woz_core.study.folder import Study
from woz_web import sockets
from woz_web.access.identity import Access
from woz_web.access.keys import Keys
from woz_web.access.origins import allows_microphone, public_address
from woz_web.aftercare import Aftercare
from woz_web.cluster import bell
from woz_web.cluster.peers import Peers
from woz_web.listener import listen
from woz_web.pages import create_app
from woz_web.sessions.lab import Lab
from woz_web.sessions.timekeeper import Timekeeper
from woz_web.sockets.exchange import Exchange
from woz_web.sockets.gate import Gate
from woz_web.voice.hearing import Hearing
from woz_web.voice.views import records
from woz_web.workshop import Jobs, Workshop

NO_MICROPHONE = (
    "This study records speech, but browsers allow no microphone at %s. Before any subject "
    "arrives, put an HTTPS proxy in front and name it with --url. Without one, only a browser on "
    "this machine can take part, by 127.0.0.1."
)
log = logging.getLogger(__name__)


class Links(NamedTuple):
    subject: str
    wizard: str
    researcher: str
    pilot: str
    chat: str | None = None  # with a learned policy, if the study has one
    typist: str | None = None  # if a condition has one


class Settings(NamedTuple):
    host: str
    port: int | None
    url: str | None = None  # where browsers reach it, if that is a proxy
    database: str | None = None
    redis: str | None = None
    seed: int | None = None


class Server:
    """Listens from the moment that it is made, and answers once it runs."""

    def __init__(self, study: Study, settings: Settings, jobs: Jobs) -> None:
        require_seed(settings.seed or 0)
        require_whole("port", settings.port or 0, 0, 65535)
        public = public_address(settings.url) if settings.url else None
        redis = bell.connect(settings.redis) if settings.redis else None
        keys, self._news = Keys.of(study), Event()
        with ExitStack() as self._cleanup:
            self._settle(study, settings, keys.sign(OWNER))
            lab = self._cleanup.enter_context(closing(Lab(study, settings.seed)))
            lab.roster.prepare(lab.edition)
            access, workshop = Access(keys, lab, public), Workshop(lab.edition, jobs)
            self._cleanup.callback(workshop.stop)
            app = create_app(lab, access, workshop)
            meet = self._join_cluster(lab, keys.sign(OWNER), redis)
            exchange = Exchange(sockets.mount(app, access), lab, keys.sign, meet)
            gate = Gate(exchange.sockets, app, access, exchange)
            # An HTTPS address means a proxy, and only that is believed about a request's source.
            site = ProxyFix(app, x_for=int((public or "").startswith("https:")), x_host=1)
            self._http = listen(settings.host, settings.port, site)
            self._cleanup.callback(self._http.stop, 0)
            lab.edition.warm_up()
            self._cleanup.enter_context(closing(Hearing(lab))).start()
            self._start_chores(lab, access, exchange)
            if isinstance(lab.store.backend, PostgreSQL):
                self._every(10, gate.pass_on)
            self._cleanup = self._cleanup.pop_all()
        address = public or _address(settings.host, self._http.server_port)
        self.links = _links(address, access, study)
        if records(study.file) and not allows_microphone(address):
            log.warning(NO_MICROPHONE, address)

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._cleanup.callback(gevent.signal_handler(number, self._http.close).cancel)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self) -> None:
        """Serve until Ctrl+C or SIGTERM."""
        gc.freeze()  # what start-up made stays for good, and need not be scanned again
        with suppress(KeyboardInterrupt):
            self._http.serve_forever(stop_timeout=0)

    def _settle(self, study: Study, settings: Settings, owner: str) -> None:
        """An SQLite file has one server. Servers that start together on PostgreSQL take turns."""
        if settings.redis and not (settings.database or study.database_url.exists()):
            raise WozlabError("--redis joins servers that share PostgreSQL. Give --database too.")
        with FileLock(f"{study.sqlite}.starting"), ExitStack() as stack:
            try:
                stack.enter_context(FileLock(f"{study.sqlite}.serving", timeout=0))
            except Timeout:
                raise WozlabError(
                    f"{study.folder} is being served already. Stop that server."
                ) from None
            if settings.database and (kept := move(study, settings.database, owner)):
                log.warning("The study is now in PostgreSQL. Its SQLite database is in %s.", kept)
            if study.database == study.sqlite:
                self._cleanup.push(stack.pop_all())

    def _join_cluster(self, lab: Lab, owner: str, redis: object) -> Callable[[], None]:
        if not isinstance(backend := lab.store.backend, PostgreSQL):
            return lambda: None
        peers = self._cleanup.enter_context(closing(Peers(backend, lab.attendance)))
        peers.meet()
        with lab.store.writing() as writing:
            if writing.facts().get(OWNER) != owner and peers.count:
                raise WozlabError(
                    f"{lab.edition.study.secrets} is not the one that the study's other servers "
                    "use, so links would not work here. Copy theirs."
                )
            writing.record(OWNER, owner)
        if redis:
            ringer = bell.Bell(redis, f"wozlab {owner}", self._news.set)
            lab.writer.on_commit = self._cleanup.enter_context(closing(ringer)).ring
        self._every(0.2, peers.meet)
        return peers.meet

    def _start_chores(self, lab: Lab, access: Access, exchange: Exchange) -> None:
        timekeeper = self._cleanup.enter_context(closing(Timekeeper(lab)))
        self._every(0.02, timekeeper.release_replies)
        self._every(0.2, timekeeper.end_waits)
        self._every(0.1, exchange.send_bulletin)
        self._every(0.1, lab.catch_up, self._news)
        self._every(0.5, access.refresh)
        self._every(0.5, lab.notice_stalls)
        self._every(1, lab.recover)
        aftercare = self._cleanup.enter_context(closing(Aftercare(lab, access)))
        self._every(1, aftercare.run, aftercare.due)

    def _every(
        self, seconds: float, chore: Callable[[], object], sooner: Event | None = None
    ) -> None:
        def repeat(alarm: Event) -> None:
            while True:
                alarm.wait(seconds)
                alarm.clear()
                try:
                    chore()
                except StoreError:  # the lab reports that
                    gevent.sleep(0.5)
                except Exception:
                    log.exception("A chore failed, and will be tried again")
                    gevent.sleep(5)

        self._cleanup.callback(gevent.spawn(repeat, sooner or Event()).kill)


def _address(host: str, port: int | None) -> str:
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"


def _links(address: str, access: Access, study: Study) -> Links:
    learned = next(iter(learned_names(study)), None)
    typed = any(condition.listener == "typist" for condition in study.file.conditions.values())
    return Links(
        subject=f"{address}/join/{[*access.personal_codes(), access.keys.join][0]}",
        wizard=f"{address}/console?key={access.keys.wizard}",
        researcher=f"{address}/dashboard?key={access.keys.researcher}",
        pilot=f"{address}/join/{access.pilot_code}",
        chat=learned and f"{address}/try/{quote(learned)}?key={access.keys.researcher}",
        typist=f"{address}/typist?key={access.keys.annotator}" if typed else None,
    )
