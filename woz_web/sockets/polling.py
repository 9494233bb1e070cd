"""Checks on long polling, which pages use where a network blocks WebSockets.

The gate checks events however they come. But each poll is an HTTP request of its own, so its origin
and size are checked here, and one connection's requests are handled one at a time.
"""

from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qs
from weakref import WeakKeyDictionary
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from gevent.lock import Semaphore
from werkzeug.wrappers import Response
from werkzeug.wsgi import get_content_length

from woz_web.access import quotas
from woz_web.access.origins import is_own

PATH = "/socket.io"
# A proxy that kept an answer would deliver it twice, or to someone else.
_HEADERS = [("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")]
ELSEWHERE = 409  # the connection is not at this server, and the request has had no effect


class Polling:
    def __init__(self, app: WSGIApplication, engine: Any, address: str | None) -> None:
        """`engine` is the Engine.IO server that `app` passes requests to."""
        self._app, self._engine, self._address = app, engine, address
        self._openings, self._bytes = quotas.Quota(quotas.POLLERS), quotas.Quota(quotas.BYTES)
        self._turns: WeakKeyDictionary[object, Semaphore] = WeakKeyDictionary()

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        query = parse_qs(environ.get("QUERY_STRING", ""))
        sid = query["sid"][0] if "sid" in query else None
        is_websocket = query.get("transport") == ["websocket"] and sid is None
        if is_websocket or not environ.get("PATH_INFO", "").startswith(PATH):
            return self._app(environ, start)
        return self._poll(environ, lambda status, own, *_: start(status, own + _HEADERS), sid)

    def _poll(
        self, environ: WSGIEnvironment, start: StartResponse, sid: str | None
    ) -> Iterable[bytes]:
        def refuse(status: int) -> Iterable[bytes]:
            return Response(status=status)(environ, start)

        if not is_own(environ, self._address):
            return refuse(403)
        if sid is None:  # unlike a WebSocket, it costs its sender nothing to keep open
            allowed = self._openings.spend(environ.get("REMOTE_ADDR"))
            return self._app(environ, start) if allowed else refuse(429)
        if not (connection := self._engine.sockets.get(sid)):
            return refuse(ELSEWHERE)
        if environ["REQUEST_METHOD"] != "POST":
            return self._app(environ, start)
        with self._turns.setdefault(connection, Semaphore()):
            size = get_content_length(environ) or 0
            if size <= self._engine.max_http_buffer_size and self._bytes.spend(sid, size):
                return self._app(environ, start)
            self._engine.disconnect(sid)
            return refuse(413)
