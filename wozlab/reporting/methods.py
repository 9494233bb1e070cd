"""A methods paragraph, from the settings that the dialogues and policies really had."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from learning.learners import ALGORITHMS
from simulator.assembly import Setup
from simulator.population import MEMBERS
from simulator.reward import MAX_TURNS, STANDARD
from woz_core.corpus.records import Dialogue
from woz_core.corpus.versions import load_history
from woz_core.study.folder import Study
from woz_core.study.protocol import Condition
from woz_core.study.schema import StudyFile
from wozlab.reporting.words import ERROR_SOURCES, count, count_dialogues


def paragraph(
    study: Study, corpus: Sequence[Dialogue], setup: Setup | None, policies: dict[str, Any]
) -> str:
    sentences = [*_collection(study, corpus)]
    if study.file.entities:
        slots = ", ".join(study.domain.labels[slot] for slot in study.domain.constraints)
        sentences.append(
            f"The domain has {len(study.domain.entities):,} entities, searched by {slots}."
        )
    if setup:
        sentences += [*_simulation(setup), *(_learning(*policy) for policy in policies.items())]
    return " ".join([*sentences, f"The software was wozlab {version('wozlab')}."])


def _collection(study: Study, corpus: Sequence[Dialogue]) -> Iterator[str]:
    history = load_history(study)
    for source in dict.fromkeys(dialogue.source for dialogue in corpus):
        own = [dialogue for dialogue in corpus if dialogue.source == source]
        people, size = len({d.subject for d in own}), count_dialogues(len(own), own[0].simulated)
        if source == "imported":
            yield f"We imported {size} by {count(people, 'subject')} from an existing corpus."
        elif own[0].simulated:
            yield f"The corpus holds {size} by {count(people, 'simulated subject')}."
        else:
            who = count(people, "pilot subject" if source == "pilot" else "subject")
            yield f"We collected {size} from {who}, in a browser."
            phases: dict[object, list[tuple[Dialogue, StudyFile]]] = defaultdict(list)
            for dialogue in own:
                file = history.file(dialogue.study_version)
                asked = tuple(question.id for question in file.rating)
                design = file.design, file.tasks_a_subject, asked, repr(file.conditions)
                phases[design].append((dialogue, file))
            for number, phase in enumerate(phases.values(), 1):
                if len(phases) > 1:
                    subjects = count(len({dialogue.subject for dialogue, _ in phase}), "subject")
                    yield f"Phase {number} had {subjects} and {count(len(phase), 'dialogue')}."
                yield from _protocol([dialogue for dialogue, _ in phase], phase[0][1])


def _protocol(dialogues: Sequence[Dialogue], file: StudyFile) -> Iterator[str]:
    """Of dialogues that ran under one design."""
    if len(file.conditions) > 1:
        order = ", in the orders of a balanced Latin square" * (file.design == "within")
        yield f"The design was {file.design} subjects{order}."
    yield f"Each subject had {count(file.tasks_a_subject, 'task')}."
    met = {dialogue.condition: dialogue for dialogue in dialogues}
    for name, condition in file.conditions.items():
        if name in met:
            yield f"In the condition '{name}', {_condition(condition, met[name])}."
    if scales := dict.fromkeys(q.subscale or q.id for q in file.rating if not q.expect):
        questions = f"{count(len(file.rating), 'question')} ({', '.join(scales)})"
        verdict = "said whether they had succeeded, and " * bool(file.entities)
        yield f"After each task, subjects {verdict}answered {questions}."


def _condition(condition: Condition, dialogue: Dialogue) -> str:
    parts = ["a hidden wizard chose the replies"]
    if dialogue.policy:
        parts = [
            f"the policy {dialogue.policy} replied",
            *["a wizard could take over"] * condition.takeover,
        ]
    if dialogue.copilot:
        parts.append(f"the policy {dialogue.copilot} suggested them")
    if condition.explore:
        parts.append(
            f"it tried a safe action that its corpus lacked with probability {condition.explore:g}"
        )
    if condition.listener:
        recogniser = f"faster-whisper ({Path(condition.recogniser or 'base').name})"
        who = {"wizard": "the wizard", "typist": "a typist", "recogniser": recogniser}
        parts.append(f"subjects spoke and were heard by {who[condition.listener]}")
    if condition.output != "text":
        parts.append(
            "replies were spoken" + " with their text shown" * (condition.output == "both")
        )
    if rate := condition.word_error_rate:
        parts.append(f"subjects' words passed through a channel with {rate:.0%} word errors")
    if condition.reply_delay:
        parts.append(f"no reply came sooner than {condition.reply_delay:g} s")
    return ", and ".join(parts)


def _simulation(setup: Setup) -> Iterator[str]:
    origin = f"fitted to {count_dialogues(setup.fitted_to, setup.simulated_corpus)}"
    yield (
        f"Policies were evaluated in simulation, with the {setup.user} user model "
        f"({origin if setup.fitted_to else 'hand-set'}) and a {setup.channel} error model that "
        f"mishears {setup.error_rate:.0%} of turns{ERROR_SOURCES[setup.error_source]}."
    )
    yield (
        f"Simulated users came from {MEMBERS} variants of those models that training never met, "
        "each from a Bayesian bootstrap of the subjects and a draw from wide priors."
    )
    yield (
        f"The standard reward was {STANDARD.success:+g} for success and {STANDARD.turn:+g} for "
        f"each turn, with at most {MAX_TURNS} turns."
    )


def _learning(name: str, header: dict[str, Any]) -> str:
    settings, trained_in = header["settings"], header["simulator"]
    symbols = {"gamma": "γ", "lambda_": "λ", "epsilon": "initial ε"}
    symbols |= {"horizon": "horizon", "caution": "caution"}
    own = {"gamma", "caution", *ALGORITHMS[header["algorithm"]].options} & settings.keys()
    values = ", ".join(
        f"{symbol} = {settings[key]:g}" for key, symbol in symbols.items() if key in own
    )
    simulated = (
        f"{count_dialogues(settings['dialogues'], True)} with the {trained_in['user']} user at "
        f"{trained_in['error_rate']:.0%} errors"
    )
    sources = {
        "simulator": simulated,
        "corpus": "the corpus alone",
        "both": f"the corpus and {simulated}",
    }
    source = sources[settings.get("source", "simulator")]
    best = f", as the best of {settings['runs']} runs" if settings.get("runs", 1) > 1 else ""
    return (
        f"The policy {name} was learned by {header['algorithm']} ({values}, seed {header['seed']}) "
        f"over the {header['tracker']} tracker and the {header['summary']} summary, from "
        f"{source}, on the {trained_in['reward']} reward{best}."
    )
