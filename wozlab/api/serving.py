"""Running a study's live sessions."""

import logging
from collections.abc import Callable

from woz_core.corpus.edits import describe_edits
from woz_core.study.folder import Folder, Study
from woz_web.server import Links, Server, Settings
from wozlab.api.jobs import JOBS

log = logging.getLogger(__name__)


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
    study, settings = Study(folder), Settings(host, port, url, database, redis, seed)
    with Server(study, settings, JOBS) as server:
        for note in describe_edits(study):
            log.warning("%s", note)
        ready(server.links)
        server.run()
