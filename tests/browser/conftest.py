import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import require

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def launch(playwright, *options):
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    require(path, "install Chromium or Chrome, and put it on PATH or name it in $CHROMIUM")
    expect.set_options(timeout=20_000)
    return playwright.chromium.launch(executable_path=path, args=[*QUIET, *options])


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens an address in a browser profile of its own. A script error fails the test."""
    contexts, problems = [], []

    def visit(url):
        contexts.append(browser.new_context(ignore_https_errors=True))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "console", lambda m: "Content Security Policy" in m.text and problems.append(m.text)
        )
        own = (server.address, f"blob:{server.address}")
        page.on("request", lambda r: r.url.startswith(own) or problems.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems
