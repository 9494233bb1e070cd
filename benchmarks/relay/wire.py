"""A Socket.IO connection that costs little, since it shares the machine with the server."""

import asyncio
import re
from collections.abc import Callable
from typing import Any, cast

import msgspec
from wsproto import ConnectionType, WSConnection, events

_PACKET = re.compile(r"4(\d)(?:/[^,]*,)?(\d*)(.*)", re.DOTALL)
Answer = asyncio.Future[Any]


class Wire(asyncio.Protocol):
    """`opened` and every answer become None if the connection is lost first."""

    def __init__(
        self, namespace: str, auth: object, cookie: str, on_update: Callable[[Any], None]
    ) -> None:
        self.opened, self.closed = Answer(), Answer()
        self._prefix = "" if namespace == "/" else f"{namespace},"
        self._auth, self._cookie, self._on_update = auth, cookie, on_update
        self._socket = WSConnection(ConnectionType.CLIENT)
        self._waiting: dict[int, Answer] = {}
        self._asked, self._text = 0, ""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        headers = [(b"Cookie", self._cookie.encode())] if self._cookie else []
        target = "/socket.io/?EIO=4&transport=websocket"
        self._transport.write(self._socket.send(events.Request("localhost", target, [], headers)))

    def connection_lost(self, _: Exception | None) -> None:
        for answer in (self.opened, self.closed, *self._waiting.values()):
            if not answer.done():
                answer.set_result(None)

    def data_received(self, data: bytes) -> None:
        self._socket.receive_data(data)
        for event in self._socket.events():
            if isinstance(event, events.TextMessage):
                self._text += event.data
                if event.message_finished:
                    frame, self._text = self._text, ""
                    self._receive(frame)
            elif isinstance(event, events.CloseConnection | events.RejectConnection):
                self.cut()

    def ask(self, name: str, data: object) -> Answer:
        answer = Answer()
        if self.closed.done():
            answer.set_result(None)
        else:
            self._asked += 1
            self._waiting[self._asked] = answer
            self._send(f"42{self._prefix}{self._asked}{msgspec.json.encode([name, data]).decode()}")
        return answer

    def tell(self, name: str, data: object) -> None:
        self._send(f"42{self._prefix}{msgspec.json.encode([name, data]).decode()}")

    def cut(self) -> None:
        self._transport.abort()

    def _send(self, frame: str) -> None:
        if self._socket.state.name == "OPEN" and not self._transport.is_closing():
            self._transport.write(self._socket.send(events.TextMessage(frame)))

    def _receive(self, frame: str) -> None:
        if frame[0] == "0":
            self._send(f"40{self._prefix}{msgspec.json.encode(self._auth).decode()}")
        elif frame == "2":
            self._send("3")
        elif packet := _PACKET.fullmatch(frame):
            kind, number, body = packet.groups()
            if kind == "0":
                self.opened.set_result(True)
            elif kind == "3":
                if not (answer := self._waiting.pop(int(number))).done():
                    answer.set_result(msgspec.json.decode(body)[0])
            elif kind != "2":
                self.cut()
            elif body.startswith('["update"'):
                self._on_update(msgspec.json.decode(body)[1])
