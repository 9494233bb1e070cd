"""A dialogue over HTTPS, through each proxy as the manual sets it up."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.services import Service, program
from tests.support import require
from tests.support.pages import arrive, button, confirm, lines, reply, say, take
from tests.support.server import RunningServer
from tests.support.visits import brisk

MANUAL = (Path(__file__).parents[2] / "docs" / "deploy.md").read_text("utf-8")
pytestmark = brisk


class Proxy(Service):
    def __init__(self, name):
        super().__init__()
        self.name = name
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
        self._run("openssl", *request.split(), "-keyout", "study.key", "-out", "study.crt")

    def configure(self, upstream):
        [text] = re.findall(rf"```{self.name}\n(.*?)```", MANUAL, re.DOTALL)
        text = text.replace(":8000", f":{upstream}").replace("/etc/ssl", str(self.folder))
        if self.name == "caddy":
            options = f"admin off\nauto_https off\nstorage file_system {self.folder}"
            site = f"https://localhost:{self.port} {{\nbind 127.0.0.1\ntls study.crt study.key"
            text = text.replace("{", f"{{\n{options}", 1).replace("study.example.org {", site)
        else:
            kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            scratch = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
            text = text.replace("listen 443", f"listen 127.0.0.1:{self.port}")
            text = f"daemon off; master_process off; pid pid; events {{}} http {{{scratch}{text}}}"
        (self.folder / "conf").write_text(text)

    def command(self):
        if self.name == "caddy":
            return [
                "env",
                f"HOME={self.folder}",
                program("caddy"),
                "run",
                "--config",
                "conf",
                "--adapter",
                "caddyfile",
            ]
        return ["nginx", "-e", "stderr", "-p", str(self.folder), "-c", "conf"]


@pytest.fixture(params=["caddy", "nginx"])
def proxy(request):
    require(program(request.param) and program("openssl"), f"install {request.param} and openssl")
    return Proxy(request.param)


@pytest.fixture
def server(folder, proxy):
    with RunningServer(folder, "--url", f"https://localhost:{proxy.port}") as running:
        running.address = f"https://localhost:{proxy.port}"
        proxy.configure(running.port)
        with proxy:
            yield running


def test_a_dialogue_and_a_form_work_over_https_and_leave_no_trace_in_its_log(server, proxy, visit):
    wizard, subject = visit(server.wizard_url), arrive(visit(server.subject_url))
    take(wizard)
    say(subject, "cheap")
    confirm(wizard)
    server.kill()
    assert subject.context.request.get(subject.url).status == 502
    server.start()
    reply(wizard, "Ask for", "part of town")
    expect(lines(subject)).to_have_count(3)
    researcher = visit(server.researcher_url)
    expect(researcher.locator("#links")).to_contain_text(server.subject_url)
    researcher.get_by_role("link", name="Subject 1").click()
    button(researcher, "Mark as a pilot").click()
    expect(researcher.get_by_role("heading", name="Subject 1 (pilot)")).to_be_visible()
    cookies = [cookie for page in (wizard, subject) for cookie in page.context.cookies()]
    assert [cookie["secure"] and cookie["httpOnly"] for cookie in cookies] == [True, True]
    assert not re.search("/chat/|/socket.io|remote_ip|client:", (proxy.folder / "log").read_text())
