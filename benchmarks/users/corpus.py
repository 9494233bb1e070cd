"""Collecting dialogues, and writing them in wozlab's JSON Lines format."""

import json
from pathlib import Path

import wozlab
from benchmarks.users.acts import Acts, has, write
from benchmarks.users.dialogue import Dialogue, Population, SystemTurn, Turn, converse
from benchmarks.users.tasks import Task

SUBJECTS = 40
DIALOGUES_EACH = 3

Record = dict[str, object]


def collect(
    agent: wozlab.Agent,
    population: Population,
    out: Path,
    *,
    batch: str = "wizard",
    subjects: int = SUBJECTS,
) -> list[Dialogue]:
    """Write a corpus for `wozlab.import_corpus`. Each `batch` has its own subjects and tasks."""
    dialogues = []
    with out.open("w", encoding="utf-8") as file:
        for number in range(subjects * DIALOGUES_EACH):
            subject = f"{batch}-{number // DIALOGUES_EACH}"
            label = f"{subject}-{number % DIALOGUES_EACH}"
            dialogue = converse(agent, population, label)
            file.write(json.dumps({"id": label, "subject": subject} | _dialogue(dialogue)) + "\n")
            dialogues.append(dialogue)
    return dialogues


def _dialogue(dialogue: Dialogue) -> Record:
    turns = [{"system": _system(turn.system), "user": _user(turn)} for turn in dialogue.turns]
    if dialogue.closing:
        turns.append({"system": _system(dialogue.closing)})
    return {
        "source": "simulated",
        "task": _task(dialogue.task),
        "turns": turns,
        "ended_by": _ended_by(dialogue),
        "reported_success": dialogue.satisfied,
    }


def _task(task: Task) -> Record:
    """In a corpus, a fallback holds only the values that differ from the first choice."""
    second = task.fallback or {}
    changes = {slot: value for slot, value in second.items() if value != task.constraints[slot]}
    return task._asdict() | {"fallback": changes}


def _ended_by(dialogue: Dialogue) -> str:
    if dialogue.closing and has(dialogue.closing.acts, "bye"):
        return "system"
    return "subject"


def _system(turn: SystemTurn) -> Record:
    return {"text": turn.text, "acts": _acts(turn.acts), "origin": "corpus", "at": 0}


def _user(turn: Turn) -> Record:
    return {
        "text": write(turn.said),
        "acts": _acts(turn.said),
        "origin": "corpus",
        "heard": [{"acts": _acts(acts), "score": score} for acts, score in turn.heard],
        "heard_origin": "corpus",
        "at": 0,
    }


def _acts(acts: Acts) -> list[Record]:
    return [{"type": act.type, "slot": act.slot or None, "value": act.value} for act in acts]
