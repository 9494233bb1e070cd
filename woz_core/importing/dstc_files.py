"""The files of the Dialog State Tracking Challenge 2 and 3, as far as they are read."""

from pathlib import Path

import msgspec
from msgspec import Struct

from woz_core.errors import WozlabError
from woz_core.files import read_bytes
from woz_core.limits import MAX_CALL_BYTES


class Part(Struct, rename="kebab", gc=False):
    pass


class RawAct(Part):
    act: str
    slots: list[tuple[str, str | int | bool]]


class AsrHypothesis(Part):
    asr_hyp: str
    score: float


class SluHypothesis(Part):
    slu_hyp: list[RawAct]
    score: float


class Live(Part):
    asr_hyps: list[AsrHypothesis]
    slu_hyps: list[SluHypothesis]


class Input(Part):
    live: Live
    start_time: float | None = None


class Output(Part):
    dialog_acts: list[RawAct]
    transcript: str = ""
    start_time: float | None = None


class LogTurn(Part):
    output: Output
    input: Input


class Log(Part):
    session_id: str
    session_date: str
    session_time: str
    caller_id: str
    turns: list[LogTurn]


class Semantics(Part):
    json: list[RawAct]


class LabelTurn(Part):
    transcription: str
    semantics: Semantics


class Goal(Part):
    text: str
    constraints: list[tuple[str, str]]
    request_slots: list[str]


class Feedback(Part):
    success: bool | None = None
    questionnaire: list[tuple[str, str]] | None = None


class TaskInformation(Part):
    goal: Goal
    feedback: Feedback


class Label(Part):
    turns: list[LabelTurn]
    task_information: TaskInformation


class Ontology(Part):
    requestable: list[str]
    informable: dict[str, list[str]]


def load[Shape](path: Path, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(read_bytes(path, MAX_CALL_BYTES), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WozlabError(f"{path}: {error}. Restore the file from the corpus's archive.") from None


def config_files(source: Path, pattern: str) -> list[Path]:
    config = source / "scripts" / "config"
    if not (config.is_dir() and (source / "data").is_dir()):
        raise WozlabError(
            f"{source}: not a DSTC corpus. Unpack it, and give the folder that holds data/ and "
            "scripts/config/."
        )
    return sorted(config.glob(pattern))


def load_ontology(source: Path) -> Ontology:
    paths = config_files(source, "ontology*.json")
    if len(paths) != 1:
        raise WozlabError(
            f"{source / 'scripts' / 'config'}: {len(paths)} ontology files. "
            "Keep exactly one ontology_*.json there."
        )
    return load(paths[0], Ontology)
