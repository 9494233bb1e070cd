"""Running a belief tracker over a study's corpus."""

import time
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

import msgspec

from learning.tracking.calibration import fit_space
from learning.tracking.fitting import fit_network, weights_of
from learning.tracking.hearing import Ear, Hearing, folds, has_input
from learning.tracking.playback import play
from learning.tracking.scoring import Session, TrackerOutput, accuracy, snapshot
from learning.tracking.truth import truths
from simulator.assembly import assemble
from simulator.threads import one_thread
from woz_core.corpus.collection import Filter, counted, load_sessions
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError, require_choice, require_seed
from woz_core.files import replacing
from woz_core.state.space import DEFAULT, Space
from woz_core.state.trackers import TRACKERS
from woz_core.study.folder import Folder, Study
from wozlab.api import Names, listed, require_free
from wozlab.api.fitting import HELD_OUT


class Tracking(msgspec.Struct, frozen=True):
    """The accuracies are shares of the labelled turns, and None if there are none."""

    tracker: str
    split: str  # on `train`, whatever is fitted is fitted without the subject being tracked
    dialogues: int
    simulated: bool
    turns: int
    labelled_turns: int  # that are scored
    joint_accuracy: float | None
    method_accuracy: float | None
    requested_accuracy: float | None
    out: str | None
    untranscribed_turns: int = 0  # from the first of these in a dialogue, no turn is scored


def track(
    folder: Folder,
    split: str | None = None,
    tracker: str = DEFAULT.tracker,
    out: str | PathLike[str] | None = None,
    *,
    seed: int = 0,
    include: Names = (),
) -> Tracking:
    """Track a split, by default dev, validation, test or else train, and score the result.

    `out` gets the beliefs as DSTC tracker output.
    """
    require_choice("tracker", tracker, TRACKERS)
    seed, study = require_seed(seed), Study(folder)
    study.require_entities()
    if out is not None:
        require_free(study, Path(out))
    split, train, corpus = _splits(study, split, listed(include))
    start = time.perf_counter()
    with one_thread():
        ear = Ear(study, train, with_words=tracker == "learned")
        needed = {d.id: d for d in [*(train if tracker == "learned" else ()), *corpus]}
        hearings = {name: ear.hear(dialogue) for name, dialogue in needed.items()}
        found = {s.session_id: s for s in _sessions(study, tracker, train, corpus, hearings, seed)}
    if out is not None:
        name, ordered = _as_listed(split, corpus)
        output = TrackerOutput(name, time.perf_counter() - start, [found[d.id] for d in ordered])
        with replacing(Path(out)) as file:
            file.write(msgspec.json.encode(output))
    tracked = [turn for dialogue in corpus for turn in found[dialogue.id].turns]
    true = (truth for d in corpus for truth in truths(d, hearings[d.id], study.domain))
    return Tracking(
        *(tracker, split, len(corpus), any(d.simulated for d in corpus), len(tracked)),
        *accuracy(zip(tracked, true, strict=True)),
        None if out is None else str(out),
        sum(not has_input(user) for dialogue in corpus for user in dialogue.user_turns),
    )


def _as_listed(split: str, corpus: list[Dialogue]) -> tuple[str, list[Dialogue]]:
    """DSTC's scorer pairs sessions with the lines of the list file that the output names."""
    lists = {dialogue.listing[0] if dialogue.listing else split for dialogue in corpus}
    ordered = sorted(corpus, key=lambda dialogue: dialogue.listing or ("", 0))
    return lists.pop() if len(lists) == 1 else split, ordered


def _splits(
    study: Study, split: str | None, include: Sequence[str]
) -> tuple[str, list[Dialogue], list[Dialogue]]:
    """The split's name, the dialogues to fit to, and those to track."""
    everything = counted(load_sessions(study), Filter(include))
    parts: dict[str, list[Dialogue]] = {}
    for dialogue in everything:
        parts.setdefault(dialogue.split or "train", []).append(dialogue)
    if not parts:
        raise WozlabError(
            f"{study.folder}: no dialogues to track. Collect some with `wozlab serve` or add some "
            "with `wozlab import`."
        )
    if split is None:
        split = next(name for name in (*HELD_OUT, "train", *parts) if name in parts)
    require_choice("split", split, sorted(parts))
    return split, parts.get("train", []), parts[split]


def _sessions(
    study: Study,
    tracker: str,
    train: list[Dialogue],
    corpus: list[Dialogue],
    hearings: Mapping[str, Hearing],
    seed: int,
) -> Iterator[Session]:
    vocabulary, learned = study.vocabulary, tracker == "learned"
    in_turn = learned and corpus is train
    for held in [*folds(train)] or [{train[0].subject}] if in_turn else [set[str]()]:
        space = Space(tracker)
        if tracker == "calibrated":
            world = assemble(study, None if study.model.exists() else "agenda").world
            space = fit_space(world, space, seed)
        if learned:
            lessons = [(d, hearings[d.id]) for d in train if d.subject not in held]
            if (network := fit_network(lessons, vocabulary, seed)) is None:
                raise WozlabError(
                    f"{study.folder}: the learned tracker needs labelled turns of other subjects "
                    "in `train`. Collect or annotate some, or choose another --tracker."
                )
            space = Space(tracker, weights=weights_of(network))
        for dialogue in (d for d in corpus if d.subject in held or not in_turn):
            states = play(dialogue, hearings[dialogue.id], vocabulary, space)
            yield Session(dialogue.id, [snapshot(state, vocabulary.slots) for state in states])
