"""An export with what only the live side and the simulator know: completion codes, and success."""

import shutil
from pathlib import Path

from simulator.outcomes import successes
from woz_core.corpus.records import Exit
from woz_core.exporting.writing import Exported, Order, export
from woz_core.study.folder import Study
from woz_web.access.keys import Keys
from woz_web.sessions import recruitment


def hand_out(study: Study, out: Path, order: Order) -> Exported:
    def code(reason: Exit) -> str:
        return recruitment.code(study.file.recruitment, reason, Keys.of(study).sign)

    return export(study, out, order, successes, code)


def hand_out_one_file(folder: Path, out: Path, order: Order) -> Path:
    """For a browser, which takes one file. `out` must be alone in its folder."""
    [first, *more] = map(Path, hand_out(Study(folder), out, order).files)
    if not more:
        return first
    return Path(
        shutil.make_archive(
            str(out.parent.with_name(f"corpus-{order.format}")), "zip", first.parent
        )
    )
