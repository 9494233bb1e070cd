"""The annotation page, and exports from the dashboard."""

import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import wozlab
from tests.support.corpora import dialogue
from tests.support.pages import button, keys
from tests.support.visits import brisk, greeted
from woz_core.acts import format_acts, parse_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study

pytestmark = brisk
MARKUP = "<img src=x onerror=alert(1)> tai"


@pytest.fixture
def corpus(server, folder):
    """Imported beside the server: a plain label and a surprising one. Live: an unlabelled turn."""
    thai = parse_acts("inform(food=thai)")
    add_dialogues(
        Study(folder),
        [dialogue("plain", "imported", "thai", thai), dialogue("odd", "imported", "cheap", thai)],
    )
    subject, _ = greeted(server)
    subject.send("say", text=MARKUP)
    subject.send("leave")
    return subject


def begin(page, name, blind=False):
    expect(page.locator("#name")).to_be_focused()
    page.locator("#name").fill(name)
    page.locator("#blind").set_checked(blind)
    page.locator("#name").press("Enter")
    return page


def test_two_annotators_correct_by_keyboard_and_every_label_is_kept(corpus, visit, server, folder):
    researcher = visit(server.researcher_url)
    link = researcher.locator("dd", has_text="/annotate?key=").inner_text()
    ann = begin(visit(link), "Ann")
    expect(ann.locator("#reason")).to_have_text("Nobody has labelled it")
    expect(ann.locator("#lines .user")).to_have_text(MARKUP)
    for scheme in ("light", "dark"):
        ann.emulate_media(color_scheme=scheme)
        assert Axe().run(ann).response["violations"] == []
    ann.locator("#text").fill("thai")
    keys(ann, "Enter", "]", "t", "!", "Escape", "[", "a", *"thai", "Enter", "y", "Enter")
    expect(ann.locator("#reason")).to_have_text("Its label is not what its words suggest")
    keys(ann, "Backspace", "a", *"cheap", "Enter", "Enter", "Enter")
    expect(ann.locator("#done")).to_be_visible()
    expect(ann.locator("#pairs td")).to_have_text(
        ["acts", "Ann (annotator) and wizard", "2", "50%", "0.00"]
    )

    researcher.get_by_role("link", name="Annotate").click()
    bob = begin(researcher, "Bob", blind=True)
    expect(bob.locator("#count")).to_have_text("1 of 3")
    expect(bob.locator("#labels li, #lines code")).to_have_count(0)
    keys(bob, "Enter", "Enter", "n", "Enter")
    expect(bob.locator("#pairs")).to_contain_text("Ann (annotator) and Bob (annotator)3100%")

    odd, _, live = wozlab.dialogues(folder)
    history = [(label.labeller, format_acts(label.acts)) for label in odd.user_turns[0].labels]
    cheap = "inform(pricerange=cheap)"
    assert history == [(None, "inform(food=thai)"), ("Ann", cheap), ("Bob", cheap)]
    assert [label.text for label in live.user_turns[0].labels] == [MARKUP, "thai", "thai"]
    assert [(v.labeller, v.success) for v in live.verdicts] == [("Ann", True), ("Bob", False)]
    assert corpus.ask("sync", 0)["lines"][-1]["text"] == MARKUP
    assert corpus.send("submit", stage="debrief", choice="yes") == {"stored": True}
    assert wozlab.fit(folder).labelled_turns == 3


@pytest.mark.usefixtures("corpus")
def test_a_label_that_could_not_be_saved_stays_on_the_page(visit, server, folder):
    page = visit(server.researcher_url)
    page.goto(f"{server.address}/annotate")
    begin(page, "Ann")
    expect(page.locator("#count")).to_have_text("1 of 3")
    keys(page, "a", *"thai", "Enter")
    expect(page.locator("#acts li", has_text="thai")).to_have_count(1)
    server.kill()
    keys(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("nothing was saved")
    server.start()
    keys(page, "Enter")
    expect(page.locator("#count")).to_have_text("2 of 3")
    assert wozlab.dialogues(folder)[-1].user_turns[0].labeller == "Ann"


@pytest.mark.usefixtures("corpus")
def test_the_dashboard_exports_and_a_withdrawal_names_the_download(visit, server, folder, tmp_path):
    page = visit(server.researcher_url)
    for label, name in (("CSV tables", "corpus-csv.zip"), ("Excel workbook", "corpus.xlsx")):
        page.get_by_label("Format").select_option(label=label)
        with page.expect_download() as download:
            button(page, "Export").click()
        assert download.value.suggested_filename == name
        download.value.save_as(tmp_path / name)
    with zipfile.ZipFile(tmp_path / "corpus-csv.zip") as archive:
        assert MARKUP in archive.read("turns.csv").decode()
        assert "codebook.csv" in archive.namelist()
    assert ["dashboard" in copy for copy in wozlab.withdraw(folder, "odd").earlier] == [True] * 2
