"""Whether the dialogues of a corpus succeeded."""

from collections.abc import Sequence

from woz_core.corpus.collection import studies_as_run
from woz_core.corpus.records import Dialogue
from woz_core.study.folder import Study


def successes(study: Study, dialogues: Sequence[Dialogue]) -> list[bool | None]:
    """An annotator's verdict, or else the goal's, by the table that the dialogue ran on."""
    outcomes = [dialogue.verdict for dialogue in dialogues]
    earlier = studies_as_run(study, dialogues)
    as_run = [earlier.get(dialogue.study_version or "", study) for dialogue in dialogues]
    open_ = [n for n, d in enumerate(dialogues) if as_run[n].file.entities and d.can_be_judged]
    if open_:
        from simulator.replay import replay  # compiled code takes half a second to load

        chosen = [dialogues[n] for n in open_], [as_run[n].vocabulary for n in open_]
        for n, success in zip(open_, replay(*chosen, outcomes_only=True).successes, strict=True):
            outcomes[n] = success
    return outcomes
