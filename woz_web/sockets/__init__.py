"""The Socket.IO side.

A command is stored, then both sides are told, and then it is acknowledged with `stored`. An ack
with `error` is final. One with `retry`, or none at all, means that it should be sent again.
"""

import json
import logging
from typing import Any

import msgspec
from flask import Flask
from flask_socketio import SocketIO
from socketio.packet import Packet

from woz_web.access.identity import Access
from woz_web.access.origins import is_own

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


def mount(app: Flask, access: Access) -> Any:
    """Returns the server inside Flask-SocketIO, whose handlers need no request context."""
    quiet = logging.getLogger(f"{__name__}.transport")
    quiet.disabled = True  # it reports only what strangers send; our own faults are logged by us
    return SocketIO(
        app,
        async_mode="gevent",
        async_handlers=False,  # one browser's messages are handled in the order sent
        transports=["websocket"],
        max_http_buffer_size=MAX_PACKET,
        ping_interval=10,
        serializer=_TextPacket,
        cors_allowed_origins=lambda _, environ: is_own(environ, access.address),
        logger=quiet,
        engineio_logger=quiet,
    ).server
