"""Running a study's live sessions."""

from collections.abc import Callable

from woz_core.study.folder import Folder, Study
from woz_web.server import Links, Server, Settings


def serve(
    folder: Folder,
    host: str = "127.0.0.1",
    port: int | None = None,
    *,
    ready: Callable[[Links], None],
    url: str | None = None,
    database: str | None = None,
    redis: str | None = None,
    seed: int | None = None,
) -> None:
    """Serve until interrupted. `ready` gets the links.

    With no `port`, it takes the first free one from 8000. `url` is the address of a proxy in front.
    `database` moves the study to PostgreSQL for good. `seed` fixes the task cards.
    """
    with Server(Study(folder), Settings(host, port, url, database, redis, seed)) as server:
        ready(server.links)
        server.run()
