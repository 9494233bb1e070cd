import base64
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

import wozlab
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Choice, Note
from woz_core.study.folder import Study
from wozlab.reporting import policies


@pytest.fixture(autouse=True)
def quick(monkeypatch, brief_tuning):
    monkeypatch.setattr(policies, "SIDE", 200)


def read(report):
    return BeautifulSoup(report.path.read_text("utf-8"), "html.parser")


def rows(page, caption):
    (figure,) = (f for f in page("figure") if f.table and caption in f.figcaption.text)
    return [[cell.text for cell in row("td")] for row in figure.tbody("tr")]


def collected(demo, count):
    """Some of the demo's simulated dialogues, dressed as a live study's."""
    own = wozlab.dialogues(demo)[:count]
    return [replace(d, source="live", condition="plain", study_version=None) for d in own]


def test_the_demos_report_is_whole_self_contained_and_says_that_it_is_simulated(demo_original):
    result = demo_original[1]
    page = read(result.report)
    assert len(result.report.sections) == 12
    assert "every dialogue and rating here is simulated" in page.header.text
    links = [tag.get("src") or tag.get("href") for tag in page(["img", "a", "link", "script"])]
    assert all(link.startswith(("#", "data:")) for link in links)
    pictures = [base64.b64decode(image["src"].partition(",")[2]) for image in page("img")]
    assert [ElementTree.fromstring(svg).tag[-3:] for svg in pictures] == ["svg"] * 3
    best = dict(row[:2] for row in rows(page, "Each policy with the same")[:2])
    assert best.keys() == {"sarsa@1", "tuned"}
    assert best["sarsa@1"].startswith(f"{result.evaluation.policies['sarsa'].reward.mean:.2f} ")
    assert f"from {result.learned.dialogues:,} simulated dialogues" in page("p")[-1].text


@pytest.mark.parametrize("template", ["restaurants", "chat"])
def test_an_empty_study_gets_a_short_report(tmp_path, template):
    wozlab.init(tmp_path, template)
    report = wozlab.report(tmp_path)
    assert report.sections == ["Subjects", "Methods"]
    assert "No dialogue counts yet" in read(report).text


@pytest.mark.parametrize("dialogues", [1, 5])
def test_a_tiny_study_says_what_it_cannot_tell(demo, folder, dialogues):
    add_dialogues(Study(folder), collected(demo, dialogues))
    assert "None has been fitted yet" in read(wozlab.report(folder)).text
    wozlab.fit(folder)
    text = read(wozlab.report(folder)).text
    for gap in ("too few ratings", "lead over the next", "No policy has been learned"):
        assert gap in text


def test_a_policy_that_met_people_stands_beside_its_simulation(demo, folder):
    own = collected(demo, 30)
    for dialogue in own[15:]:
        dialogue.policy, dialogue.condition = "handcrafted", "auto"
    add_dialogues(Study(folder), own)
    wozlab.fit(folder)
    page = read(wozlab.report(folder))
    real, simulated = rows(page, "with real subjects")
    assert real[:3] == ["handcrafted", "5 subjects in 'auto'", "15"]
    assert simulated[:2] == ["handcrafted", "simulated users"]
    assert [row[2] for row in rows(page, "lead over the next")][-1] == "yes"  # over `random`


def test_subjects_words_stay_text_and_are_redacted_and_a_withdrawal_names_the_file(
    demo, folder, tmp_path
):
    (dialogue,) = collected(demo, 1)
    dialogue.user_turns[0].text = "<script>x</script> I am ann@example.org"
    dialogue.turns[1].system.choices = (Choice("<b>Wiz</b>", 5, (), (), "", True),)
    dialogue.notes = [Note("mistake", 1, 0, "read ann@example.org aloud")]
    add_dialogues(Study(folder), [dialogue])
    report = wozlab.report(folder, tmp_path / "out" / "r.html")
    page = read(report)
    assert (page.script, re.findall("ann@", page.text)) == (None, [])
    assert "<script>x</script> I am" in page.text
    assert ["<b>Wiz</b>", "1", "1"] in [[r[0], r[-3], r[-1]] for r in rows(page, "Speed")]
    assert any("r.html" in path for path in wozlab.withdraw(folder, dialogue.subject).earlier)


def test_it_is_not_written_over_the_study(folder):
    with pytest.raises(wozlab.WozlabError, match="own files"):
        wozlab.report(folder, folder / "study.yaml")


def test_an_explanation_finds_the_handcrafted_thresholds(demo):
    result = wozlab.explain(demo, "handcrafted")
    confirms = [rule for rule in result.tree if rule.action == "confirm"]
    assert any("confidence <= 0.90" in rule.conditions for rule in confirms)
    assert result.fidelity > 0.75
    assert sum(rule.share for rule in result.tree) == pytest.approx(1)
    cells = {(cell.confidence, cell.matches): cell.action for cell in result.actions}
    assert (cells["0.7-0.9", "1"], cells["0.9-1.0", "1"]) == ("confirm", "offer")
    # The demo's wizard is these rules, with a slip in one turn of ten.
    assert 0.85 < result.wizard_agreement < 0.98
    assert wozlab.explain(demo, "random").wizard_agreement < 0.6
