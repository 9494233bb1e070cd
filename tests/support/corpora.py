"""Dialogues for the tests: a plain one, generated ones, and the rules of the ConvLab format."""

import ast
import json
import re
from zipfile import ZipFile

from hypothesis import strategies as st

from woz_core.acts import Act, Hypothesis
from woz_core.corpus import records
from woz_core.corpus.records import Dialogue, SystemTurn, Task, Turn, UserTurn


def dialogue(name, source="live", text="hello", acts=None, subject=None, **fields):
    user = UserTurn(text, 0, acts, acts and "wizard") if text else None
    turns = [Turn(SystemTurn("Hi.", (), "wizard", 0), user)]
    return Dialogue(id=name, subject=subject or name, source=source, turns=turns, **fields)


def _some(items, most=2):
    return st.lists(items, max_size=most).map(tuple)


_texts = st.text(max_size=12) | st.sampled_from(
    ["=1+1", "a\r\nb\u2028\x85", "\0", "NA", "007", " "]
)
_maybe = st.none() | _texts
_times = st.integers(0, 2**44)
_numbers = st.integers(-(2**40), 2**40) | st.floats(-1e12, 1e12)
_answers = st.dictionaries(_texts, _numbers | _texts, max_size=2)
_slots = st.sampled_from(["name", "food", "Food", "this"]) | _texts
_acts = _some(
    st.builds(
        Act, st.sampled_from(["inform", "offer", "request"]) | _texts, st.none() | _slots, _maybe
    )
)
_origins = st.from_type(records.Origin)
_wishes = st.dictionaries(_slots, _texts, max_size=2)
_choices = st.builds(
    records.Choice, _texts, _times, _some(_texts), _some(_texts), _texts, st.booleans()
)
_systems = st.builds(
    SystemTurn,
    _texts,
    _acts,
    _origins,
    _times,
    st.none() | st.integers(0, 500),
    _some(_choices, 1),
    st.none() | _numbers,
)
_users = st.builds(
    UserTurn,
    _texts,
    _times,
    st.none() | _acts,
    st.none() | _origins,
    recognised=st.none() | _some(st.builds(records.Recognition, _texts, st.floats(-9, 1))),
    heard=st.none() | _some(st.builds(Hypothesis, _acts, st.floats(0, 1))),
    suggested=st.none() | _acts,
    labeller=_maybe,
    earlier=_some(st.builds(records.Label, _texts, st.none() | _acts, st.none() | _origins), 1),
)
dialogues = st.builds(
    Dialogue,
    id=_texts,
    subject=_texts,
    source=st.sampled_from(["live", "imported"]),
    split=_maybe,
    study_version=_maybe,
    task=st.none() | st.builds(Task, _wishes, _some(_slots), _wishes, st.booleans(), _texts),
    turns=st.lists(st.builds(Turn, st.none() | _systems, _users), min_size=1, max_size=3),
    ended_by=st.none() | st.from_type(records.Ending),
    ratings=_answers,
    reported_success=st.none() | st.booleans(),
    condition=_maybe,
    notes=st.lists(
        st.builds(records.Note, st.just("note"), st.just(0), _times, _texts), max_size=1
    ),
    verdicts=st.lists(st.builds(records.Verdict, _texts, st.booleans()), max_size=1),
    subject_answers=_answers,
    failed_checks=st.lists(_texts, max_size=1),
    exit=st.none() | st.from_type(records.Exit),
)
corpora = st.lists(dialogues, min_size=1, max_size=3, unique_by=lambda dialogue: dialogue.id)


def assert_unified(path):
    """The rules that ConvLab-3 sets for a corpus."""
    with ZipFile(path) as archive:
        ontology, entries = (
            json.loads(archive.read(f"data/{n}.json")) for n in ("ontology", "dialogues")
        )
    declared = {
        (kind, speaker, act["intent"], act["domain"], act["slot"])
        for kind, acts in ontology["dialogue_acts"].items()
        for act in map(ast.literal_eval, acts)
        for speaker in ("user", "system")
        if act[speaker]
    }
    assert len({entry["dialogue_id"] for entry in entries}) == len(entries)
    for entry in entries:
        assert re.fullmatch(rf"{entry['dataset']}-{entry['data_split']}-\d+", entry["dialogue_id"])
        assert entry["dialogue_id"].count("-") == 2
        for part in ("inform", "request"):
            for domain, slots in entry["goal"][part].items():
                assert slots.keys() <= ontology["domains"][domain]["slots"].keys()
        for number, turn in enumerate(entry["turns"]):
            assert (turn["utt_idx"], turn["speaker"]) == (number, ("user", "system")[number % 2])
            assert ("state" in turn) == (turn["speaker"] == "user")
            assert turn["dialogue_acts"].keys() == {"categorical", "non-categorical", "binary"}
            for kind, acts in turn["dialogue_acts"].items():
                for act in acts:
                    assert (
                        kind,
                        turn["speaker"],
                        act["intent"],
                        act["domain"],
                        act["slot"],
                    ) in declared
                    assert act["intent"] in ontology["intents"]
                    if kind != "binary":
                        slot = ontology["domains"][act["domain"]]["slots"][act["slot"]]
                        assert slot["is_categorical"] == (kind == "categorical")
                        assert isinstance(act["value"], str)
                    if "start" in act:
                        assert turn["utterance"][act["start"] : act["end"]] == act["value"]
