"""Which of several annotators' labels counts, and what each of them is left to do."""

import pytest

import wozlab
from tests.support.corpora import dialogue
from woz_core.acts import format_acts, parse_acts
from woz_core.analysis.agreement import agreement
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.labellers import annotations
from woz_core.store import events
from woz_core.store.database import EventStore
from woz_core.study.folder import Study
from woz_web.annotation import bench
from woz_web.annotation.worklist import worklist

THAI, CHEAP, EAST = "inform(food=thai)", "inform(pricerange=cheap)", "inform(area=east)"


class Corpus:
    """One dialogue of one turn, which its wizard has labelled."""

    def __init__(self, folder, acts):
        self.study = Study(folder)
        add_dialogues(self.study, [dialogue("d", "imported", "tai", acts)])

    @property
    def dialogue(self):
        return wozlab.dialogues(self.study.folder)[0]

    @property
    def counts(self):
        user = self.dialogue.user_turns[0]
        return user.labeller, user.text, format_acts(user.acts or ())

    def save(self, name, act=None, **fields):
        """From a page that is up to date, unless `seen` says otherwise."""
        now = self.dialogue
        seen = len(now.verdicts if "success" in fields else annotations(now.user_turns[0]))
        work = bench.Work(name, "d", **{"acts": act and [act], "seen": seen} | fields)
        with EventStore(self.study.database) as store:
            return bench.save(self.study, store, work)[1]

    def listed(self, name, listing):
        return worklist(self.study.folder, self.study.source, name, False, listing).left

    @property
    def agreement(self):
        pairs = agreement([self.dialogue])
        return [(a.about, a.first, a.second, a.same) for a in pairs if a.second != "wizard"]


@pytest.fixture
def corpus(folder):
    return Corpus(folder, parse_acts(EAST))


@pytest.mark.parametrize("unseen", [{"blind": True}, {"seen": 0}], ids=["blind", "at once"])
def test_what_an_annotator_has_not_seen_is_not_replaced(corpus, unseen):
    corpus.save("Ann", THAI, text="thai")
    corpus.save("Ann", success=True)
    for _ in range(2):
        corpus.save("Bob", CHEAP, text="cheap", **unseen)
        corpus.save("Bob", success=False, **unseen)
    assert (corpus.counts, corpus.dialogue.verdict) == (("Ann", "thai", THAI), True)
    assert [label.text for label in corpus.dialogue.user_turns[0].later] == ["cheap"]
    assert [corpus.listed(name, "disputes") for name in ("Ann", "Bob", "Cy")] == [2, 2, 2]


@pytest.mark.parametrize(("judge", "act"), [("Ann", THAI), ("Ann", CHEAP), ("Bob", CHEAP)])
def test_a_settled_dispute_leaves_the_list_and_still_counts_against_agreement(corpus, judge, act):
    corpus.save("Ann", THAI)
    corpus.save("Bob", CHEAP, blind=True)
    corpus.save(judge, act)
    assert corpus.counts == (judge, "tai", act)
    assert [corpus.listed(name, "disputes") for name in ("Ann", "Bob")] == [0, 0]
    assert corpus.agreement == [("acts", "Ann (annotator)", "Bob (annotator)", 0)]


def test_someone_who_is_overruled_in_the_open_is_told(corpus):
    corpus.save("Ann", THAI)
    corpus.save("Bob", CHEAP)
    corpus.save("Bob", EAST)
    assert corpus.counts == ("Bob", "tai", EAST)
    assert [corpus.listed(name, "disputes") for name in ("Ann", "Bob")] == [1, 0]


def test_the_first_annotator_counts_even_if_blind(corpus):
    corpus.save("Bob", THAI, blind=True)
    corpus.save("Bob", CHEAP, blind=True)
    assert corpus.counts == ("Bob", "tai", CHEAP)
    corpus.save("Cy", THAI, blind=True)
    corpus.save("Bob", THAI, blind=True)  # which settles nothing, since he has not seen Cy's
    assert corpus.listed("Bob", "disputes") == 1


def test_a_name_is_one_person_however_it_was_stored(corpus):
    stored = [
        events.Annotated("d", 0, "Ann", None, parse_acts(THAI)),
        events.Annotated("d", 0, "ann", None, parse_acts(CHEAP)),
        events.Judged("d", "ANN", True),
    ]
    with EventStore(corpus.study.database) as store, store.writing() as writing:
        writing.append([events.Event("d", seq, 0, body) for seq, body in enumerate(stored, 2)])
    assert corpus.counts == (corpus.dialogue.verdicts[0].labeller, "tai", CHEAP)
    assert (corpus.counts[0], corpus.agreement) == ("Ann", [])
    lists = ("unchecked", "verdicts", "disputes", "checked")
    assert [corpus.listed("aNN", listing) for listing in lists] == [0, 0, 0, 2]


@pytest.mark.study(template="chat")
def test_a_plain_chat_keeps_who_corrected_its_text(folder):
    corpus = Corpus(folder, None)
    corpus.save("Ann", text="thai")
    corpus.save("Bob")
    corpus.save("Bob", text="tea", blind=True)
    assert corpus.counts[:2] == ("Ann", "thai")
    corpus.save("Cy")
    labellers = [label.labeller for label in corpus.dialogue.user_turns[0].labels]
    assert (labellers, corpus.listed("Ann", "disputes")) == ([None, "Ann", "Bob", "Cy"], 0)


def test_a_second_opinion_is_redacted_and_survives_an_export(corpus, tmp_path):
    corpus.save("Ann", THAI)
    corpus.save("Bob", CHEAP, text="write to bob@example.org", blind=True)
    wozlab.export(corpus.study.folder, tmp_path / "out.jsonl")
    wozlab.init(tmp_path / "other", "restaurants")
    wozlab.import_corpus(tmp_path / "other", tmp_path / "out.jsonl")
    user = wozlab.dialogues(tmp_path / "other")[0].user_turns[0]
    assert (format_acts(user.acts), user.later[0].text) == (THAI, "write to [email]")
