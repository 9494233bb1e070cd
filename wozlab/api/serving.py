"""Running a study's live sessions."""

from collections.abc import Callable

from woz_core.study.folder import Folder, Study
from woz_web.server import Links, Server


def serve(
    folder: Folder,
    host: str = "127.0.0.1",
    port: int | None = None,
    *,
    ready: Callable[[Links], None],
    seed: int | None = None,
) -> None:
    """Serve until interrupted. `ready` gets the subjects' and the wizard's links.

    With no `port`, it takes the first free one from 8000. `seed` fixes the task cards.
    """
    with Server(Study(folder), host, port, seed) as server:
        ready(server.links)
        server.run()
