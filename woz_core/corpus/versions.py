"""Reading each record under the version of the study that it was made with."""

from collections.abc import Mapping

from woz_core.corpus.records import Answer
from woz_core.corpus.replay import Replay
from woz_core.corpus.restoring import open_store
from woz_core.store.log import Transaction
from woz_core.study.document import Document
from woz_core.study.folder import STUDY_FILE, Study
from woz_core.study.history import History, Names
from woz_core.study.schema import StudyFile


def read_history(reading: Transaction, study: Study) -> History:
    """The versions that sessions began under, and then the study as it is."""
    today = study.source.version
    earlier = {
        version: Document(STUDY_FILE, reading.version(version).study).validate(StudyFile)
        for version in reading.versions_used()
        if version != today
    }
    return History(earlier | {today: study.file})


def load_history(study: Study) -> History:
    if not study.has_database:
        return History({study.source.version: study.file})
    with open_store(study) as store, store.reading() as reading:
        return read_history(reading, study)


def renamed(replay: Replay, history: History) -> Replay:
    """Put a session's conditions and answers under the names that they go by today."""
    visit = history.names(replay.session.study_version)
    _rekey(replay.answers, visit.answers)
    replay.failed_checks[:] = _checks(replay.failed_checks, visit)
    for dialogue in replay.dialogues:
        # One from another study is read under the version that it was imported into.
        known = dialogue.study_version in history.versions
        names = history.names(dialogue.study_version) if known else visit
        _rekey(dialogue.ratings, names.ratings)
        dialogue.condition = names.conditions.get(dialogue.condition or "", dialogue.condition)
        if dialogue.subject_answers is not replay.answers:  # as only a visit's dialogues share
            _rekey(dialogue.subject_answers, names.answers)
            dialogue.failed_checks = _checks(dialogue.failed_checks, names)
    return replay


def _rekey(answers: dict[str, Answer], names: Mapping[str, str]) -> None:
    renamed = {names.get(name, name): answer for name, answer in answers.items()}
    answers.clear()
    answers.update(renamed)


def _checks(failed: list[str], names: Names) -> list[str]:
    return [names.ratings.get(name) or names.answers.get(name, name) for name in failed]
