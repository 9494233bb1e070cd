"""Redis tells the other servers that the log has grown. It carries no data, and may fail."""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import Any

import gevent

from woz_core.errors import WozlabError
from woz_core.store.backends import missing_extra

log = logging.getLogger(__name__)


def connect(url: str) -> Any:
    """Refuses a malformed URL. A Redis that is down for now is no mistake."""
    try:
        from redis import Redis, RedisError
    except ImportError:
        raise missing_extra("Redis") from None
    try:
        redis = Redis.from_url(url, socket_timeout=2, health_check_interval=10)
        with suppress(RedisError):
            redis.ping()
    except ValueError, TypeError:
        raise WozlabError("--redis must look like redis://host:6379.") from None
    return redis


class Bell:
    """Works on threads of its own, so that no commit ever waits for Redis."""

    def __init__(self, redis: Any, channel: str, heard: Callable[[], None]) -> None:
        from redis import RedisError

        self._redis, self._failure, self._channel, self._heard = redis, RedisError, channel, heard
        self._me = secrets.token_hex(8).encode()
        self._loop = gevent.get_hub().loop
        self._rung, self._closed = Event(), Event()
        for work in (self._publish, self._subscribe):
            Thread(target=work, daemon=True).start()

    def ring(self) -> None:
        self._rung.set()

    def close(self) -> None:
        self._closed.set()
        self._rung.set()

    def _publish(self) -> None:
        while self._rung.wait() and not self._closed.is_set():
            self._rung.clear()
            try:
                self._redis.publish(self._channel, self._me)
            except self._failure:
                self._closed.wait(0.5)

    def _subscribe(self) -> None:
        working = True
        while not self._closed.is_set():
            try:
                with self._redis.pubsub() as news:
                    news.subscribe(self._channel)
                    while not self._closed.is_set():
                        message, working = news.get_message(timeout=1), True
                        if message and message["data"] != self._me:
                            self._loop.run_callback_threadsafe(self._heard)
            except self._failure as error:
                if working:
                    log.warning("No Redis (%s). Servers will hear each other more slowly.", error)
                working = False
                self._closed.wait(0.5)
