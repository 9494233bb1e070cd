"""The address at which browsers reach the server, and telling its pages from other sites'."""

import re
from collections.abc import Mapping
from typing import Any

from woz_core.errors import WozlabError

_ADDRESS = re.compile(r"https?://([a-z0-9._\-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?")


def _as_origin(address: str) -> str:
    address = address.lower().rstrip("/")
    return address.removesuffix(":443" if address.startswith("https:") else ":80")


def public_address(url: str) -> str:
    match = _ADDRESS.fullmatch(address := _as_origin(url.strip()))
    if not match or int(match[2] or 0) > 65535:
        raise WozlabError(
            f"--url cannot be '{url}'. Give a scheme and a host with no path, "
            "such as https://study.example.org."
        )
    return address


def allows_microphone(address: str) -> bool:
    """Browsers give it only to a page on HTTPS, or on their own machine."""
    own = r"http://(127(\.\d+){3}|\[::1\]|([\w\-]+\.)*localhost)(:\d+)?"
    return address.startswith("https:") or bool(re.fullmatch(own, address))


def is_own(environ: Mapping[str, Any], public: str | None) -> bool:
    """Whether a request does not come from another site's page, which cannot set these headers.

    A proxy may have taken the HTTPS off without saying so.
    """
    if (origin := environ.get("HTTP_ORIGIN")) is None:
        return environ.get("HTTP_SEC_FETCH_SITE", "none") in ("none", "same-origin")
    host, schemes = environ.get("HTTP_HOST"), ("https", environ["wsgi.url_scheme"])
    return origin in (public, *(_as_origin(f"{scheme}://{host}") for scheme in schemes))
