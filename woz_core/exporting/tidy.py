"""The corpus as five tables: subjects, dialogues, turns, acts and answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple, get_args

from woz_core.acts import Act, format_acts
from woz_core.corpus.measures import duration, response_times
from woz_core.corpus.records import (
    Choice,
    Dialogue,
    Ending,
    Exit,
    Origin,
    Outcome,
    Recording,
    Source,
    SystemTurn,
)
from woz_core.corpus.replay import Replay
from woz_core.exporting.questions import Form, turn_rating_columns
from woz_core.exporting.tables import Cell, Column, Table
from woz_core.study.history import History, turn_rating_name

Rows = Iterator[Sequence[Cell]]


def _one_of(literal: object) -> str:
    return "; ".join(get_args(literal))


_SUBJECT = Column("subject", "text", "The subject's pseudonym")
_DIALOGUE = Column("dialogue", "text", "The dialogue's id")
_SOURCE = Column("source", "text", "Rehearsal and simulated users are no people", _one_of(Source))
_TURN = Column("turn", "integer", "From 1. A turn is the system's side and then the user's")
_SPEAKER = Column("speaker", "text", "Whose side of the turn", "system; user")
_ORIGIN = Column(
    "origin", "text", "Who gave the acts. `model` means model-labelled", _one_of(Origin)
)
_SUBJECTS = (
    *(_SUBJECT, _SOURCE),
    Column("exit", "text", "How the visit ended. Empty while it goes on", _one_of(Exit)),
    Column("conditions", "text", "Those of their exported dialogues, in the order met"),
    Column("dialogues", "integer", "How many of their dialogues are exported"),
    Column("failed_checks", "integer", "How many attention checks they failed"),
)
_DIALOGUES = (
    *(_DIALOGUE, _SUBJECT, _SOURCE),
    Column("split", "text", "Its part of the corpus"),
    Column("condition", "text", "The experimental condition. NAME@1 is NAME before it was changed"),
    Column("position", "integer", "Its place among the subject's dialogues, from 1"),
    Column("started", "time", "Its first turn, in UTC"),
    Column("seconds", "number", "From its first turn to its last"),
    Column("turns", "integer", "The number of user turns"),
    Column("ended_by", "text", "What ended it", _one_of(Ending)),
    Column("success", "boolean", "An annotator's verdict, or else judged from the goal and acts"),
    Column("success_by", "text", "Which of those", "annotator; goal"),
    Column("reported_success", "boolean", "The subject's own verdict"),
    Column("task", "text", "The task card"),
    Column("policy", "text", "The version of the policy that ran it on autopilot"),
    Column("taken_over", "boolean", "On autopilot, whether a wizard gave any of the replies"),
    Column("copilot", "text", "The version of the policy that suggested replies to the wizard"),
    Column("model_labelled", "integer", "User turns whose acts no person has confirmed"),
    Column("study_version", "text", "A hash of the study file and table that it ran under"),
)
_TURNS = (
    *(_DIALOGUE, _TURN, _SPEAKER),
    Column("text", "text", "What was said. Messages in a row are joined by a line break"),
    Column("acts", "text", "What it meant. Empty is unlabelled, and null() is no act"),
    _ORIGIN,
    Column("labeller", "text", "The wizard or annotator who gave them"),
    Column("at", "time", "When it was stored, in UTC"),
    Column("response_seconds", "number", "From the user's turn until this reply was sent off"),
    Column("heard_text", "text", "The best text out of a recogniser or a noisy channel"),
    Column("heard_acts", "text", "The best acts out of it, which the system went by"),
    Column("heard_score", "number", "Their confidence", "0 to 1"),
    Column("heard_origin", "text", "Who gave those acts", _one_of(Origin)),
    Column("suggestions", "text", "The acts of a policy's replies that the wizard saw, one a line"),
    Column("suggestion_taken", "integer", "Which the wizard took, from 1. 0 is none of them"),
    Column("recording", "text", "A spoken turn's file. Its text is empty until it is transcribed"),
    Column("speech_at", "time", "When the recording, or the reading of the reply, began"),
    Column("speech_seconds", "number", "How long that lasted"),
    Column("speech_outcome", "text", "How the reading of the reply ended", _one_of(Outcome)),
    Column("action", "text", "The summary action that a policy drew, in a condition that explores"),
    Column("action_probability", "number", "The chance that it would draw that one", "0 to 1"),
    Column("explored", "boolean", "Whether that was another than the policy's own choice"),
)
_ACTS = (
    *(_DIALOGUE, _TURN, _SPEAKER),
    Column("type", "text", "The type of an act that was really said, as in DSTC2"),
    Column("slot", "text", "Its slot, if it has one"),
    Column("value", "text", "Its value, if it has one"),
    _ORIGIN,
)
_ANSWERS = (
    *(_SUBJECT, _SOURCE),
    _DIALOGUE._replace(meaning="The dialogue rated. Empty for opening and closing questions"),
    Column("question", "text", "Its id. The answer_ and rating_ columns give its wording"),
    Column("kind", "text", "An answer, or the score of a scale", "item; score"),
    Column("number", "number", "A number, a score, or a scale's point from 1, not reversed"),
    Column("text", "text", "A text, a choice, or that point's label"),
)


class Corpus(NamedTuple):
    dialogues: Sequence[Dialogue]
    successes: Sequence[bool | None]
    positions: Sequence[int]
    dropouts: Sequence[Replay]  # who agreed to take part, but have no dialogue
    history: History


def positions(dialogues: Sequence[Dialogue], whole: Sequence[Dialogue]) -> list[int]:
    """Each one's place among its subject's in the `whole` corpus."""
    seen, places = Counter[str](), {}
    for dialogue in whole:
        seen[dialogue.subject] += 1
        places[dialogue.id] = seen[dialogue.subject]
    return [places[dialogue.id] for dialogue in dialogues]


def forms(corpus: Corpus) -> tuple[Form, Form]:
    """The questions about a subject, and those about a dialogue."""
    visits = [*(d.subject_answers for d in corpus.dialogues), *(r.answers for r in corpus.dropouts)]
    files = corpus.history.files
    return (
        Form([(*file.opening, *file.closing) for file in files], visits),
        Form([file.rating for file in files], (d.ratings for d in corpus.dialogues)),
    )


def tables(corpus: Corpus) -> list[Table]:
    visit, rating = forms(corpus)
    turn_ratings = turn_rating_columns(corpus.history)
    return [
        Table(
            "subjects", [*_SUBJECTS, *visit.columns("answer_")], lambda: _subjects(corpus, visit)
        ),
        Table(
            "dialogues",
            [*_DIALOGUES, *rating.columns("rating_")],
            lambda: _dialogues(corpus, rating),
        ),
        Table("turns", [*_TURNS, *turn_ratings], lambda: _turns(corpus, turn_ratings)),
        Table("acts", _ACTS, lambda: _acts(corpus.dialogues)),
        Table("answers", _ANSWERS, lambda: _answers(corpus, visit, rating)),
    ]


def _by_subject(corpus: Corpus) -> dict[str, list[Dialogue]]:
    """A dropout is given one empty dialogue, which carries what is known of their visit."""
    subjects = defaultdict(list)
    for dialogue in corpus.dialogues:
        subjects[dialogue.subject].append(dialogue)
    for visit in corpus.dropouts:
        stub = Dialogue(id="", subject=visit.session.subject, source=visit.source, exit=visit.exit)
        stub.subject_answers, stub.failed_checks = visit.answers, visit.failed_checks
        subjects[stub.subject].append(stub)
    return subjects


def _subjects(corpus: Corpus, form: Form) -> Rows:
    for subject, own in _by_subject(corpus).items():
        last, met = own[-1], dict.fromkeys(d.condition for d in own if d.condition)
        counts = sum(bool(dialogue.turns) for dialogue in own), len(last.failed_checks)
        yield (
            subject,
            last.source,
            last.exit,
            ", ".join(met),
            *counts,
            *form.cells(last.subject_answers),
        )


def _dialogues(corpus: Corpus, form: Form) -> Rows:
    for d, success, position in zip(
        corpus.dialogues, corpus.successes, corpus.positions, strict=True
    ):
        judge = "annotator" if d.verdicts else None if success is None else "goal"
        yield (
            *(d.id, d.subject, d.source, d.split or "train", d.condition, position),
            *(next(d.sides).at or None, duration(d), len(d.user_turns), d.ended_by),
            *(success, judge, d.reported_success, d.task.text if d.task else None),
            *(
                d.policy,
                d.taken_over if d.policy else None,
                d.copilot,
                d.model_labelled,
                d.study_version,
            ),
            *form.cells(d.ratings),
        )


def _turns(corpus: Corpus, turn_ratings: Sequence[Column]) -> Rows:
    written, unrated = cache(format_acts), (None,) * len(turn_ratings)
    for d in corpus.dialogues:
        asked = turn_rating_name(corpus.history.file(d.study_version))
        for number, (turn, waited) in enumerate(zip(d.turns, response_times(d), strict=True), 1):
            if system := turn.system:
                wizard = system.choices[0].wizard if system.choices else None
                rating = None if system.rating is None else str(system.rating)
                rated = (rating if column.name == asked else None for column in turn_ratings)
                acts = written(system.acts) if system.acts else None
                said = system.text, acts, system.origin, wizard, system.at or None
                unheard, own = (None,) * 4, (*_advice(system.suggested), *_read(system))
                yield d.id, number, "system", *said, waited, *unheard, *own, *_drawn(system), *rated
            if user := turn.user:
                acts = None if user.acts is None else written(user.acts)
                text = user.recognised[0].text if user.recognised else None
                best = max(user.heard or (), key=attrgetter("score"), default=None)
                heard = (written(best.acts), best.score) if best else (None, None)
                yield (
                    *(d.id, number, "user", user.text, acts, user.origin, user.labeller),
                    *(user.at or None, None, text, *heard, user.heard_origin, None, None),
                    *(*_recorded(user.recording), None, None, None, *unrated),
                )


def _drawn(system: SystemTurn) -> tuple[Cell, ...]:
    """With a copilot it is the first suggestion's, whether or not the wizard took that."""
    draw = system.suggested.shown[0].draw if system.suggested else system.draw
    return (draw.action, draw.probability, draw.explored) if draw else (None,) * 3


def _read(system: SystemTurn) -> tuple[Cell, ...]:
    if not (parts := system.playbacks):
        return (None,) * 4
    return None, parts[0].at, sum(part.milliseconds for part in parts) / 1000, parts[-1].outcome


def _recorded(recording: Recording | None) -> tuple[Cell, ...]:
    if not recording:
        return (None,) * 4
    return recording.file, recording.at, recording.milliseconds / 1000, None


def _advice(choice: Choice | None) -> tuple[str | None, int | None]:
    if not choice:
        return None, None
    shown = "\n".join(format_acts(reply.acts) for reply in choice.shown)
    return shown, 0 if choice.taken is None else choice.taken + 1


def _acts(dialogues: Sequence[Dialogue]) -> Rows:
    for dialogue in dialogues:
        for number, turn in enumerate(dialogue.turns, 1):
            for speaker, side in (("system", turn.system), ("user", turn.user)):
                acts: Sequence[Act] = (side and side.acts) or ()
                origin = side.origin if side else None
                yield from (
                    (dialogue.id, number, speaker, a.type, a.slot, a.value, origin) for a in acts
                )


def _answers(corpus: Corpus, visit: Form, rating: Form) -> Rows:
    for subject, own in _by_subject(corpus).items():
        given = [(None, visit, own[-1].subject_answers), *((d.id, rating, d.ratings) for d in own)]
        for dialogue, form, answers in given:
            for name in filter(answers.__contains__, form.names):
                answer, kind = answers[name], "score" if name in form.scales else "item"
                number = None if isinstance(answer, str) else answer
                yield (
                    subject,
                    own[-1].source,
                    dialogue,
                    name,
                    kind,
                    number,
                    form.words(name, answer),
                )
