"""Exports from the dashboard."""

from datetime import UTC, datetime

from flask import Flask, request, send_file
from flask.typing import ResponseReturnValue

from woz_core.corpus.collection import Filter
from woz_core.exporting.writing import FORMATS, PAYMENTS, Order
from woz_core.files import scratch
from woz_web.background import apart
from woz_web.handouts import hand_out_one_file
from woz_web.sessions.lab import Lab


def add_routes(app: Flask, lab: Lab) -> None:
    @app.post("/export")
    def export() -> ResponseReturnValue:
        form, moment = request.form, datetime.now(UTC)
        chosen = Filter(
            *([*filter(None, form.getlist(key))] for key in ("include", "split", "condition"))
        )
        format = form.get("format", "")
        label = (
            f"a {format} export, downloaded from the dashboard on {moment:%Y-%m-%d at %H:%M} UTC"
        )
        with scratch(lab.edition.study.folder / "download", private=True) as temporary:
            name = "payments.csv" if format == PAYMENTS else f"corpus{FORMATS.get(format, '')}"
            out = temporary / "files" / name
            order = Order(format, chosen, "verbatim" in form, label)
            made = apart(hand_out_one_file, lab.edition.study.folder, out, order)
            # An open file outlives its name, so no copy stays on the server.
            return send_file(made.open("rb"), as_attachment=True, download_name=made.name)
