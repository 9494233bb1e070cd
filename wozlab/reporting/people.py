"""The report's sections on subjects, conditions and wizards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from learning.demonstrations import decisions
from simulator.fitting import vocabularies
from woz_core.analysis.results import Results
from woz_core.corpus.collection import count_turns
from woz_core.corpus.measures import response_times
from woz_core.corpus.people import one_visit_each
from woz_core.corpus.records import Dialogue, SystemTurn
from woz_core.corpus.replay import Replay
from woz_core.state.space import Space
from woz_core.study.folder import Study
from wozlab.reporting import figures, statistics
from wozlab.reporting.document import Block, Picture, Table
from wozlab.reporting.words import count, count_dialogues, number, share

EXITS = {
    "completed": "completed",
    "left_early": "left early",
    "no_wizard": "found no wizard",
    "no_consent": "declined consent",
    "device": "had an unsuitable device",
}
CAUSES = {
    "dismissal": "was dismissed",
    "timeout": "timed out",
    "full": "found the study full",
    "connection": "could not stay connected",
}
SITUATIONS = Space(summary="his")
MOST_MISTAKES = 20


def subjects(sessions: Sequence[Replay], corpus: Sequence[Dialogue]) -> Iterator[Block]:
    simulated, people = any(d.simulated for d in corpus), {d.subject for d in corpus}
    if corpus:
        turns = count(count_turns(corpus), "user turn")
        who = count(len(people), "simulated subject" if simulated else "subject")
        yield f"{count_dialogues(len(corpus), simulated)} with {turns}, from {who}."
    else:
        yield "No dialogue counts yet. Run subjects with `wozlab serve`, or use `wozlab import`."
    if fates := Counter(_fate(v) for v in one_visit_each(sessions) if v.source == "live"):
        rows = [[fate, f"{n:,}", share(n / fates.total())] for fate, n in fates.most_common()]
        yield Table("How each person fared.", [["the subject", "people", "share"], *rows])
    if len(splits := Counter(dialogue.split or "train" for dialogue in corpus)) > 1:
        yield f"By split: {', '.join(f'{name} {n:,}' for name, n in splits.most_common())}."
    counted = {dialogue.id for dialogue in corpus}
    left = Counter(d.source for s in sessions for d in s.dialogues if d.id not in counted)
    if (
        left := Counter({kind: left[kind] for kind in ("pilot", "rehearsal", "simulated")})
        - Counter()
    ):
        yield f"Left out: {', '.join(count(n, f'{kind} dialogue') for kind, n in left.items())}."
    if failed := len({d.subject for d in corpus if d.failed_checks}):
        yield f"{count(failed, 'subject')} failed an attention check, and still count here."
    if guessed := sum(dialogue.model_labelled for dialogue in corpus):
        yield f"User turns whose acts are model-labelled, and confirmed by no person: {guessed:,}."


def _fate(visit: Replay) -> str:
    if visit.withdrew_at is not None:
        return "withdrew"
    if visit.exit:
        return CAUSES.get(visit.cause or "", EXITS[visit.exit])
    return "has not finished" if visit.consented else "went no further than the first page"


def conditions(results: Results, simulated: bool) -> Iterator[Block]:
    mark = "Simulated subjects. " * simulated
    compared = {m: by for m, by in results.estimates.items() if len(by) > 1}
    if shown := dict([*compared.items()][:9]):
        caption = f"{mark}Each measure by condition: means over subjects, with 95% intervals."
        yield Picture(caption, figures.as_svg(figures.by_condition(shown)))
    for title, header, rows in statistics.tables(results):
        if rows:
            yield Table(f"{mark}{title.rstrip(':')}.", [header, *rows])


def wizards(study: Study, corpus: Sequence[Dialogue]) -> Iterator[Block]:
    waits: dict[str, list[float]] = defaultdict(list)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for dialogue in corpus:
        for turn, wait in zip(dialogue.turns, response_times(dialogue), strict=True):
            if name := _chooser(turn.system):
                waits[name] += [wait] if wait is not None else []
                choices = turn.system.choices if turn.system else ()
                tallies[name].update(replies=1, edited=sum(choice.edited for choice in choices))
        for note in dialogue.notes:
            names = (_chooser(turn.system) for turn in dialogue.turns[: note.turn + 1][::-1])
            tallies[next(filter(None, names), "")][note.kind] += 1
    alike = _consistency(study, corpus) if study.file.entities else {}
    rows = [
        [
            *(name, f"{tallies[name]['replies']:,}"),
            *(number(np.quantile(own, q).item() if own else None, 1) for q in (0.5, 0.9)),
            share(alike.get(name)),
            *(str(tallies[name][kind]) for kind in ("edited", "undo", "mistake")),
        ]
        for name, own in waits.items()
    ]
    if rows:
        header = ["wizard", "replies", "median s", "90% within s", "consistency"]
        yield Table(
            "Speed, from the subject's turn to the reply. Consistency is the chance that two "
            "unassisted replies in the same summary state take the same kind of action.",
            [[*header, "edited", "undone", "flagged mistakes"], *rows],
        )
    if flagged := [(d, n) for d in corpus for n in d.notes if n.kind == "mistake"][:MOST_MISTAKES]:
        rows = [[dialogue.id, str(note.turn + 1), note.text] for dialogue, note in flagged]
        yield Table("Mistakes that wizards flagged.", [["dialogue", "turn", "note"], *rows])


def _chooser(turn: SystemTurn | None) -> str | None:
    if turn and turn.choices:
        return turn.choices[0].wizard
    stand_ins = {"corpus": "the corpus's system side", "simulator": "simulated wizard"}
    return stand_ins.get(turn.origin) if turn else None


def _consistency(study: Study, corpus: Sequence[Dialogue]) -> dict[str, float]:
    table = SITUATIONS.shape(study.domain.constraints).table
    assert table
    taken: dict[str | None, Counter[tuple[int, int]]] = defaultdict(Counter)
    for dialogue, words in zip(corpus, vocabularies(study, corpus), strict=True):
        made = decisions(dialogue, words, SITUATIONS, lambda seen: table.states(seen.features)[0])
        for state, action, _, turn, _ in (decision for decision in made if decision.unassisted):
            taken[_chooser(turn)][state, action] += 1
    alike = {}
    for name, cells in taken.items():
        states = Counter(state for state, _ in cells.elements())
        # Each decision is held against another in its state, so that common states count no extra.
        same = sum(n * (n - 1) / (states[s] - 1) for (s, _), n in cells.items() if states[s] > 1)
        if name and (paired := sum(n for n in states.values() if n > 1)):
            alike[name] = same / paired
    return alike
