"""The Socket.IO side.

A command is stored, then both sides are told, and then it is acknowledged with `stored`. An ack
with `error` is final. One with `retry`, or none at all, means that it should be sent again.
"""

import json
import logging
from functools import partial
from typing import Any

import msgspec
from engineio.async_drivers._websocket_wsgi import SimpleWebSocketWSGI
from engineio.async_drivers.gevent import Thread
from flask import Flask
from flask_socketio import SocketIO
from gevent.event import Event
from gevent.selectors import DefaultSelector
from socketio.packet import Packet

from woz_web.access.identity import Access
from woz_web.access.origins import is_own
from woz_web.sockets.polling import Polling

MAX_PACKET = 1_000_000  # characters; 200 answers of the greatest length fit


class _Json:
    """msgspec writes faster, but would close the socket over half an emoji."""

    loads = staticmethod(json.loads)

    @staticmethod
    def dumps(data: object, **_: object) -> str:
        return msgspec.json.encode(data).decode()


class _TextPacket(Packet):  # type: ignore[misc]
    uses_binary_events = allow_binary_packets = False
    json = _Json


_WebSocket = partial(
    SimpleWebSocketWSGI, thread_class=Thread, event_class=Event, selector_class=DefaultSelector
)


def mount(app: Flask, access: Access) -> Any:
    """Returns the server inside Flask-SocketIO, whose handlers need no request context."""
    quiet = logging.getLogger(f"{__name__}.transport")
    quiet.disabled = True  # it reports only what strangers send; our own faults are logged by us
    server = SocketIO(
        app,
        async_mode="gevent",
        async_handlers=False,  # one browser's messages are handled in the order sent
        allow_upgrades=False,  # a page polls only once a WebSocket has failed
        http_compression=False,  # an answer's length would tell a watcher about its words
        max_http_buffer_size=MAX_PACKET,
        ping_interval=10,
        serializer=_TextPacket,
        cors_allowed_origins=lambda _, environ: is_own(environ, access.address),
        logger=quiet,
        engineio_logger=quiet,
    ).server
    engine = server.eio
    # Left alone, it takes gevent-websocket if that is installed, which needs a server of its own.
    engine._async = engine._async | {"websocket": _WebSocket}
    engine.disconnect = partial(_close, engine)
    app.wsgi_app = Polling(app.wsgi_app, engine, access.address)  # type: ignore[assignment]
    return server


def _close(engine: Any, sid: str) -> None:
    """Engine.IO would wait for a poll to fetch the last packet, and none may come."""
    if connection := engine.sockets.pop(sid, None):
        connection.close(wait=False)
