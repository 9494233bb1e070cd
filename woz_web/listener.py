"""The TCP and HTTP server, set up so that it is quick, bounded and logs no address."""

import errno
import sys
from contextlib import suppress
from functools import cached_property
from typing import Any

from gevent import socket
from gevent.pywsgi import WSGIHandler, WSGIServer

from woz_core.errors import WozlabError
from woz_web.access.quotas import BYTES, Quota

PORTS = range(8000, 8050)
SILENCE = 60  # seconds after which a connection is closed; a page's socket is pinged far oftener


class _MeteredSocket(socket.socket):
    """The WebSocket library reads on without limit, and a message is measured only once whole."""

    @cached_property
    def _quota(self) -> Quota:
        return Quota(BYTES)

    def recv(self, *args: int) -> bytes:
        data: bytes = super().recv(*args)
        if self._quota.spend(amount=len(data)):
            return data
        self.shutdown(socket.SHUT_RDWR)
        return b""


class _Handler(WSGIHandler):
    def handle(self) -> None:
        with suppress(OSError):  # the other end has gone
            super().handle()

    def get_environ(self) -> dict[str, Any]:
        environ = super().get_environ()
        # Compression would cost memory for each page, and let a small message unpack to a vast one.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        if "HTTP_UPGRADE" in environ:
            self.close_connection = True  # what follows a WebSocket is no HTTP request
        return environ

    def log_error(self, msg: str, *args: object) -> None:
        """gevent's messages here are about malformed requests, and hold the sender's address."""

    def handle_error(self, *_: object) -> None:
        """Pages and events log their own faults. What is left is a malformed WebSocket."""
        self.socket.shutdown(socket.SHUT_RDWR)


class _Server(WSGIServer):
    def do_read(self) -> Any:
        if not (accepted := super().do_read()):
            return None
        connection = _MeteredSocket(self.family, fileno=accepted[0].detach())
        connection.settimeout(SILENCE)
        with suppress(OSError):  # without this, a short message waits 40 ms for an acknowledgement
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection, accepted[1]


def listen(host: str, port: int | None, app: Any) -> WSGIServer:
    _raise_open_file_limit()
    for candidate in PORTS if port is None else [port]:
        try:
            server = _Server((host, candidate), app, handler_class=_Handler, log=None, backlog=2048)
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
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 100_000)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
