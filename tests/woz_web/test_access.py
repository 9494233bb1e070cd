"""Nobody gets in: every route and event with every role, other sites, revocation and limits."""

import json
import re
import subprocess
from contextlib import closing, suppress

import pytest
import simple_websocket

import wozlab
from tests.support import eventually
from tests.support.server import RunningServer
from tests.support.speech import tone, upload
from tests.support.visits import STORED, brisk, greeted
from woz_core.study.folder import Study
from woz_web.access import quotas
from woz_web.access.identity import Access
from woz_web.access.keys import Keys
from woz_web.access.rules import EVENTS, ROUTES
from woz_web.pages import create_app
from woz_web.sessions.lab import Lab
from woz_web.sockets.sides import SubjectSide, WizardSide
from woz_web.workshop import Workshop
from wozlab.api.serving import JOBS

pytestmark = brisk
EVERYONE = {"stranger", "invited", "subject", "other subject", "wizard", "annotator", "researcher"}
# Written out again here, so that loosening a rule takes two edits.
MAY = {
    "static": EVERYONE,
    "health": EVERYONE,
    "join": {"invited"},
    "chat": {"subject"},
    "way_out": {"subject"},
    "upload": {"subject"},
    "wizard_recording": {"wizard"},
    "recording": {"annotator", "researcher"},
    "typist": {"annotator", "researcher"},
    "typist_step": {"annotator", "researcher"},
    "staff_file": {"wizard", "annotator", "researcher"},
    "sign_out": {"wizard", "annotator", "researcher"},
    "console": {"wizard"},
    "annotate": {"annotator", "researcher"},
    "annotation_step": {"annotator", "researcher"},
    "export": {"researcher"},
    "dashboard": {"researcher"},
    "transcript": {"researcher"},
    "revoke": {"researcher"},
    "job": {"researcher"},
    "trial": {"researcher"},
    "report": {"researcher"},
}
PAGES = {"wizard": "/console", "annotator": "/annotate", "researcher": "/dashboard"}
HANDLERS = [
    (namespace, name.removeprefix("on_"))
    for namespace, side in (("/", SubjectSide), ("/console", WizardSide))
    for name in ("on_connect", *dir(side))
    if name.startswith("on_")
]


@pytest.fixture
def app(folder):
    study = Study(folder)
    with closing(Lab(study)) as lab:
        yield create_app(lab, Access(Keys.of(study), lab), Workshop(lab.edition, JOBS))


def form_token(server, headers, page="/dashboard"):
    found = re.search(r'name="token" value="(\w+)"', server.request(page, None, headers).text)
    return found[1] if found else ""


def callers(server, subject):
    """Each role's headers, and the secret that it would try in a link or a socket."""
    own, other = subject.auth["token"], server.admit()
    wizard, researcher = map(server.sign_in, (server.wizard_url, server.researcher_url))
    session, key = own.partition("-")[0], wozlab.revoke(server.folder, "annotator")
    return {
        "stranger": ({}, session),
        "invited": ({}, server.subject_url.rpartition("/")[2]),
        "subject": ({}, own),
        "other subject": ({}, f"{session}-{other.partition('-')[2]}"),
        "wizard": (wizard, server.wizard_url.partition("=")[2]),
        "annotator": (server.sign_in(f"/annotate?key={key}"), key),
        "researcher": (researcher, server.researcher_url.partition("=")[2]),
    }


def test_every_route_and_event_has_a_rule(app):
    assert {route.endpoint for route in app.url_map.iter_rules()} == set(ROUTES) == set(MAY)
    assert set(HANDLERS) == set(EVENTS)


def test_a_route_with_no_rule_is_refused(app):
    app.get("/forgotten")(lambda: "open")
    assert app.test_client().get("/forgotten").status_code == 403


@pytest.mark.study(conditions={"spoken": {"listener": "wizard"}})
def test_each_route_admits_just_its_roles(app, server):
    subject, wizard = greeted(server)
    assert upload(server, subject, tone(), "message-1") == (200, STORED)
    seq = wizard.ask("sync")["lines"][-1]["seq"]
    session, roles = subject.auth["token"].partition("-")[0], callers(server, subject)
    tokens = {
        role: form_token(server, headers, PAGES.get(role, "/dashboard"))
        for role, (headers, _) in roles.items()
    }
    for route in sorted(app.url_map.iter_rules(), key=lambda route: route.endpoint == "revoke"):
        for method in route.methods & {"GET", "POST"}:
            admitted = set()
            for role, (headers, secret) in roles.items():
                name = "desk.js" if route.endpoint == "staff_file" else session
                parts = {"filename": "dom.js", "whose": "subjects", "step": "open", "name": name}
                parts |= {"step": "stop"} if route.endpoint == "job" else {}
                parts |= {"code": secret, "token": secret}
                parts |= {"seq": seq, "file": f"{session}/message-1.wav"}
                path = route.build({part: parts[part] for part in route.arguments})[1]
                form = {"token": tokens[role]} if method == "POST" else None
                if server.request(path, form, headers).status not in (401, 403, 404):
                    admitted.add(role)
            assert admitted == MAY[route.endpoint], (method, route)
    for role, (_, secret) in roles.items():
        for owner, page in PAGES.items():
            assert server.request(page, {"key": secret}).status == (303 if role == owner else 401)


def test_each_event_answers_just_its_role(server):
    subject, wizard = greeted(server)
    subject.send("say", text="for the wizard only")
    seq = wizard.ask("sync")["seq"]
    roles = callers(server, subject)
    roles["neighbour"] = ({}, server.admit())  # has a genuine link, to another session
    probe = {"session": wizard.session, "id": "message-1", "kind": "leave", "dialogue": 0}
    owners = {"/": ("subject", "neighbour"), "/console": ("wizard",)}
    for role, (headers, secret) in roles.items():
        for namespace in owners:
            client = server.connect(namespace, {"token": secret, **probe}, headers)
            assert client.accepted == (role in owners[namespace]), (role, namespace)
            for event in {event for _, event in HANDLERS} - {"connect"} | {"enter", "leave"}:
                data = 0 if (namespace, event) == ("/", "sync") else probe
                if not client.accepted:
                    client.tell(event, data)
                elif (role, event) != ("subject", "send"):
                    allowed = client.ask(event, data) != {"error": "Not allowed."}
                    assert allowed == ((namespace, event) in EVENTS), (role, event)
            if not client.accepted:  # the refusal of this comes after any answer to those
                client.wire.send("40/nowhere,{}")
                client.until("4")
                assert client.events == []
            assert ("wizard only" in str(client.frames)) == (
                client.accepted and role != "neighbour"
            )
    assert wizard.ask("sync")["seq"] == seq


def test_other_sites_can_neither_post_nor_open_a_socket(server):
    token, researcher = server.admit(), server.sign_in(server.researcher_url)
    page, form = f"/dashboard/{token[:12]}", {"pilot": "yes"}
    signed = form | {"token": form_token(server, researcher)}
    foreign = [{"Origin": o} for o in ("https://other.invalid", "null", "http://127.0.0.1:1")]
    for headers in [*foreign, {"Sec-Fetch-Site": "cross-site"}]:
        assert server.request(page, signed, researcher | headers).status == 403
        assert server.request(server.subject_url, {}, headers).status == 403
    for headers in foreign:
        with pytest.raises(simple_websocket.ConnectionError):
            server.connect("/", {"token": token}, headers)
    assert server.request(page, form, researcher).status == 403
    assert server.request(page, signed, researcher | {"Origin": server.address}).status == 303


def test_an_undeclared_https_proxy_works_and_gets_secure_cookies(server):
    proxied = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "study.invalid"}
    own, downgraded = ({"Origin": f"{scheme}://study.invalid"} for scheme in ("https", "http"))
    response = server.request(server.subject_url, {}, proxied | own)
    assert "Secure" in response.headers["Set-Cookie"]
    assert "Secure" in server.request(server.wizard_url, None, proxied).headers["Set-Cookie"]
    token = response.headers["Location"].removeprefix("/chat/")
    assert server.connect("/", {"token": token}, proxied | own).accepted
    assert server.request(server.subject_url, {}, proxied | downgraded).status == 403


def test_a_revoked_wizard_is_turned_out_and_stays_out(server, folder):
    subject, wizard = greeted(server)
    cookie, researcher = map(server.sign_in, (server.wizard_url, server.researcher_url))
    wizard.ask("sync")
    wizard.console.tell("disconnect")  # named like the real thing, to be forgotten but stay
    key = wozlab.revoke(folder, "wizard")
    assert server.request("/console", None, cookie).status == 401
    wizard.console.until("1")
    assert subject.send("say", text="anyone?") == STORED
    server.kill()
    server.start()
    assert not server.connect("/console", {}, cookie).accepted
    assert server.wizard_url.endswith(key)
    assert server.wizard().accepted
    assert key in server.request("/dashboard", None, researcher).text
    wozlab.revoke(folder, "researcher")
    assert server.request("/dashboard", None, researcher).status == 401
    assert server.request(server.researcher_url).status == 401


def test_revoking_the_subjects_link_spares_those_who_have_begun(server, folder):
    token, key = server.admit(), wozlab.revoke(folder, "subjects")
    paths = (server.subject_url, server.pilot_url, f"/join/{key}", f"/chat/{token}")
    assert [server.request(path).status for path in paths] == [404, 404, 200, 200]


def test_wrong_keys_lock_out_one_address_from_signing_in_and_nothing_else(folder):
    with RunningServer(folder, "--url", "https://study.invalid") as server:
        lab, home = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))
        signed_in = server.sign_in(server.wizard_url) | lab
        tries = [
            server.request("/console", {"key": "guess"}, lab).status
            for _ in range(quotas.WRONG_KEYS.amount + 1)
        ]
        assert tries == [401] * quotas.WRONG_KEYS.amount + [429]
        assert server.request(server.wizard_url, None, lab).status == 429
        assert server.request(server.wizard_url, None, home).status == 303
        assert server.request("/console", None, signed_in).status == 200
        assert {server.request(server.subject_url, {}, lab).status for _ in range(120)} == {303}
        assert not any(b"192.0.2" in path.read_bytes() for path in folder.glob("study.db*"))


def test_a_flood_is_put_off_while_others_go_on(server):
    (flooder, _), (other, _) = greeted(server), greeted(server)
    assert [*flooder.send("say", text="x" * 2001)] == ["error"]
    answers = [flooder.send("say", text="again") for _ in range(21)]
    assert [[*answer] for answer in answers] == [["stored"]] * 20 + [["error"]]
    many = 3 * quotas.EVENTS.amount
    for _ in range(many):
        flooder.tell("status", {"typing": True, "seen": 0})
    assert {"retry": True} in [flooder.until("3")[1][0] for _ in range(many)]
    assert other.send("say", text="still here") == STORED


def test_a_quota_renews(monkeypatch):
    quota, now = quotas.Quota(quotas.Rate(2, 60)), 100
    monkeypatch.setattr(quotas.time, "monotonic", lambda: now)
    assert [quota.spend(who) for who in "aaab"] == [True, True, False, True]
    now += 60
    assert quota.spend("a")


@pytest.mark.parametrize(
    "frames",
    [
        ["42" + json.dumps(["send", "x" * 1_000_001])],
        ["42" + json.dumps(["status", "x" * 900_000])] * 12,
        ["42" + "[" * 100_000],
        ["nonsense"],
        [b"\0\1"],
    ],
    ids=["too long", "too much", "too deep", "no packet", "binary"],
)
def test_a_socket_that_sends_junk_harms_nothing_and_an_oversized_one_is_closed(server, frames):
    subject, _ = greeted(server)
    with suppress(simple_websocket.ConnectionClosed, OSError):
        for frame in frames:
            subject.wire.send(frame)
    assert len(frames[0]) < 900_000 or eventually(lambda: not subject.wire.connected)
    assert server.subject(subject.auth["token"]).send("say", text="back") == STORED
    assert server.log in ("", "Compiling. Later runs skip this step.\n")


def test_a_fault_in_a_page_is_logged_without_its_link(app, folder, caplog):
    code = Keys.of(Study(folder)).join
    app.view_functions["join"] = lambda **_: 1 / 0
    response = app.test_client().get(f"/join/{code}")
    assert (response.status_code, "ZeroDivisionError" in caplog.text) == (500, True)
    assert code not in caplog.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_data_and_secrets_are_private_and_out_of_git(server, folder):
    greeted(server)
    wozlab.backup(folder)
    (folder / "recordings").mkdir()
    (folder / "recordings" / "turn.wav").touch()
    subprocess.run(["git", "init", "-q", folder], check=True)
    seen = subprocess.check_output(["git", "-C", folder, "status", "-s", "-uall"], text=True)
    assert seen.split()[1::2] == [".gitignore", "study.yaml", "venues.csv"]
    private = [*folder.rglob("study.db"), folder / "study.db-wal", *folder.rglob("secrets.json")]
    assert {path.stat().st_mode & 0o777 for path in private} == {0o600}
    assert server.subject_url.startswith("http://127.0.0.1:")
