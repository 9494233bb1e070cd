"""Teaching the understander from labelled turns, and holding it against other subjects."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from simulator.folds import by_subject
from simulator.model import Understood
from simulator.replay import Place, Readings
from woz_core.acts import DONTCARE, THIS, USER_ACTS, Act, Hypothesis, meaning, resolve_this
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue, Recognition, UserTurn
from woz_core.errors import WozlabError
from woz_core.language.understanding.decoding import LENGTH, decode
from woz_core.language.understanding.features import Featuriser
from woz_core.language.understanding.mentions import Prompt
from woz_core.language.understanding.model import CHANNELS, Reader
from woz_core.language.understanding.training import Example, fit_reader
from woz_core.language.understanding.understander import Understander
from woz_core.study.domain import Domain
from woz_core.study.folder import Study

BY_PEOPLE = ("wizard", "annotator", "corpus")
HELD_OUT = 1500  # turns, after which more would only cost time
REMEMBERED = 50_000  # texts
DEPTH = 5  # of the lists to learn from; the rest would double the time, and teach little
SHARPNESS = (0.6, 0.8, 1.0, 1.25)


class Labelled(NamedTuple):
    text: str | tuple[Recognition, ...]
    system: tuple[Act, ...]
    acts: tuple[Act, ...]
    subject: str
    place: Place


class Validation(NamedTuple):
    figures: Understood
    sharpness: float  # these two suit the held-out turns best
    coverage: float
    readings: Readings  # by the rules or the model, whichever is to be used


def labelled(domain: Domain, corpus: Sequence[Dialogue], channel: str) -> Iterator[Labelled]:
    """The turns that people labelled. A simulated user's words would teach only the templates."""
    checked: dict[Act, tuple[Act, ...]] = {}
    for dialogue in corpus:
        for number, turn in enumerate(() if dialogue.simulated else dialogue.turns):
            text, acts = _lesson(turn.user, channel) if turn.user else (None, None)
            if text is not None and acts is not None:
                checked |= {act: _in_study(domain, act) for act in acts if act not in checked}
                known = resolve_this((a for act in acts for a in checked[act]), turn.system_acts)
                yield Labelled(
                    text, turn.system_acts, known, dialogue.subject, (dialogue.id, number)
                )


def _lesson(
    user: UserTurn, channel: str
) -> tuple[str | tuple[Recognition, ...] | None, tuple[Act, ...] | None]:
    said = user.acts if user.origin in BY_PEOPLE else None
    if channel == "typed":
        return user.text if user.transcribed else None, said
    # Behind a noisy channel, the wizard labelled just what the recogniser gave.
    by_wizard = said is None and user.heard_origin in ("wizard", "annotator")
    return user.recognised, user.understood if by_wizard else said


def _in_study(domain: Domain, act: Act) -> tuple[Act, ...]:
    try:
        return domain.check([act], USER_ACTS)
    except WozlabError:  # a slot that the study no longer has
        return ()


class Course:
    """A corpus's labelled turns, read once, from which models are fitted to some subjects."""

    def __init__(self, study: Study, corpus: Sequence[Dialogue]) -> None:
        self._domain, self._rules = study.domain, Understander(study.spotter, {})
        self._featuriser = Featuriser(study.spotter, REMEMBERED)
        self._known: dict[object, Example] = {}
        self.turns = {channel: [*labelled(study.domain, corpus, channel)] for channel in CHANNELS}
        self._examples = {c: [*map(self._example, turns)] for c, turns in self.turns.items()}

    def _example(self, turn: Labelled) -> Example:
        """Turns that are alike share theirs."""
        text, system, acts, *_ = turn
        key = (text, acts, *(_gist(act, text) for act in system))
        if key not in self._known:
            waiver = Act("inform", Prompt.of(system).asked, DONTCARE)
            label = frozenset(Act("inform", THIS, DONTCARE) if a == waiver else a for a in acts)
            seen = self._featuriser.see(text if isinstance(text, str) else text[:DEPTH], system)
            self._known[key] = Example(seen, system, label)
        return self._known[key]

    def teach(self, channel: str, without: Collection[str] = ()) -> Reader:
        """A recogniser's lists are read better for knowing the clean turns too."""
        distinct, speakers = dict[int, Example](), defaultdict[int, list[str]](list)
        for source in dict.fromkeys((channel, "typed")):
            for turn, example in zip(self.turns[source], self._examples[source], strict=True):
                if turn.subject not in without:
                    distinct[id(example)] = example
                    speakers[id(example)].append(turn.subject)
        examples = [example._replace(speakers=speakers[n]) for n, example in distinct.items()]
        return fit_reader(self._domain, examples)

    def validate(self, channel: str) -> Validation:
        turns, examples = self.turns[channel], self._examples[channel]
        chances: dict[int, Mapping[Act, float]] = {}
        for _, others in by_subject([turn.subject for turn in turns], HELD_OUT):
            reader = self.teach(channel, {turns[n].subject for n in others})
            for n in others[:: 1 + len(others) // HELD_OUT]:
                chances[n] = reader.chances(examples[n].seen, turns[n].system)
        kinds, decide = labelled_kinds(turns), self._rules.decide
        lists = {
            n: decide(examples[n].seen, turns[n].system, channel)
            for n in chances or range(len(turns))
        }
        by_rules = fmean(is_right(nbest[0], turns[n], kinds) for n, nbest in lists.items())
        scores, right = np.zeros((2, len(chances), LENGTH))
        for row, (n, own) in enumerate(chances.items()):
            nbest = decode(own, turns[n].system, 1.0, 1.0)
            scores[row, : len(nbest)] = [hypothesis.score for hypothesis in nbest]
            right[row, : len(nbest)] = [is_right(guess, turns[n], kinds) for guess in nbest]
        better = bool(right[:, 0].sum() > round(by_rules * len(chances)))
        accuracy = float(right[:, 0].mean()) if better else by_rules
        calibration = _calibrate(scores, right)
        if better:
            lists = {n: decode(own, turns[n].system, *calibration) for n, own in chances.items()}
        readings = {turns[n].place: _judged(nbest, kinds) for n, nbest in lists.items()}
        return Validation(
            Understood(len(turns), accuracy, by_rules, better), *calibration, readings
        )


def _judged(nbest: Sequence[Hypothesis], kinds: set[str]) -> list[Hypothesis]:
    """The list without the kinds of act that the corpus never labels, which are no errors."""
    scores: dict[tuple[Act, ...], float] = defaultdict(float)
    for hypothesis in nbest:
        scores[tuple(act for act in hypothesis.acts if act.type in kinds)] += hypothesis.score
    return [Hypothesis(*entry) for entry in scores.items()]


def _gist(act: Act, text: object) -> Act:
    """What the system says about an entity matters only where the subject repeats it."""
    unsaid = isinstance(text, str) and act.value and act.value.casefold() not in text.casefold()
    return Act(act.type, act.slot) if unsaid and act.type in ("offer", "inform") else act


def fit_understander(
    study: Study, corpus: Sequence[Dialogue]
) -> tuple[dict[str, Reader], dict[str, Understood], Readings]:
    """A channel gets a model only if that beats the rules on subjects who were held out.

    The readings are of a recogniser's words if the corpus has any, and else of typed ones.
    """
    course, readers, figures, readings = Course(study, corpus), {}, {}, {}
    for channel in filter(course.turns.get, CHANNELS):
        figures[channel], sharpness, coverage, readings[channel] = course.validate(channel)
        if figures[channel].fitted:
            readers[channel] = course.teach(channel)._replace(
                sharpness=sharpness, coverage=coverage
            )
    return readers, figures, readings.get("heard") or readings.get("typed", {})


def _calibrate(scores: Array, right: Array) -> tuple[float, float]:
    listed = right.any(1)

    def likelihood(sharpness: float) -> float:
        sharp = scores[listed] ** sharpness
        return float(np.log((sharp * right[listed]).sum(1) / sharp.sum(1)).sum())

    return max(SHARPNESS, key=likelihood), float((listed.sum() + 1) / (len(right) + 2))


def labelled_kinds(turns: Sequence[Labelled]) -> set[str]:
    return {act.type for turn in turns for act in turn.acts}


def is_right(guess: Hypothesis, turn: Labelled, kinds: set[str]) -> bool:
    """Exactly the label's acts, leaving aside the kinds that the corpus never labels."""
    judged = tuple(act for act in guess.acts if act.type in kinds)
    return judged == turn.acts or meaning(judged) == meaning(turn.acts)
