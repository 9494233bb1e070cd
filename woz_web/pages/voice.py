"""Recordings: from a subject's page, and to those who may hear them."""

from pathlib import Path

import msgspec
from flask import Flask, abort, g, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from woz_core.errors import WozlabError
from woz_core.speech import audio, recordings
from woz_core.store.backends import StoreError
from woz_core.study.wording import VOICE
from woz_web.access.quotas import TYPIST, UPLOADS, Quota
from woz_web.pages.work import answering
from woz_web.sessions.commands import Speak
from woz_web.sessions.lab import Lab
from woz_web.voice import typists, uploads
from woz_web.voice.views import is_audible


def add_routes(app: Flask, lab: Lab) -> None:
    app.jinja_env.globals.update(voice_words=VOICE, longest_speech=audio.LONGEST)
    _add_upload(app, lab)
    _add_typist(app, lab)

    @app.get("/console/recordings/<name>/<int:seq>")
    def wizard_recording(name: str, seq: int) -> ResponseReturnValue:
        session = lab.find(name) or abort(404)
        user = session.replay.recorded(seq)
        if not (user and user.recording and is_audible(session, seq)):
            abort(404)
        return _play(recordings.find(lab.edition.study, user.recording.file))

    @app.get("/recordings/<path:file>")
    def recording(file: str) -> ResponseReturnValue:
        return _play(recordings.find(lab.edition.study, file))


def _play(path: Path | None) -> ResponseReturnValue:
    return send_file(path or abort(404), "audio/wav")


def _add_upload(app: Flask, lab: Lab) -> None:
    quota = Quota(UPLOADS)

    @app.post("/chat/<token>/speech")
    def upload(token: str) -> ResponseReturnValue:
        """As on the socket, an `error` is final, and anything but `stored` means to try again.

        With no command it is a check of the microphone and of the way here, and nothing is kept.
        """
        session, words = g.visit, g.visit.file.words
        if not quota.spend(session.record.id):
            return {"retry": True}, 429
        request.max_content_length = audio.MAX_BYTES + 1  # a stream is cut there, and not refused
        try:
            if len(data := request.get_data()) > audio.MAX_BYTES:
                raise RequestEntityTooLarge
            if not request.args:
                return {"milliseconds": uploads.examine(session, data)}
            command = msgspec.convert(request.args.to_dict(), Speak, strict=False)
            uploads.receive(lab, session, command, data)
        except RequestEntityTooLarge:
            return {"error": words["too_long"]}, 413
        except msgspec.ValidationError:
            return {"error": words["unreadable"]}, 400
        except StoreError:
            return {"retry": True}, 503
        except WozlabError as error:
            return {"error": str(error)}, 400
        return {"stored": True}


def _add_typist(app: Flask, lab: Lab) -> None:
    desk, quota = typists.Typists(lab), Quota(TYPIST)

    @app.route("/typist", methods=["GET", "POST"])
    def typist() -> ResponseReturnValue:
        return render_template("typist.html")

    @app.post("/typist/next")
    def typist_step() -> ResponseReturnValue:
        if not quota.spend(request.remote_addr):
            return {"error": "Too many requests. Close the typist's pages that nobody uses."}, 429
        return answering(typists.Work, desk.answer)
