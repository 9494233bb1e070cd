"""What a fit replaces, and what it leaves as it was."""

import pytest
from msgspec.structs import replace

import wozlab
from woz_core.corpus.collection import add_dialogues
from woz_core.errors import NeedsConfirmation
from woz_core.study.folder import Study


def test_one_real_dialogue_replaces_a_model_of_many_only_on_request(demo):
    real = replace(wozlab.dialogues(demo)[0], id="real", subject="real", source="imported")
    add_dialogues(Study(demo), [real])
    before = Study(demo).model.read_bytes()
    with pytest.raises(
        NeedsConfirmation, match=r"120 simulated dialogues.* 1 dialogue\..*--replace"
    ):
        wozlab.fit(demo)
    assert Study(demo).model.read_bytes() == before
    assert wozlab.fit(demo, replace=True).dialogues == 1
