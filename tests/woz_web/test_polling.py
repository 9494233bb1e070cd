"""Long polling meets the checks and limits that a WebSocket does."""

import json
import os

import pytest

from tests.support.server import RunningServer
from tests.support.visits import STORED, brisk, greeted, texts
from woz_web.access import quotas
from woz_web.sockets import MAX_PACKET

OPENING = "/socket.io/?EIO=4&transport=polling"
pytestmark = brisk


class Poller:
    def __init__(self, server, namespace="", auth=None, headers=None):
        self.server = server
        sid = json.loads(server.request(OPENING, None, headers).text[1:])["sid"]
        self.address = f"{OPENING}&sid={sid}"
        self.post(f"40{namespace}{json.dumps(auth or {})}")
        self.accepted = self.until(("40", "44")).startswith("40")

    def post(self, *packets, headers=None):
        return self.server.request(self.address, "\x1e".join(packets).encode(), headers).status

    def until(self, start):
        while True:
            answer = self.server.request(self.address)
            assert (answer.status, answer.headers["Cache-Control"]) == (200, "no-store")
            for packet in answer.text.split("\x1e"):
                if packet.startswith(start):
                    return packet
                if packet == "2":
                    self.post("3")

    def ask(self, name, data):
        self.post(f"421{json.dumps([name, data])}")
        return json.loads(self.until("431")[3:])[0]


def test_polls_meet_the_same_checks_and_limits(server):
    subject, _ = greeted(server)
    wizard, researcher = map(server.sign_in, (server.wizard_url, server.researcher_url))
    consoles = [Poller(server, "/console,", {}, headers) for headers in (None, researcher, wizard)]
    assert [console.accepted for console in consoles] == [False, False, True]
    assert not Poller(server, "", {"token": "wrong"}).accepted

    page, say = Poller(server, "", subject.auth), {"id": "message-1", "kind": "say", "dialogue": 1}
    assert page.ask("queue", None) == {"error": "Not allowed."}
    for foreign in ({"Origin": "https://other.invalid"}, {"Sec-Fetch-Site": "cross-site"}):
        assert server.request(OPENING, None, wizard | foreign).status == 403
        assert page.post("1", headers=foreign) == 403
    assert [page.ask("send", say | {"text": "once"}) for _ in range(2)] == [STORED] * 2
    assert subject.ask("send", say | {"text": "once"}) == STORED
    assert texts(subject)[1:] == ["once"]

    for junk, status in (("4" * (MAX_PACKET + 1), 413), ("9", 400)):
        page = Poller(server, "", subject.auth)
        assert (page.post(junk), page.post("3")) == (status, 409)
    page, large = Poller(server, "", subject.auth), f"42{json.dumps(['status', 'x' * 900_000])}"
    page.address = page.address.replace("polling", "websocket")  # which must not lift the limit
    assert 413 in [page.post(large) for _ in range(2 * quotas.BYTES.amount // len(large) + 2)]
    assert subject.send("say", text="still here") == STORED


@pytest.fixture
def with_gevent_websocket(tmp_path, monkeypatch):
    """Engine.IO changes its ways if the package can merely be imported."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "geventwebsocket.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


@pytest.mark.usefixtures("with_gevent_websocket")
def test_websockets_work_with_gevent_websocket_installed(folder):
    with RunningServer(folder) as server:
        assert greeted(server)[0].send("say", text="hello") == STORED
