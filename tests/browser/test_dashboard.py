"""The researcher's pages, used beside the other staff pages and past their refusals."""

import re

import pytest
from playwright.sync_api import expect

import wozlab
from simulator.storage import load_model
from tests.support.corpora import dialogue
from tests.support.pages import button, lines, say
from tests.support.server import RunningServer
from tests.support.visits import brisk, greeted, until
from woz_core.acts import parse_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study

PATIENT = 120_000  # milliseconds, for a job that may have to compile first
pytestmark = brisk


def tab(page, url):
    other = page.context.new_page()
    other.goto(url)
    return other


def test_staff_tabs_outlive_the_wizards_link_and_refusals_tell_the_truth(visit, server, folder):
    add_dialogues(Study(folder), [dialogue("one", "imported", "thai")])
    dashboard = visit(server.researcher_url)
    trial = tab(dashboard, f"{server.address}/try/handcrafted")
    annotation = tab(dashboard, f"{server.address}/annotate")
    console = tab(dashboard, f"{server.wizard_url}&name=Morgana")
    say(trial, "thai food")
    expect(lines(trial)).to_have_count(3)
    annotation.locator("#name").fill("Ann")
    button(annotation, "Start").click()
    expect(annotation.locator("#count")).to_have_text("1 of 1")
    button(dashboard, "Learn").click()
    expect(dashboard.locator("#job")).to_contain_text("Press Fit first", timeout=PATIENT)
    assert not re.search("wozlab|--", dashboard.locator("#job").inner_text())

    trial.goto(f"{server.address}/try/sarsa")
    expect(trial.get_by_role("alert")).to_contain_text("There is no policy 'sarsa'")
    assert "wozlab" not in trial.locator("main").inner_text()
    assert trial.locator("script").count() == 0  # so nothing can call the server unreachable

    button(console, "Sign out").click()
    dashboard.close()
    button(annotation, "Sign out").click()
    expect(annotation.get_by_role("alert")).to_have_text("You are signed out.")


def test_signing_in_again_after_a_button_leads_to_the_dashboard(server):
    page = server.request("/jobs/fit", {})
    assert (page.status, 'action="/dashboard"' in page.text) == (401, True)
    stale = server.request("/jobs/fit", {"token": "old"}, server.sign_in(server.researcher_url))
    assert (stale.status, "out of date" in stale.text) == (403, True)


@pytest.mark.study(tasks={"count": 2})
def test_a_subjects_page_shows_what_they_said_of_success_and_how_they_left(visit, server):
    subject, wizard = greeted(server)
    subject.send("say", text="thai")
    wizard.reply("repeat")
    until(subject, lambda view: view["mayFinish"] and not view["unanswered"])
    subject.send("finish")
    subject.send("submit", stage="rating", answers={0: 1, 1: 4})
    subject.send("leave", 2)
    page = visit(server.researcher_url)
    page.get_by_role("link", name="Subject 1").click()
    for name, value in {"Exit": "left early", "Succeeded, by their own account": "no"}.items():
        expect(page.locator(f'dt:text-is("{name}") + dd')).to_contain_text(value)
    page.get_by_role("link", name="Annotate").click()
    expect(page.locator("#wanted")).to_have_value(wozlab.dialogues(server.folder)[0].id)


class TestInTheDemo:
    @pytest.fixture
    def server(self, demo):
        with RunningServer(demo) as running:
            yield running

    def test_a_figure_can_be_saved_and_fit_asks_before_it_shrinks_the_model(self, visit, server):
        def fitted_to():
            return load_model(study.model, study.vocabulary).summary.dialogues

        study, page = Study(server.folder), visit(server.researcher_url)
        report = tab(page, f"{server.address}/report")
        with report.expect_download() as download:
            report.get_by_role("link", name="Save as SVG").first.click()
        assert "<svg" in download.value.path().read_text("utf-8")

        add_dialogues(study, [dialogue("one", "imported", "thai", parse_acts("inform(food=thai)"))])
        button(page, "Fit").click()
        expect(page.locator("#job")).to_contain_text("120 simulated dialogues", timeout=PATIENT)
        assert (fitted_to(), "--" in page.locator("#job").inner_text()) == (120, False)
        button(page, "Replace it").click()
        expect(page.locator("#job")).to_contain_text("Fitted to 1 dialogue.", timeout=PATIENT)
        assert fitted_to() == 1
