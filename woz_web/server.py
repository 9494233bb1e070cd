"""One study's server: gevent, with Flask for the pages and Socket.IO for the rest."""

import errno
import gc
import signal
import socket
import sys
import threading
from contextlib import ExitStack, closing, suppress
from typing import Any, NamedTuple, Self

import gevent
from filelock import FileLock, Timeout
from flask_socketio import SocketIO
from gevent.pywsgi import WSGIHandler, WSGIServer

from woz_core.errors import WozlabError, require_seed, require_whole
from woz_core.study.folder import Study
from woz_web.access import Access
from woz_web.keys import Keys
from woz_web.pages import create_app
from woz_web.sessions.lab import Lab
from woz_web.sockets import Exchange, SubjectSide, WizardSide

PORTS = range(8000, 8050)
MAX_PACKET = 100_000


class Links(NamedTuple):
    subject: str
    wizard: str
    researcher: str
    pilot: str


class _Handler(WSGIHandler):
    def handle(self) -> None:
        # Without this, a short message waits about 40 ms for an acknowledgement.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        super().handle()

    def log_error(self, msg: str, *args: object) -> None:
        """gevent's messages here are about malformed requests, and hold the sender's address."""


class Server:
    """Listens from the moment that it is made, and answers once it runs."""

    def __init__(self, study: Study, host: str, port: int | None, seed: int | None = None) -> None:
        require_seed(seed or 0)
        require_whole("port", port or 0, 0, 65535)
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(f"{study.database}.serving", timeout=0))
            except Timeout:
                raise WozlabError(
                    f"{study.folder} is being served already. Stop that server."
                ) from None
            keys = Keys.of(study.secrets)
            lab = stack.enter_context(closing(Lab(study, seed)))
            access = Access(keys, lab)
            self._http = _listen(host, port, _application(lab, access))
            stack.callback(self._http.stop, 0)
            lab.edition.warm_up()
            stack.callback(gevent.spawn(lab.keep_time).kill)
            self._cleanup = stack.pop_all()
        shown = socket.gethostname() if host in ("0.0.0.0", "::") else host
        address = f"http://{f'[{shown}]' if ':' in shown else shown}:{self._http.server_port}"
        self.links = Links(
            subject=f"{address}/join/{[*access.personal_codes(), keys.join][0]}",
            wizard=f"{address}/console?key={keys.wizard}",
            researcher=f"{address}/dashboard?key={keys.researcher}",
            pilot=f"{address}/join/{access.pilot_code}",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self) -> None:
        """Serve until Ctrl+C or SIGTERM."""
        _raise_open_file_limit()
        gc.freeze()  # what start-up made stays for good, and need not be scanned again
        with ExitStack() as stack, suppress(KeyboardInterrupt):
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    stack.callback(gevent.signal_handler(number, self._http.close).cancel)
            self._http.serve_forever(stop_timeout=0)


def _application(lab: Lab, access: Access) -> Any:
    app = create_app(lab, access)
    socketio = SocketIO(
        app,
        async_mode="gevent",
        async_handlers=False,  # one browser's messages are handled in the order sent
        transports=["websocket"],
        max_http_buffer_size=MAX_PACKET,
        ping_interval=10,
    )
    exchange = Exchange(socketio, lab, access.keys.sign)
    socketio.on_namespace(SubjectSide(exchange, access))
    socketio.on_namespace(WizardSide(exchange, access))
    return app


def _listen(host: str, port: int | None, app: Any) -> WSGIServer:
    for candidate in PORTS if port is None else [port]:
        try:
            server = WSGIServer(
                (host, candidate), app, handler_class=_Handler, log=None, backlog=1024
            )
            server.init_socket()
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise WozlabError(
                    f"Cannot listen on {host}: {error}. Check --host and --port."
                ) from None
        else:
            return server
    raise WozlabError(f"Port {candidate} on {host} is in use. Choose another --port.")


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
