"""The requests that the annotator's and the typist's pages make."""

from collections.abc import Callable

import msgspec
from flask import request
from flask.typing import ResponseReturnValue

from woz_core.errors import WozlabError
from woz_web.sessions.views import View


def answering[Work](shape: type[Work], answer: Callable[[Work], View]) -> ResponseReturnValue:
    try:
        return answer(msgspec.json.decode(request.form.get("work", ""), type=shape))
    except msgspec.DecodeError:
        return {"error": "That is too long, or unreadable."}, 400
    except WozlabError as error:
        return {"error": error.on_page}, 400
